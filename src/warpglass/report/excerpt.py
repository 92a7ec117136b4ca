"""A line of source, trimmed and split at the spot that a caret should mark."""

from __future__ import annotations

import re
from dataclasses import dataclass

from warpglass.report.wording import printable, shortened

_MOST_BEFORE = 70
_MOST_AFTER = 110
_TOKEN = re.compile(r"\w{1,40}|.")


@dataclass(frozen=True)
class Excerpt:
    before: str
    marked: str  # the word or sign at the column; "" if the column is unknown
    after: str

    @classmethod
    def of(cls, source: str, column: int = 0) -> Excerpt:
        source = source.rstrip()
        indent = len(source) - len(source.lstrip())
        token = _TOKEN.match(source, max(column - 1, indent)) if column > 0 else None
        if token is None:
            return cls("", "", shortened(_shown(source[indent:]), _MOST_BEFORE + _MOST_AFTER))
        before = _shown(source[indent : token.start()])
        if len(before) > _MOST_BEFORE:
            before = "..." + before[3 - _MOST_BEFORE :]
        return cls(before, _shown(token[0]), shortened(_shown(source[token.end() :]), _MOST_AFTER))


def _shown(text: str) -> str:
    return printable(text.replace("\t", " "))
