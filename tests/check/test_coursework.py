"""A learner's mistakes get the right kind, the right line and words that help."""

import pytest


@pytest.mark.parametrize(
    ("mode", "kind", "words"),
    [
        ("symbol", "out-of-bounds", "236 bytes past the end of the 20-byte"),
        ("free", "invalid-free", "Free it with cudaFree"),
    ],
)
def test_a_mistake_is_one_helpful_finding(check, marks, mode, kind, words):
    line_of = dict(marks("coursework.cu", "([A-Z]+)"))
    (finding,) = check("coursework.cu", mode)[1]["findings"]
    assert (finding["kind"], finding["line"]) == (kind, line_of[mode.upper()])
    assert words in f"{finding['message']} {finding['fix']}"
