"""A line of source, trimmed and split around the part that a caret should mark."""

from __future__ import annotations

from dataclasses import dataclass

from warpglass.report.wording import printable, shortened

_MOST_BEFORE = 60
_MOST_MARKED = 100
_MOST_AFTER = 60


@dataclass(frozen=True)
class Excerpt:
    before: str
    marked: str  # "" if the column is unknown
    after: str

    @classmethod
    def of(cls, source: str, column: int = 0) -> Excerpt:
        """nvcc's column is often the statement's start, so all of it is marked: its first word may be innocent."""
        source = source.rstrip()
        indent = len(source) - len(source.lstrip())
        start = max(column - 1, indent)
        if column < 1 or start >= len(source):
            return cls("", "", shortened(_shown(source[indent:]), _MOST_BEFORE + _MOST_MARKED))
        marked = _expression(source[start : start + _MOST_MARKED])
        before = _shown(source[indent:start])
        if len(before) > _MOST_BEFORE:
            before = "..." + before[3 - _MOST_BEFORE :]
        return cls(before, _shown(marked), shortened(_shown(source[start + len(marked) :]), _MOST_AFTER))


def _expression(text: str) -> str:
    """Up to the end of the statement, a comment, or a bracket that was opened earlier; one character at least."""
    depth = 0
    for index, character in enumerate(text):
        depth += (character in "([") - (character in ")]")
        if depth < 0 or (depth == 0 and character in ";{}") or text.startswith("//", index):
            return text[:index].rstrip() or text[0]
    return text


def _shown(text: str) -> str:
    return printable(text.replace("\t", " "))
