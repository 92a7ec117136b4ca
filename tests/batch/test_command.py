"""`warpglass batch` as a teacher would use it. Python scripts stand in wherever a build would add nothing."""

import csv
import json
import os
import signal
import subprocess
import sys
import time
from xml.etree import ElementTree

import psutil
import pytest
from support import programs

HARNESS = """#include <cstdio>
__global__ void twice(int* values);
int main() {
    int values[4], *device;
    for (int& value : values) if (scanf("%d", &value) != 1) return 3;
    cudaMalloc(&device, sizeof values);
    cudaMemcpy(device, values, sizeof values, cudaMemcpyHostToDevice);
    twice<<<1, 4>>>(device);
    cudaMemcpy(values, device, sizeof values, cudaMemcpyDeviceToHost);
    cudaFree(device);
    printf("%d %d %d %d\\n", values[0], values[1], values[2], values[3]);
}
"""
OVERRUN = """__global__ void fill(int* values) {
    values[threadIdx.x] = 1;
}
int main() {
    int* values;
    cudaMalloc(&values, 4 * sizeof(int));
    fill<<<1, 5>>>(values);
    cudaDeviceSynchronize();
    cudaFree(values);
}
"""
# Says that it has started, and then waits for a file called `go`.
GATED = """import os, pathlib, sys, time
folder, name = pathlib.Path(sys.argv[1]), os.path.basename(__file__)
(folder / f"{name}.{os.getpid()}.started").touch()
while name.startswith("slow") and not (folder / "go").exists():
    time.sleep(0.05)
print(name)
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def batch(folder, mode, *arguments):
    ended = programs.warpglass("batch", mode, "--json", "out.json", *arguments, cwd=folder)
    assert "Traceback" not in ended.stderr
    return ended, rows(folder)


def rows(folder):
    return {row["file"]: row for row in json.loads((folder / "out.json").read_text())["results"]}


def wait_for(condition):
    deadline = time.monotonic() + programs.LIMIT_S
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value


def started(folder, pattern):
    """The process ids of the gated scripts that have started."""
    return [int(path.name.split(".")[-2]) for path in folder.glob(f"{pattern}.started")]


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def start(tmp_path):
    """Starts one of the environment's commands in the background, until the test ends."""
    processes = []

    def start(name, *arguments):
        command = [programs.SCRIPTS / name, *map(str, arguments)]
        with (tmp_path / f"{name}-{len(processes)}.log").open("w") as log:
            processes.append(subprocess.Popen(command, cwd=tmp_path, stderr=log, start_new_session=True))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()


def test_a_class_is_graded_with_a_shared_harness(tmp_path):
    write(
        tmp_path,
        {
            "main.cu": HARNESS,
            "input": "1 2 3 4",
            "expected": "2 4 6 8\r\n",
            "common/factor.h": "#define TWO (1 + EXTRA)\n",
            "class/ada.cu": '#include "../common/factor.h"\n__global__ void twice(int* v) { v[threadIdx.x] *= TWO; }',
            "class/bob.cu": "__global__ void twice(int* v) {\n v[i] *= 2; }",
            "class/cy/Makefile": "CC = /absent/bin/nvcc -DSTEP=2\nlab: lab.cu\n\t$(CC) -arch=sm_70 -o $@ $<\n",
            "class/cy/lab.cu": '#include "main.cu"\n__global__ void twice(int* v) { v[threadIdx.x] += STEP; }',
            "class/ed/Makefile": "include make.inc\nlab: lab.cu $(NV)\n\t@test -x $(NV) && $(NV) -o $@ $<\n",
            "class/ed/make.inc": "ROOT = /usr/local/cuda-9.2\nNV = $(ROOT)/bin/nvcc\n",
            "class/ed/lab.cu": '#include "main.cu"\n__global__ void twice(int* v) { v[threadIdx.x] *= 2; }',
            "class/di/Makefile": "all:\n\t@echo 'lab.cu: error: none yet'; false\n",
        },
    )
    options = ["--with=main.cu", "--stdin=input", "--expect=expected", "--nvcc-flags=-DEXTRA=1"]
    ended, results = batch(tmp_path, "run", "class", *options)
    assert ended.status == 1
    assert [(name, row["verdict"], row["status"]) for name, row in results.items()] == [
        ("class/ada.cu", "passed", 0),
        ("class/bob.cu", "build-failed", 2),
        ("class/cy", "wrong-output", 0),
        ("class/di", "build-failed", 2),
        ("class/ed", "passed", 0),
    ]
    assert results["class/ada.cu"]["stdout"] == "2 4 6 8\n"
    assert "bob.cu(2)" in results["class/bob.cu"]["detail"]
    assert results["class/cy"]["detail"] == "line 1: expected '2 4 6 8', got '3 4 5 6'"
    assert results["class/di"]["detail"] == "lab.cu: error: none yet"
    assert sorted(os.listdir(tmp_path / "class/cy")) == ["Makefile", "lab.cu"]


