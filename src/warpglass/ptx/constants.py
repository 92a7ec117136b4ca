"""Constant expressions, by the manual's rules: integers are 64 bits wide, and floats are doubles."""

from __future__ import annotations

import math
import operator
import struct
from collections.abc import Callable
from typing import Any, NamedTuple

from warpglass.ptx.ir import FloatImm, Imm
from warpglass.ptx.tokens import Tokens, shown

_WRAP = 1 << 64
_LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {symbol: level for level, symbols in enumerate(_LEVELS) for symbol in symbols.split()}
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}
_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_BITWISE: dict[str, Callable[[int, int], int]] = {"&": operator.and_, "|": operator.or_, "^": operator.xor}


class _Integer(NamedTuple):
    value: int
    unsigned: bool = False


_Value = _Integer | FloatImm


def constant(tokens: Tokens) -> Imm | FloatImm:
    value = _conditional(tokens)
    return Imm(value.value) if isinstance(value, _Integer) else value


def integer(tokens: Tokens) -> int:
    return _as_integer(tokens, _conditional(tokens)).value


def count(tokens: Tokens) -> int:
    """One literal that is not negative. An expression would swallow the `>` of `%r<4>`."""
    if not tokens.peek()[:1].isdigit():
        raise tokens.expected("a number")
    return _as_integer(tokens, _literal(tokens)).value


def float_value(number: FloatImm) -> float:
    value: float = struct.unpack(
        "<f" if number.width == 32 else "<d", number.bits.to_bytes(number.width // 8, "little")
    )[0]
    return value


def _double(value: float) -> FloatImm:
    return FloatImm(int.from_bytes(struct.pack("<d", value), "little"), 64)


def _wrapped(value: int, unsigned: bool) -> _Integer:
    value %= _WRAP
    return _Integer(value if unsigned or value < _WRAP // 2 else value - _WRAP, unsigned)


def _as_integer(tokens: Tokens, value: _Value) -> _Integer:
    if isinstance(value, FloatImm):
        raise tokens.error("expected an integer, found a floating-point constant")
    return value


def _conditional(tokens: Tokens) -> _Value:
    with tokens.nested():
        condition = _binary(tokens, 0)
        if not tokens.accept("?"):
            return condition
        if_true = _conditional(tokens)
        tokens.expect(":")
        if_false = _conditional(tokens)
        chosen = if_true if _as_integer(tokens, condition).value else if_false
        if isinstance(if_true, _Integer) and isinstance(if_false, _Integer):
            return _wrapped(_as_integer(tokens, chosen).value, if_true.unsigned or if_false.unsigned)
        return chosen


def _binary(tokens: Tokens, lowest: int) -> _Value:
    left = _unary(tokens)
    while (level := _PRECEDENCE.get(tokens.peek(), -1)) >= lowest:
        symbol = tokens.take()
        with tokens.nested():
            right = _binary(tokens, level + 1)
        if isinstance(left, _Integer) and isinstance(right, _Integer):
            left = _combine_integers(tokens, symbol, left, right)
        else:
            left = _combine_floats(tokens, symbol, _as_float(left), _as_float(right))
    return left


def _as_float(value: _Value) -> float:
    return float_value(value) if isinstance(value, FloatImm) else float(value.value)


def _combine_floats(tokens: Tokens, symbol: str, left: float, right: float) -> _Value:
    if symbol in _COMPARISONS:
        return _Integer(int(_COMPARISONS[symbol](left, right)))
    if symbol in _ARITHMETIC:
        return _double(_ARITHMETIC[symbol](left, right))
    if symbol == "/":
        return _double(left / right if right else left * math.copysign(math.inf, right))
    raise tokens.error(f"{symbol!r} takes integers")


def _combine_integers(tokens: Tokens, symbol: str, left: _Integer, right: _Integer) -> _Integer:
    if symbol == "&&":
        return _Integer(int(bool(left.value and right.value)))
    if symbol == "||":
        return _Integer(int(bool(left.value or right.value)))
    if symbol in ("<<", ">>"):
        distance = min(right.value % (1 << 32), 64)
        return _wrapped(left.value << distance if symbol == "<<" else left.value >> distance, left.unsigned)
    unsigned = left.unsigned or right.unsigned or symbol == "%"
    a, b = _wrapped(left.value, unsigned).value, _wrapped(right.value, unsigned).value
    if symbol in _COMPARISONS:
        return _Integer(int(_COMPARISONS[symbol](a, b)))
    if symbol in _ARITHMETIC:
        return _wrapped(_ARITHMETIC[symbol](a, b), unsigned)
    if symbol in _BITWISE:
        return _wrapped(_BITWISE[symbol](a, b), unsigned)
    if b == 0:
        raise tokens.error("a constant expression divides by zero")
    if symbol == "%":
        return _wrapped(a % b, unsigned)
    quotient = abs(a) // abs(b)
    return _wrapped(quotient if (a < 0) == (b < 0) else -quotient, unsigned)


def _unary(tokens: Tokens) -> _Value:
    if tokens.peek() == "(" and tokens.peek(1) not in (".s64", ".u64"):
        tokens.take()
        value = _conditional(tokens)
        tokens.expect(")")
        return value
    if tokens.peek() not in ("(", "+", "-", "!", "~"):
        return _literal(tokens)
    symbol = tokens.take()
    if symbol == "(":
        symbol = tokens.take()
        tokens.expect(")")
    with tokens.nested():
        value = _unary(tokens)
    if symbol == "+":
        return value
    if symbol == "-" and isinstance(value, FloatImm):
        return FloatImm(value.bits ^ (1 << (value.width - 1)), value.width)
    number, unsigned = _as_integer(tokens, value)
    if symbol == "-":
        return _wrapped(-number, unsigned)
    if symbol == "!":
        return _Integer(int(not number))
    if symbol == "~":
        return _wrapped(~number, True)
    return _wrapped(number, symbol == ".u64")


def _literal(tokens: Tokens) -> _Value:
    if tokens.accept("WARP_SZ"):
        return _Integer(32)
    text = tokens.peek()
    if not text.removeprefix(".")[:1].isdigit() or not text.isascii():
        raise tokens.expected("a constant")
    try:
        value = _number(text)
    except ValueError:
        raise tokens.error(f"{shown(text)} is not a valid constant of at most 64 bits") from None
    tokens.take()
    return value


def _number(text: str) -> _Value:
    prefix = text[:2].lower()
    if prefix in ("0f", "0d"):
        width = 32 if prefix == "0f" else 64
        if len(text) != 2 + width // 4:
            raise ValueError(text)
        return FloatImm(int(text[2:], 16), width)
    digits = text.removesuffix("U")
    if prefix in ("0x", "0b"):
        value = int(digits, 0)
    elif digits.isdigit():
        value = int(digits, 8 if digits.startswith("0") else 10)
    else:
        return _double(float(text))
    if value >= _WRAP:
        raise ValueError(text)
    return _Integer(value, text.endswith("U") or value >= _WRAP // 2)
