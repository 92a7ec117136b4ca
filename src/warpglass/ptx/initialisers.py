"""The initial value of a variable: its bytes, and the places in them that hold addresses."""

from __future__ import annotations

import math
import struct
from collections.abc import Sequence

from warpglass.ptx import constants
from warpglass.ptx.ir import FloatImm, Imm, Relocation, Symbol
from warpglass.ptx.limits import MAX_INITIALISED_BYTES
from warpglass.ptx.tokens import Tokens, is_name, shown
from warpglass.ptx.types import size_of

_FLOAT_FORMATS = {"f16": "<e", "f32": "<f", "f64": "<d"}
_FLOAT_CARRIERS = {**_FLOAT_FORMATS, "b32": "<f", "b64": "<d"}
_BYTE_MASKS = {0xFF << (8 * byte): byte for byte in range(8)}


class Initialiser:
    """Reads what follows `=`. `shape` has the array's extents, then the vector's; the first is 0 if left open."""

    def __init__(self, tokens: Tokens, type_name: str, shape: Sequence[int]) -> None:
        self._tokens = tokens
        self._type = type_name
        self._element_size = size_of(type_name)
        self.data = bytearray()
        self.relocations: list[Relocation] = []
        self.outer_extent = self._value(shape, 0)

    def _value(self, shape: Sequence[int], offset: int) -> int:
        """Reads a value of this shape into its place, and returns how many items its list had."""
        tokens = self._tokens
        if not shape:
            self._scalar(offset)
            return 1
        items = self._table(offset) if len(shape) == 1 and tokens.peek()[1:] else self._list(shape, offset)
        if shape[0] and items > shape[0]:
            raise tokens.error(f"{items} initial values for {shape[0]} elements")
        return items

    def _list(self, shape: Sequence[int], offset: int) -> int:
        tokens = self._tokens
        stride = math.prod(shape[1:]) * self._element_size
        items = 0
        tokens.expect("{")
        with tokens.nested():
            while not tokens.accept("}"):
                if items:
                    tokens.expect(",")
                self._value(shape[1:], offset + items * stride)
                items += 1
        return items

    def _table(self, offset: int) -> int:
        """Reads a long list of plain integers, which the tokeniser leaves whole."""
        table = self._tokens.peek()
        if not table.startswith("{"):
            raise self._tokens.expected("'{'")
        words = table[1:-1].split(",") if table[1:-1].strip() else []
        encoded = {word: self._table_entry(word) for word in dict.fromkeys(words)}
        self._write(offset, b"".join(map(encoded.__getitem__, words)))
        self._tokens.take()
        return len(words)

    def _table_entry(self, word: str) -> bytes:
        digits = word.strip()
        try:
            value = int(digits, 8 if digits.startswith("0") else 10)
        except ValueError:
            value = -1
        if not 0 <= value < 1 << 64:
            raise self._tokens.error(f"{shown(digits)} is not a valid constant of at most 64 bits")
        return self._encoded(Imm(value))

    def _scalar(self, offset: int) -> None:
        tokens = self._tokens
        if tokens.peek()[:1].isdigit() and tokens.peek(1) == "(":
            self._masked(offset)
        elif self._at_address():
            if self._element_size not in (4, 8):
                raise tokens.error(f"an address does not fit in .{self._type}")
            self._relocate(offset, self._element_size, 0)
        else:
            self._write(offset, self._encoded(constants.constant(tokens)))

    def _masked(self, offset: int) -> None:
        """`0xFF00(value)` is one byte of an address or an integer."""
        tokens = self._tokens
        byte = _BYTE_MASKS.get(constants.count(tokens))
        if byte is None:
            raise tokens.error("a mask must select one whole byte")
        tokens.expect("(")
        if self._at_address():
            self._relocate(offset, 1, byte)
        else:
            self._write(offset, self._encoded(Imm(constants.integer(tokens) >> (8 * byte) & 0xFF)))
        tokens.expect(")")

    def _at_address(self) -> bool:
        return is_name(self._tokens.peek()) and self._tokens.peek() != "WARP_SZ"

    def _relocate(self, offset: int, size: int, shift: int) -> None:
        tokens = self._tokens
        name = tokens.name()
        if name == "generic" and tokens.accept("("):
            name = tokens.name()
            tokens.expect(")")
        addend = constants.integer(tokens) if tokens.peek() in ("+", "-") else 0
        self._write(offset, bytes(self._element_size))
        self.relocations.append(Relocation(offset, Symbol(name, addend), size, shift))

    def _encoded(self, value: Imm | FloatImm) -> bytes:
        size = self._element_size
        if isinstance(value, Imm):
            if self._type in _FLOAT_FORMATS:
                return _packed(_FLOAT_FORMATS[self._type], float(value.value))
            return (value.value % (1 << 8 * size)).to_bytes(size, "little")
        if self._type not in _FLOAT_CARRIERS:
            raise self._tokens.error(f"a floating-point constant cannot initialise .{self._type}")
        if value.width == 8 * size:
            return value.bits.to_bytes(size, "little")
        return _packed(_FLOAT_CARRIERS[self._type], constants.float_value(value))

    def _write(self, offset: int, data: bytes) -> None:
        """Values come in order of address, so this only ever appends."""
        if offset + len(data) > MAX_INITIALISED_BYTES:
            raise self._tokens.error(f"an initial value is past the limit of {MAX_INITIALISED_BYTES >> 20} MiB")
        self.data += bytes(max(0, offset - len(self.data))) + data


def _packed(layout: str, value: float) -> bytes:
    try:
        return struct.pack(layout, value)
    except OverflowError:
        return struct.pack(layout, math.copysign(math.inf, value))