def test_a_folder_builds_as_it_would_where_it_was_written(tmp_path, monkeypatch):
    monkeypatch.setenv("PWD", str(tmp_path))
    recipe = "gcc $(PWD)/lab.c -o bin/lab && cp bin/lab . && cp /bin/true CMakeFiles/probe"
    files = {"Makefile": f"lab: lab.o\n\t{recipe}\n-include lab.d\n", "lab.d": "lab.o : /absent/a.h\n"}
    write(tmp_path / "ada", {**files, "lab.c": 'int puts(const char*); int main() { puts("hers"); }'})
    write(tmp_path, {"lab.c": 'int puts(const char*); int main() { puts("the model answer"); }'})
    for name in ("bin", "CMakeFiles"):
        (tmp_path / "ada" / name).mkdir()
    row = batch(tmp_path, "run", "ada")[1]["ada"]
    assert (row["detail"], row["stdout"]) == ("", "hers\n")


def test_findings_name_the_users_own_file(tmp_path):
    write(tmp_path, {"overrun.cu": OVERRUN})
    ended, results = batch(tmp_path, "check", "overrun.cu")
    row = results["overrun.cu"]
    assert (ended.status, row["status"], row["verdict"]) == (1, 1, "findings")
    finding = row["report"]["findings"][0]
    assert (finding["kind"], finding["file"], finding["line"]) == ("out-of-bounds", str(tmp_path / "overrun.cu"), 2)


def test_profiles_are_for_the_chosen_device(tmp_path):
    write(tmp_path, {"fill.cu": OVERRUN.replace("1, 5", "1, 4")})
    ended, results = batch(tmp_path, "profile", "fill.cu", "--device", "t4")
    report = results["fill.cu"]["report"]
    assert (ended.status, report["device"], report["launches"][0]["block"]) == (0, "t4", [4, 1, 1])


def test_a_bad_submission_costs_only_its_own_row(tmp_path):
    sleep = "import time; time.sleep(600)"
    cases = {
        "hang.py": (sleep, "timeout", 124),
        "quick.py": ("raise SystemExit(124)", "failed", 124),
        "crash.py": ("import os; os.abort()", "crashed", 134),
        "flood.py": ("while True: print('x' * 100)", "output-limit", 137),
        "litter.py": (f"open('big', 'wb').write(bytes(3_000_000)); {sleep}", "output-limit", 137),
        "hog.py": (f"data = b'x' * 300_000_000; {sleep}", "memory-limit", 137),
        "reserve.py": ("import mmap, time; m = mmap.mmap(-1, 2**30, prot=0); time.sleep(0.5)", "passed", 0),
        "orphan.py": (
            f"import subprocess as s; print(s.Popen([{sys.executable!r}, '-c', {sleep!r}]).pid)",
            "passed",
            0,
        ),
        "=1+1 [red]&<.py": ("print('\\x01'); raise SystemExit(7)", "failed", 7),
    }
    write(tmp_path, {name: case[0] for name, case in cases.items()})
    limits = ["--timeout=8", "--max-memory=200M", "--max-output=10K", "--max-disk=1M"]
    ended, results = batch(tmp_path, "run", *cases, "missing.cu", *limits, "-j3", "--csv=out.csv", "--junit=out.xml")

    expected = {name: case[1:] for name, case in cases.items()} | {"missing.cu": ("not-run", 2)}
    assert {name: (row["verdict"], row["status"]) for name, row in results.items()} == expected
    assert len(results["flood.py"]["stdout"]) == 10240
    assert is_gone(int(results["orphan.py"]["stdout"]))
    assert "=1+1 [red]&<.py" in ended.stderr
    with (tmp_path / "out.csv").open(newline="") as stream:
        assert list(csv.reader(stream))[-2][:3] == ["'=1+1 [red]&<.py", "7", "failed"]
    suite = ElementTree.parse(tmp_path / "out.xml").find("testsuite")
    assert [suite.get(count) for count in ("tests", "failures", "errors")] == ["10", "7", "1"]
    assert suite[-2].get("name") == "=1+1 [red]&<.py"


def test_an_interrupted_batch_resumes_and_listens_only_on_loopback(tmp_path, start):
    names = ["kept.py", "edited.py", "slow.py"]
    write(tmp_path, dict.fromkeys(names, GATED))
    first = start("warpglass", "batch", "run", *names, "--jobs=1", "--json=out.json", "--", tmp_path)
    [slow] = wait_for(lambda: started(tmp_path, "slow*"))
    wait_for(lambda: "[2/3]" in (tmp_path / "warpglass-0.log").read_text())
    assert {socket.laddr.ip for socket in psutil.Process(first.pid).net_connections()} == {"127.0.0.1"}
    first.send_signal(signal.SIGTERM)
    assert first.wait(programs.LIMIT_S) == 130
    assert json.loads((tmp_path / "out.json").read_text())["unfinished"] == ["slow.py"]
    wait_for(lambda: is_gone(slow))

    write(tmp_path, {"go": "", "edited.py": GATED + "print('again')"})
    ended, results = batch(tmp_path, "run", *names, "--", tmp_path)
    assert ended.status == 0
    assert [row["stdout"] for row in results.values()] == ["kept.py\n", "edited.py\nagain\n", "slow.py\n"]
    assert [len(started(tmp_path, f"{name}.*")) for name in names] == [1, 2, 2]


