"""Made-up findings and awkward text, for the tests of the reports."""

import io

from rich.console import Console

# Means something to Rich, a terminal, HTML, a script element, Jinja and SARIF.
AWKWARD = "</script><!--<img id=injected>[bold]x[/bold][/oops]:smile:{{7*7}}a[i](3)&amp;\"'\x1b[2J\u202e\udcff"
AWKWARD_SHOWN = AWKWARD.replace("\x1b", r"\x1b").replace("\u202e", r"\u202e").replace("\udcff", r"\udcff")


def printed(render, data, width=80):
    console = Console(file=io.StringIO(), width=width, force_terminal=False)
    render(data, console)
    return console.file.getvalue()


def place(line, source, column=0, file="/project/flip.cu"):
    return {"file": file, "line": line, "column": column, "source": source}


def race(**changes):
    write = place(16, "    tile[t] = in[i];", 5) | {"note": "the write", "block": [0, 0, 0], "thread": [31, 0, 0]}
    finding = place(7, "    return tile[255 - t];", 12) | {
        "kind": "race",
        "message": "A read races with a write.",
        "fix": "Put __syncthreads() between them.",
        "kernel": "flip<float>",
        "block": [0, 0, 0],
        "thread": [224, 0, 0],
        "count": 1000000,
        "subject": {"name": "tile", "space": "shared", "size": 1024, "offset": 124},
        "calls": [
            place(17, "    out[i] = mirror(t);", 14) | {"function": "flip<float>"},
            place(7, "    return tile[255 - t];", 12) | {"function": "mirror"},
        ],
        "related": [write],
    }
    return finding | changes


def leak_without_a_line():
    nothing = dict.fromkeys(["file", "line", "kernel", "block", "thread", "subject"])
    return race(**nothing, kind="leak", message="Never freed.", column=0, source="", count=1, calls=[], related=[])


def awkward_finding():
    where = place(3, AWKWARD, file=f"/project/{AWKWARD}.cu")
    return race(
        **where,
        message=AWKWARD,
        fix=AWKWARD,
        kernel=AWKWARD,
        subject={"name": AWKWARD, "space": "shared", "size": 4, "offset": None},
        calls=[where | {"function": AWKWARD}],
        related=[where | {"note": AWKWARD, "block": None, "thread": None}],
    )


def check_report(*findings, **changes):
    report = {
        "format": 1,
        "version": "0.1.0",
        "command": ["flip.cu"],
        "device": "h100",
        "ending": {"how": "exit", "status": 0, "signal": None},
        "launches": 3,
        "findings": list(findings),
        "suppressed": 0,
        "notes": [],
    }
    return report | changes


def with_awkward_text(profile):
    """The profile, with every string that a user can choose replaced."""
    file = f"/project/{AWKWARD}"
    details = [launch["detail"] for launch in profile["launches"] if launch["detail"]]
    advice = profile["advice"] + [item for detail in details for item in detail["advice"]]
    for named in profile["launches"] + profile["kernels"] + profile["timeline"] + advice:
        named["name"] = AWKWARD
    for placed in advice + [line for detail in details for line in detail["lines"]]:
        placed["file"] = file
    for item in advice:
        item["cause"] = item["cure"] = AWKWARD
    profile["hardware"]["name"] = AWKWARD
    return profile | {"sources": {file: f"{AWKWARD}\n" * 100}, "notes": [AWKWARD]}


def without_launches(profile):
    lists = {"launches": [], "kernels": [], "timeline": [], "advice": [], "notes": [], "sources": {}}
    return profile | lists | dict.fromkeys(["time_us", "kernel_time_us", "copy_time_us", "launch_count"], 0)
