"""A learner's mistakes get the right kind, the right line and words that help."""

import pytest


@pytest.mark.parametrize(
    ("mode", "kind", "words"),
    [
        ("symbol", "out-of-bounds", "236 bytes past the end of the 20-byte"),
        ("free", "invalid-free", "Free it with cudaFree"),
        ("field", "uninitialized", "`total`"),
        ("virtual", "invalid-pointer", "the host's vtable"),
        ("ampersand", "invalid-pointer", "cudaMalloc(&pointer, bytes)"),
        ("copy", "invalid-pointer", "given to cudaMemcpy was never set"),
        ("kernel", "invalid-pointer", "a pointer that was never set"),
        ("event", "api-error", "A call to cudaEventRecord failed"),
        ("event", "api-error", "the event was never created"),
    ],
)
def test_a_mistake_is_one_helpful_finding(check, marks, mode, kind, words):
    line_of = dict(marks("coursework.cu", "([A-Z]+)"))
    (finding,) = check("coursework.cu", mode)[1]["findings"]
    assert (finding["kind"], finding["line"]) == (kind, line_of[mode.upper()])
    assert words in f"{finding['message']} {finding['fix']}"


def test_a_deadlock_is_not_blamed_on_the_programs_exit_status(check):
    result, report = check("coursework.cu", "wait")
    assert report["ending"]["how"] == "fault"
    assert "exited with status" not in result.stderr