def test_a_resumed_batch_sees_a_change_to_a_header_outside_the_submissions(tmp_path, start):
    program = f'#include <cstdio>\n#include <answer.h>\nint main() {{ fputs("ran", fopen("{tmp_path}/%s", "a")); %s; }}'
    asks, makefile = 'printf("%d", ANSWER)', f"a: a.cpp\n\tg++ -I{tmp_path}/course a.cpp -o a\n"
    write(tmp_path, {"course/answer.h": "#define ANSWER 1\n", "slow.py": GATED, "made/Makefile": makefile})
    write(tmp_path, {"made/a.cpp": program % ("made.log", asks), "plain.cpp": program % ("plain.log", asks)})
    write(tmp_path, {"kept.cpp": (program % ("kept.log", "")).replace("#include <answer.h>", "")})
    words = ["kept.cpp", "plain.cpp", "made", "slow.py", f"--nvcc-flags=-I{tmp_path}/course", "--", tmp_path]
    first = start("warpglass", "batch", "run", "--jobs=1", "--json=out.json", *words)
    wait_for(lambda: "[3/4]" in (tmp_path / "warpglass-0.log").read_text())
    first.send_signal(signal.SIGTERM)
    first.wait(programs.LIMIT_S)

    write(tmp_path, {"go": "", "course/answer.h": "#define ANSWER 2\n"})
    _, results = batch(tmp_path, "run", *words)
    assert [results[name]["stdout"] for name in ("plain.cpp", "made")] == ["2", "2"]
    assert (tmp_path / "kept.log").read_text() == "ran"


def test_no_result_is_lost_when_a_worker_is_killed(tmp_path, start):
    loopback = ["--host=127.0.0.1", "--dashboard-address=127.0.0.1:0", "--no-dashboard"]
    contact = tmp_path / "scheduler.json"
    start("dask", "scheduler", *loopback, "--port=0", "--scheduler-file", contact)
    address = json.loads(wait_for(lambda: contact.exists() and contact.read_text()))["address"]
    options = [*loopback, "--nthreads=1", "--no-nanny", "--local-directory", tmp_path]
    victim, _survivor = (start("dask", "worker", address, *options) for _ in range(2))
    wait_for(lambda: (tmp_path / "dask-0.log").read_text().count("Starting worker compute stream") == 2)

    names = ["first.py", "slow1.py", "slow2.py", "slow3.py", "last.py"]
    write(tmp_path, dict.fromkeys(names, GATED))
    client = start("warpglass", "batch", "run", *names, "--scheduler", address, "--json=out.json", "--", tmp_path)
    wait_for(lambda: len(started(tmp_path, "slow*")) == 2)
    [lost] = {child.pid for child in psutil.Process(victim.pid).children(True)} & set(started(tmp_path, "slow*"))
    victim.kill()
    wait_for(lambda: is_gone(lost))
    (tmp_path / "go").touch()

    assert client.wait(programs.LIMIT_S) == 0
    assert [row["stdout"] for row in rows(tmp_path).values()] == [f"{name}\n" for name in names]
    assert len(started(tmp_path, "*")) == len(names) + 1


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--max-memory=lots", "--max-memory must be a positive size"),
        ("--with=absent.h", "absent.h: No such file"),
        ("--csv=absent/out.csv", "cannot write absent/out.csv"),
        ("--scheduler=nonsense://127.0.0.1:1", "cannot reach a Dask scheduler"),
    ],
)
def test_bad_options_are_refused_before_anything_runs(tmp_path, option, message):
    write(tmp_path, {"a.py": ""})
    ended = programs.warpglass("batch", "run", "a.py", option, cwd=tmp_path)
    assert ended.status == 2
    assert message in ended.stderr


@pytest.mark.parametrize(("name", "message"), [("LEAKS", "must be one of"), ("SUPPRESSIONS", "cannot read")])
def test_a_bad_setting_is_not_blamed_on_the_submissions(tmp_path, name, message):
    write(tmp_path, {"a.py": ""})
    ended = programs.warpglass("batch", "check", "a.py", cwd=tmp_path, env={f"WARPGLASS_{name}": "absent"})
    assert ended.status == 2
    assert message in ended.stderr and "a.py" not in ended.stderr
