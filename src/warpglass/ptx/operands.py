"""The operands of an instruction."""

from __future__ import annotations

import re
from collections.abc import Callable

from warpglass.ptx import constants
from warpglass.ptx.ir import Address, Decorated, FloatImm, Group, Imm, Instruction, Operand, Reg, Sink, Special, Symbol
from warpglass.ptx.scopes import Scope
from warpglass.ptx.tokens import NAME, Tokens, is_name, shown
from warpglass.ptx.types import BITS

_COMPONENTS = {".x": 0, ".y": 1, ".z": 2, ".w": 3, ".r": 0, ".g": 1, ".b": 2, ".a": 3}
_SELECTOR = re.compile(r"\.(?:b[0-7]{1,4}|h[0-3]{1,2})")
_DECIMAL = r"-?(?:0|[1-9][0-9]{0,17})"
_COMMON = re.compile(
    rf"""({NAME})
    | ({_DECIMAL})
    | \[({NAME})(?:\+({_DECIMAL}))?\]
    | 0[fF]([0-9a-fA-F]{{8}})
    | (%(?:n?tid|n?ctaid)\.[xyz])""",
    re.VERBOSE,
)


def common_operand(text: str, scope: Scope) -> Operand | None:
    """A short cut for a name, a plain number or a simple address, which are nearly all that compilers write."""
    match = _COMMON.fullmatch(text)
    if not match:
        return None
    name, number, base_name, offset, single, special = match.groups()
    if name:
        return scope.lookup(name)
    if number:
        return Imm(int(number))
    if single:
        return FloatImm(int(single, 16), 32)
    if special:
        return Special(special)
    base = scope.lookup(base_name)
    return Address(base, int(offset or 0)) if isinstance(base, Reg | Symbol) else None


class OperandReader:
    """The whole grammar of operands. `element_size` gives the stride of `array[index]`, by the array's name."""

    def __init__(self, tokens: Tokens, scope: Scope, element_size: Callable[[str], int], opcode: str) -> None:
        self._tokens = tokens
        self._scope = scope
        self._element_size = element_size
        self._opcode = opcode
        self.steps: list[Instruction] = []  # that must run first, to compute the operands

    def read_all(self) -> tuple[Operand, ...]:
        return self._list("")

    def _list(self, closing: str) -> tuple[Operand, ...]:
        tokens = self._tokens
        items: list[Operand] = []
        with tokens.nested():
            while not tokens.accept(closing):
                if items and not tokens.accept(","):
                    raise tokens.expected(f"',' or {closing or ';'!r}")
                item = self._operand()
                items.append(Group("|", (item, self._operand())) if tokens.accept("|") else item)
        return tuple(items)

    def _operand(self) -> Operand:
        tokens = self._tokens
        if tokens.accept("{"):
            items = self._list("}")
            if not items:
                raise tokens.error("a vector cannot be empty")
            return Group("{", items)
        if tokens.accept("["):
            return self._address()
        if self._opcode == "call" and tokens.accept("("):
            return Group("(", _flattened(self._list(")")))
        if tokens.accept("_"):
            return Sink()
        if tokens.peek() in ("!", "-") and self._at_name(1):
            tokens.take()
            return self._negated()
        return self._named() if self._at_name(0) else constants.constant(tokens)

    def _at_name(self, ahead: int) -> bool:
        token = self._tokens.peek(ahead)
        return is_name(token) and token != "WARP_SZ"

    def _negated(self) -> Decorated:
        match self._named():
            case Reg() as register:
                return Decorated(register, negated=True)
            case Decorated(register, _, selector):
                return Decorated(register, negated=True, selector=selector)
        raise self._tokens.error("only a register can be negated")

    def _lookup(self) -> Operand:
        tokens = self._tokens
        found = self._scope.lookup(tokens.peek())
        if found is None:
            raise tokens.error(f"{shown(tokens.peek())} is not declared")
        tokens.take()
        if isinstance(found, Group) and _COMPONENTS.get(tokens.peek(), 4) < len(found.items):
            return found.items[_COMPONENTS[tokens.take()]]
        return found

    def _named(self) -> Operand:
        tokens = self._tokens
        found = self._lookup()
        if isinstance(found, Reg) and _SELECTOR.fullmatch(tokens.peek()):
            return Decorated(found, selector=tokens.take()[1:])
        if not isinstance(found, Symbol):
            return found
        if not tokens.accept("["):
            return Symbol(found.name, self._offset())
        element = self._element(found)
        tokens.expect("]")
        if self._opcode in ("mov", "cvta"):
            return element
        return Address(found, element.offset) if isinstance(element, Symbol) else Address(element)

    def _element(self, array: Symbol) -> Symbol | Reg:
        """The address of `array[constant]` or `array[register + constant]`."""
        size = self._element_size(array.name)
        if not self._at_name(0):
            return Symbol(array.name, constants.integer(self._tokens) * size)
        index, address = self._lookup(), Reg(f"%element#{len(self.steps)}", "b64")
        if not isinstance(index, Reg) or index.type[0] not in "bus" or BITS[index.type] > 64:
            raise self._tokens.error("an array's index is an integer")
        start = Symbol(array.name, self._offset() * size)
        self.steps += (
            Instruction("cvt", ("s64", f"s{BITS[index.type]}"), (address, index)),
            Instruction("mad", ("lo", "s64"), (address, address, Imm(size), start)),
        )
        return address

    def _offset(self) -> int:
        return constants.integer(self._tokens) if self._tokens.peek() in ("+", "-") else 0

    def _address(self) -> Operand:
        tokens = self._tokens
        if not self._at_name(0):
            address = Address(None, constants.integer(tokens))
        else:
            base = self._lookup()
            if not isinstance(base, Reg | Symbol):
                raise tokens.error("an address starts with a register, a variable or a number")
            if tokens.accept(","):
                return Group("[", (base, *self._list("]")))
            address = Address(base, self._offset())
        tokens.expect("]")
        tokens.accept(".unified")  # the variable has one address on every device, as all do here
        return address


def _flattened(arguments: tuple[Operand, ...]) -> tuple[Operand, ...]:
    """A vector register is passed as its components, which is how a signature lists it."""
    return tuple(part for item in arguments for part in (item.items if isinstance(item, Group) else (item,)))
