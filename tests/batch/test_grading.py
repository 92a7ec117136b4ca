"""What is sent for a submission, and how its output is compared."""

import pytest

from warpglass.batch.confinement import Finished
from warpglass.batch.submissions import Packer
from warpglass.batch.task import Limits, Plan, Task
from warpglass.batch.verdicts import difference, first_error, judge, python_exception
from warpglass.errors import WarpglassError

PLAN = Plan("run", Limits(1, 1, 1, 1, 1))


@pytest.mark.parametrize(
    ("actual", "tolerance", "detail"),
    [
        (b"sum = 1.50  \r\nok\n\n", None, None),
        (b"sum = 1.5\nok", None, "line 1: expected 'sum = 1.50', got 'sum = 1.5'"),
        (b"sum = 15.001e-1\nok", 1e-3, None),
        (b"sum = 1.51\nok", 1e-3, "line 1: expected 'sum = 1.50', got 'sum = 1.51'"),
        (b"sum = nan\nok", 1e-3, "line 1: expected 'sum = 1.50', got 'sum = nan'"),
        (b"sum = 1.50", None, "line 2: expected 'ok', got the end of the output"),
    ],
)
def test_output_is_compared_by_line(actual, tolerance, detail):
    assert difference(b"sum = 1.50\nok\n", actual, tolerance) == detail


def test_each_submission_may_have_its_own_input_and_answer(tmp_path):
    for name in ("a.cu", "a.in", "answer-a", "b.cu", "answer-b", "c.cu"):
        (tmp_path / name).write_text(name)
    packer = Packer(PLAN, [], "{}.in", f"{tmp_path}/answer-{{name}}")
    a, b, c = packer.find([str(tmp_path)])
    assert (packer.pack(a).stdin, packer.pack(a).expected) == (b"a.in", b"answer-a")
    assert (packer.pack(b).stdin, packer.pack(b).expected) == (b"", b"answer-b")
    with pytest.raises(WarpglassError, match="answer-c"):
        packer.pack(c)


def test_shared_files_win_and_stale_programs_stay_behind(tmp_path):
    (tmp_path / "ada").mkdir()
    for name, data in {"Makefile": b"ours", "ada/Makefile": b"hers", "ada/lab": b"\x7fELF", "ada/lab.cu": b""}.items():
        (tmp_path / name).write_bytes(data)
    task = Packer(PLAN, [tmp_path / "Makefile"], None, None).pack(str(tmp_path / "ada"))
    assert {name: file.data for name, file in task.files.items()} == {"Makefile": b"ours", "lab.cu": b""}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_answer_may_have_been_saved_on_windows(encoding):
    expected = "81 µs\r\n".encode(encoding)
    assert difference(expected, "81 µs\n".encode(), None) is None
    assert difference(expected, b"80\n", None) == "line 1: expected '81 µs', got '80'"


def test_work_that_gives_no_submission_is_named(tmp_path):
    for name in ("ada/hw.cu", "ada/data/in.txt", "bo.cu", "bo.out", "cy.zip", "di/report.pdf", "ED.CU", "lib/util.h"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    packer, paths = Packer(PLAN, [tmp_path / "lib"], None, None), [str(tmp_path)]
    assert packer.overlooked(paths, packer.find(paths)) == [str(tmp_path / name) for name in ("cy.zip", "di")]


@pytest.mark.parametrize("name", ["hw.CU", "hw.cu.txt"])
def test_a_misnamed_source_gets_a_row_that_says_so(tmp_path, name):
    for each in (name, "other.cu", "other.cu.txt"):
        (tmp_path / each).touch()
    packer = Packer(PLAN, [], None, None)
    assert packer.find([str(tmp_path)]) == [str(tmp_path / name), str(tmp_path / "other.cu")]
    with pytest.raises(WarpglassError, match="must be renamed"):
        packer.pack(str(tmp_path / name))


def test_a_misnamed_source_beside_its_namesake_is_still_named(tmp_path):
    for name in ("lab.cu", "lab.CU"):
        (tmp_path / name).touch()
    packer, paths = Packer(PLAN, [], None, None), [str(tmp_path)]
    assert packer.overlooked(paths, packer.find(paths)) == [str(tmp_path / "lab.CU")]


@pytest.mark.parametrize("text", ["import os; import b", "if True: from b import x"])
def test_an_import_need_not_start_its_line(tmp_path, text):
    (tmp_path / "a.py").write_text(text)
    (tmp_path / "b.py").touch()
    assert sorted(Packer(PLAN, [], None, None).pack(str(tmp_path / "a.py")).files) == ["a.py", "b.py"]


def test_a_script_takes_the_modules_that_it_imports(tmp_path):
    texts = {
        "a.py": "import os.path, b as c\nimport a",
        "b.py": "from kit.deep import x",
        "c.py": "",
        "kit/deep.py": "",
    }
    for name, text in texts.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert sorted(Packer(PLAN, [], None, None).pack(str(tmp_path / "a.py")).files) == ["a.py", "b.py", "kit/deep.py"]


@pytest.mark.parametrize(
    ("output", "detail"),
    [(b"42", "1 leak; right output"), (b"7", "1 leak; wrong output: line 1: expected '42', got '7'")],
)
def test_a_finding_does_not_hide_whether_the_answer_was_right(output, detail):
    task = Task("a.cu", PLAN, {}, "", "", (), b"", b"42")
    assert judge(task, Finished(1, output, b"", None), {"findings": [{"kind": "leak"}]}) == ("findings", detail)


def test_a_script_that_fails_is_described_by_its_last_exception():
    traceback = 'Traceback (most recent call last):\n  File "a.py", line 1\n    f()\n{}\n\n'
    messages = traceback.format("KeyError: 1") + traceback.format("ValueError: no") + "warpglass: no findings\n"
    assert python_exception(messages) == "ValueError: no"
    assert python_exception("warpglass: no findings\n") is None


@pytest.mark.parametrize(
    ("before", "cause", "after"),
    [
        ("g++ a.o -lfoo", "/usr/bin/ld: cannot find -lfoo", "collect2: error: ld returned 1 exit status"),
        ("clang a.c", "make: clang: No such file or directory", "make: *** [Makefile:2: a] Error 127"),
        ("Makefile:3: a.d: No such file or directory", "a.cu(2): error: no i", "make: *** [Makefile:2: a] Error 2"),
        ("false", "make: *** [Makefile:2: a] Error 1", "make: Leaving directory"),
    ],
)
def test_a_failed_build_is_described_by_its_cause(before, cause, after):
    assert first_error(f"{before}\n{cause}\n{after}\n") == cause
