"""`check`, `profile` and pytest's option on PyTorch programs, and how those programs end."""

import json
import re
import sys
from pathlib import Path

import pytest
import torch
from support import programs

SCRIPTS = Path(__file__).parent / "scripts"


def report_of(tool, script, folder):
    result = programs.warpglass(tool, SCRIPTS / script, "--json", folder / "report.json")
    return result, json.loads((folder / "report.json").read_text())


def test_check_finds_each_mistake_and_describes_its_tensor(tmp_path):
    lines = (SCRIPTS / "mistakes.py").read_text().splitlines()
    marks = {number: found for number, line in enumerate(lines, 1) if (found := re.search(r"# ([\w-]+): (.*)", line))}
    result, report = report_of("check", "mistakes.py", tmp_path)
    assert result.status == 1
    assert sorted((each["line"], each["kind"]) for each in report["findings"]) == [(n, marks[n][1]) for n in marks]
    for finding in report["findings"]:
        assert marks[finding["line"]][2] in finding["message"]
        (made,) = [place for place in finding["related"] if place["note"] == "allocated here"]
        assert "torch." in made["source"] or ".to(" in made["source"]


def test_check_finds_nothing_in_correct_programs(tmp_path):
    result, report = report_of("check", "correct.py", tmp_path)
    assert (result.status, result.stdout, report["findings"]) == (0, "done\n", []), result.stderr


def test_a_profile_has_operators_and_each_configuration(tmp_path):
    result, report = report_of("profile", "tuned.py", tmp_path)
    assert result.status == 0, result.stderr
    printed = json.loads(result.stdout)
    slow, quick = sorted(report["kernels"], key=lambda kernel: "BLOCK=1024" in kernel["name"])
    assert "BLOCK=32," in slow["name"] and "BLOCK=1024," in quick["name"] and printed["block"] == 1024
    last = [launch for launch in report["launches"] if launch["name"] == quick["name"]][-1]
    gap_us = 0.78  # on an H100, after the launch that it is queued behind
    assert printed["kernel_us"] == pytest.approx(last["time_us"] + gap_us, abs=0.01)
    (product,) = [each for each in report["library_calls"] if each["name"] == "aten::mm"]
    assert (product["flops"], product["bytes"]) == (2 * 1024**3, 3 * 4 * 1024**2)
    assert (
        product["time_us"] <= printed["product_us"] + 0.01 < product["time_us"] + 10
    )  # an idle GPU waits for a launch
    assert "estimate" in result.stderr


def test_a_fault_raises_with_the_kernels_line_and_python_lives_on():
    result = programs.warpglass("run", SCRIPTS / "fault.py")
    assert result.status == 1 and result.stdout.endswith("alive 2.0\n"), result.stderr
    assert "fault.py:8: in kernel stray" in result.stderr
    assert "fault.py:8: in kernel stray" in result.stdout or torch.__version__ < "2.14"  # which reads no driver's log


def test_operators_alone_count_as_a_use_of_the_gpu(tmp_path):
    (tmp_path / "test_sum.py").write_text("import torch\ndef test_sum(): assert torch.ones(2).cuda().sum() == 2\n")
    result = programs.call("pytest", "--warpglass=check", cwd=tmp_path)
    assert result.status == 0, result.stdout


def test_a_thread_in_the_allocator_does_not_deadlock_with_one_that_has_the_gil(tmp_path):
    (tmp_path / "threads.py").write_text(
        "import threading, torch\n"
        "def allocate():\n"
        "    for _ in range(200):\n"
        "        torch.empty(1, device='cuda').record_stream(side)  # Freeing it records an event.\n"
        "        torch.cuda.empty_cache()\n"
        "side = torch.cuda.Stream()\n"
        "(thread := threading.Thread(target=allocate)).start()\n"
        "while thread.is_alive():\n"
        "    torch.cuda.memory_allocated()\n"
    )
    result = programs.warpglass("run", tmp_path / "threads.py", "--timeout=120")
    assert result.status == 0, result.stderr


def test_cupys_findings_name_the_script_although_pytorch_is_loaded(tmp_path):
    (tmp_path / "both.py").write_text("import torch, cupy\nprint((cupy.empty(5, 'f') * 2).sum() > 1)\n")
    programs.warpglass("check", "both.py", "--json=report.json", cwd=tmp_path, env={"CUPY_CACHE_DIR": str(tmp_path)})
    findings = json.loads((tmp_path / "report.json").read_text())["findings"]
    assert {(Path(finding["file"]).name, finding["line"]) for finding in findings} == {("both.py", 2)}


def python(code):
    return programs.call(sys.executable, "-c", code)


def test_a_release_that_is_not_tested_gets_one_note():
    result = python(
        "from warpglass.clients.torch import adapter; adapter.TESTED_RELEASES = ('1.0', '1.1')\n"
        "import torch; print(torch.ones(2, device='cuda').sum().item())"
    )
    assert (result.status, result.stdout, result.stderr.count("tested with PyTorch 1.0 and 1.1")) == (0, "2.0\n", 1)


@pytest.mark.parametrize(
    "setting",
    [{}, {"PYTORCH_NO_CUDA_MEMORY_CACHING": "1"}, {"PYTORCH_CUDA_ALLOC_CONF": "expandable_segments:True"}],
    ids=["caching", "uncached", "expandable"],
)
def test_the_process_ends_cleanly_with_everything_still_alive(setting):
    result = python(
        f"import os; os.environ.update({setting})\nimport torch\n"
        "x, side, event = torch.ones(4).pin_memory().cuda(non_blocking=True), torch.cuda.Stream(), torch.cuda.Event()\n"
        "with torch.cuda.stream(side): y = x.requires_grad_().square().sum(); y.backward(); event.record()"
    )
    assert (result.status, result.stderr) == (0, "")


def test_an_uncaught_refusal_exits_with_2(tmp_path):
    (tmp_path / "script.py").write_text("import torch; torch.batch_norm_stats(torch.ones(2, 2).cuda(), 1e-5)")
    result = programs.warpglass("run", tmp_path / "script.py")
    assert result.status == 2 and "aten::batch_norm_stats cannot run" in result.stderr
