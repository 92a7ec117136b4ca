"""The names, sizes and declarations of variables, from the DWARF that `nvcc -G` puts in PTX."""

from __future__ import annotations

import re
import weakref
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from warpglass.ptx.module import Module

_PARAMETER, _SUBRANGE, _SUBPROGRAM, _VARIABLE = 0x05, 0x21, 0x2E, 0x34
_POINTERS = (0x0F, 0x10, 0x42)  # and both kinds of reference
_ALIASES = (0x01, 0x05, 0x16, 0x26, 0x34, 0x35, 0x37)  # arrays, declarations, typedefs and qualifiers
_LOCATION, _NAME, _BYTE_SIZE, _LOW_PC, _ORIGIN, _COUNT, _FILE, _LINE, _TYPE = 2, 3, 11, 17, 49, 55, 58, 59, 73
_FIXED_FORMS = {0x01: 8, 0x05: 2, 0x06: 4, 0x07: 8, 0x0B: 1, 0x0C: 1, 0x10: 4, 0x13: 4, 0x17: 4, 0x19: 0}
_BLOCK_FORMS = {0x03: 2, 0x04: 4, 0x0A: 1}  # and the size of their lengths
_STRING_FORM, _NUMBER_FORMS = 0x08, (0x0D, 0x0F)
_OP_ADDRESS, _OP_PLUS, _OP_REGISTER = 0x03, 0x23, 0x90
_UNIT_HEADER = 11
_DATA = re.compile(r"\.b(\d+)\s+([^\s;]+(?:\s*,\s*\S+)*)")
_MOST_TYPE_LINKS = 64


@dataclass(frozen=True)
class Declaration:
    name: str
    file: str
    line: int
    size: int  # 0 if unknown


@dataclass
class Declarations:
    # By the PTX symbol that holds them, and their offset in it.
    in_memory: dict[str, dict[int, Declaration]] = field(default_factory=lambda: defaultdict(dict))
    # By the label that starts their function, and a register that holds them at some time.
    in_registers: dict[tuple[str, str], Declaration] = field(default_factory=dict)


@dataclass
class _Entry:
    tag: int
    attributes: dict[int, Any]
    function: str
    counts: list[int] = field(default_factory=list)  # an array's extents


