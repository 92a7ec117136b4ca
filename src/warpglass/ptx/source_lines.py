"""From `.loc` directives to source lines, with the chain of calls that each was inlined through."""

from __future__ import annotations

import re
from functools import cached_property

from warpglass.ptx.ir import SourceLine
from warpglass.ptx.limits import MAX_INLINE_DEPTH
from warpglass.ptx.tokens import NAME
from warpglass.ptx.unit import Unit

_PLACE = r"([0-9]{1,10})[ \t]+([0-9]{1,10})(?:[ \t]+([0-9]{1,10}))?"

#: What follows `.loc`. Its groups are the place, the label and offset of the function's name, and the caller's place.
LOC = (
    rf"{_PLACE}(?:\s*,\s*function_name\s+(\.?{NAME})(?:\s*\+\s*([0-9]{{1,10}}))?)?"
    rf"(?:\s*,\s*inlined_at\s+{_PLACE})?"
)
_LOC = re.compile(LOC)
_BYTE = re.compile(r"\b(?:0x[0-9a-fA-F]{1,2}|[0-9]{1,3})\b")

_Place = tuple[str, str, str]


class FunctionNames:
    """The strings of a unit's `.debug_str`, each decoded when it is first wanted."""

    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._decoded: dict[tuple[str, int], str] = {}

    def at(self, label: str, offset: int) -> str:
        if (label, offset) not in self._decoded:
            text = self._unit.section(label) if label == ".debug_str" else self._pieces.get(label, "")
            data = _bytes_of(text)[offset:].partition(b"\0")[0]
            self._decoded[label, offset] = data.decode(errors="replace")
        return self._decoded[label, offset]

    @cached_property
    def _pieces(self) -> dict[str, str]:
        """The text after each label. A colon ends a label and appears nowhere else."""
        pieces = {}
        label = ""
        *labelled, last = self._unit.section(".debug_str").split(":")
        for piece in labelled:
            *data, next_label = piece.rsplit(None, 1) or [""]
            pieces[label] = "".join(data)
            label = next_label
        pieces[label] = last
        return pieces


def _bytes_of(text: str) -> bytes:
    try:
        return bytes(map(int, text.replace(".b8", ",").split(",")[1:]))
    except ValueError:
        return bytes(int(word, 16 if "x" in word else 10) & 0xFF for word in _BYTE.findall(text))


class SourceLines:
    """Follows one function's `.loc` directives. `inlined_at` names a place, and means the last `.loc` there."""

    def __init__(self, unit: Unit, names: FunctionNames) -> None:
        self._files = unit.files
        self._names = names
        self._latest: dict[_Place, tuple[SourceLine, int]] = {}
        self._parsed: dict[str, tuple[_Place, _Place | None, SourceLine]] = {}

    def resolve(self, text: str) -> SourceLine:
        place, caller_place, line = self._parsed.get(text) or self._parse(text)
        depth = 0
        if caller_place:
            caller, depth = self._latest.get(caller_place) or (self._line_at(caller_place), 0)
            if depth == MAX_INLINE_DEPTH:
                # Drop the nearest caller rather than the outermost, which is the user's own line.
                caller, depth = caller.inlined_at or caller, depth - 1
            if line.inlined_at is not caller:
                line = SourceLine(line.file, line.line, line.column, line.function, caller)
            depth += 1
        self._parsed[text] = place, caller_place, line
        self._latest[place] = line, depth
        return line

    def _parse(self, text: str) -> tuple[_Place, _Place | None, SourceLine]:
        match = _LOC.match(text)
        assert match, "the statement pattern is built from the same expression"
        file, line, column, label, offset, caller_file, caller_line, caller_column = match.groups("0")
        function = self._names.at(label, int(offset)) if match[4] else ""
        caller = (caller_file, caller_line, caller_column) if match[6] else None
        return (file, line, column), caller, self._line_at((file, line, column), function)

    def _line_at(self, place: _Place, function: str = "") -> SourceLine:
        file, line, column = place
        return SourceLine(self._files.get(int(file), ""), int(line), int(column), function)