class _Section:
    """Bytes, and the symbols that stand for some of them."""

    def __init__(self, text: str) -> None:
        self.data, self.symbols, self.position = bytearray(), dict[int, str](), 0
        for bits, items in _DATA.findall(text):
            if bits == "8":
                self.data.extend(int(item, 0) & 255 for item in items.split(","))
            elif items[0].isdigit() or items[0] == "-":
                self.data += (int(items, 0) % (1 << int(bits))).to_bytes(int(bits) // 8, "little")
            else:
                self.symbols[len(self.data)] = items
                self.data += bytes(int(bits) // 8)

    def fixed(self, size: int) -> int | str:
        start, self.position = self.position, self.position + size
        return (size and self.symbols.get(start)) or int.from_bytes(self.data[start : self.position], "little")

    def number(self) -> int:
        value = shift = 0
        while True:
            byte = self.data[self.position]
            value, shift, self.position = value | (byte & 127) << shift, shift + 7, self.position + 1
            if byte < 128:
                return value

    def value(self, form: int) -> Any:
        if form in _FIXED_FORMS:
            return self.fixed(_FIXED_FORMS[form])
        if form in _NUMBER_FORMS:
            return self.number()
        if form == _STRING_FORM:
            start, self.position = self.position, self.data.index(0, self.position) + 1
            return self.data[start : self.position - 1]
        length = int(self.fixed(_BLOCK_FORMS[form]))
        self.position += length
        return range(self.position - length, self.position)

    def register_at(self, expression: range) -> str:
        """NVIDIA numbers a register by the bytes of its name."""
        if not expression or self.data[expression.start] != _OP_REGISTER:
            return ""
        self.position = expression.start + 1
        number = self.number()
        return number.to_bytes((number.bit_length() + 7) // 8, "big").decode(errors="replace")


class _Reader:
    def __init__(self, module: Module, unit: int) -> None:
        self._files = module.files(unit)
        self._info, self._lists = (_Section(module.section(name, unit)) for name in (".debug_info", ".debug_loc"))
        self._entries = self._read_entries(_abbreviations(_Section(module.section(".debug_abbrev", unit))))

    def _read_entries(self, abbreviations: dict[int, tuple[int, bool, list[tuple[int, int]]]]) -> dict[int, _Entry]:
        info, entries, parents = self._info, {}, [_Entry(0, {}, "")]
        info.position = _UNIT_HEADER
        while info.position < len(info.data) and parents:
            start, code = info.position, info.number()
            if not code:
                parents.pop()
                continue
            tag, has_children, forms = abbreviations[code]
            attributes = {name: info.value(form) for name, form in forms}
            function = attributes.get(_LOW_PC, "") if tag == _SUBPROGRAM else parents[-1].function
            entries[start] = _Entry(tag, attributes, function)
            if tag == _SUBRANGE:
                parents[-1].counts.append(attributes.get(_COUNT, 0))
            if has_children:
                parents.append(entries[start])
        return entries

    def _size_of(self, entry: _Entry) -> int:
        elements = 1
        for _ in range(_MOST_TYPE_LINKS):
            if _BYTE_SIZE in entry.attributes or entry.tag in _POINTERS:
                return elements * int(entry.attributes.get(_BYTE_SIZE, 8))
            for count in entry.counts:
                elements *= count
            if entry.tag not in _ALIASES or entry.attributes.get(_TYPE) not in self._entries:
                break
            entry = self._entries[entry.attributes[_TYPE]]
        return 0

    def _registers(self, location: range | str) -> list[str]:
        if isinstance(location, range):
            return [self._info.register_at(location)]
        lists, registers = self._lists, []
        lists.position = int(location.partition("+")[2] or 0)
        while lists.fixed(8) and lists.fixed(8):
            expression = lists.value(0x03)
            registers.append(lists.register_at(expression))
            lists.position = expression.stop
        return registers

    def declarations(self) -> Declarations:
        found, info = Declarations(), self._info
        for entry in self._entries.values():
            location = entry.attributes.get(_LOCATION)
            if entry.tag not in (_VARIABLE, _PARAMETER) or not isinstance(location, range | str):
                continue
            named = self._entries.get(entry.attributes.get(_ORIGIN, -1), entry)
            name = bytes(named.attributes.get(_NAME, b"")).decode(errors="replace")
            file, line = self._files.get(named.attributes.get(_FILE, 0), ""), named.attributes.get(_LINE, 0)
            declaration = Declaration(name, file, line, self._size_of(named))
            if isinstance(location, range) and location and info.data[location.start] == _OP_ADDRESS:
                info.position = location.start + 1
                symbol = str(info.fixed(8))
                has_offset = info.position < location.stop and info.fixed(1) == _OP_PLUS
                found.in_memory[symbol][info.number() if has_offset else 0] = declaration
            else:
                found.in_registers |= {(entry.function, name): declaration for name in self._registers(location)}
        return found


def _abbreviations(section: _Section) -> dict[int, tuple[int, bool, list[tuple[int, int]]]]:
    found = {}
    while code := section.number():
        tag, has_children = section.number(), bool(section.fixed(1))
        found[code] = (tag, has_children, list(iter(lambda: (section.number(), section.number()), (0, 0))))
    return found


_read: weakref.WeakKeyDictionary[Module, dict[int, Declarations]] = weakref.WeakKeyDictionary()


def declarations_of(module: Module, unit: int) -> Declarations:
    """Empty if the unit has no DWARF, or DWARF of a kind that nvcc does not write."""
    units = _read.setdefault(module, {})
    if unit not in units:
        try:
            units[unit] = _Reader(module, unit).declarations()
        except (LookupError, ValueError, TypeError):
            units[unit] = Declarations()
    return units[unit]
