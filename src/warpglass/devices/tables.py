"""Turns TOML tables into the dataclasses of `spec`, naming any field that is wrong.

Annotations are read as text, because evaluating them would take longer than all the rest of loading a device.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from types import MappingProxyType
from typing import Any, TypeVar

from warpglass.devices import attributes, spec

T = TypeVar("T")

INT32_LIMIT = 2**31
NUMBER_LIMIT = 2**48
WIDE_FIELDS = ("memory_bytes",)  # the others are reported to programs as C ints


class FieldError(Exception):
    """A field is missing, unknown or has a bad value. The message names it."""


def suggest(word: str, known: Iterable[str]) -> str:
    """The end of a sentence about an unknown word, with its near matches."""
    import difflib

    near = difflib.get_close_matches(word, list(known), n=3, cutoff=0.5)
    return f"; did you mean {' or '.join(near)}?" if near else "."


def read_table(cls: type[T], table: dict[str, Any], prefix: str = "") -> T:
    fields = {field.name: field for field in dataclasses.fields(cls)}  # type: ignore[arg-type]
    for name in table:
        if name not in fields:
            raise FieldError(f"unknown field {prefix + name!r}{suggest(name, fields)}")
    values = {}
    for name, field in fields.items():
        if name in table:
            values[name] = _read(table[name], str(field.type), prefix + name, "may_be_zero" in field.metadata)
        elif field.default is dataclasses.MISSING:
            raise FieldError(f'field {prefix + name!r} is missing; based_on = "h100" would supply it.')
    return cls(**values)


def _read(value: Any, annotation: str, name: str, may_be_zero: bool) -> Any:
    outer, _, inner = annotation.removesuffix("]").partition("[")
    match outer:
        case "int" | "float":
            return _number(value, outer, name, may_be_zero)
        case "str":
            _require(isinstance(value, str), name, "text", value)
        case "bool":
            _require(isinstance(value, bool), name, "true or false", value)
        case "Literal":
            choices = [choice.strip("'\"") for choice in inner.split(", ")]
            _require(value in choices, name, f"one of {', '.join(choices)}", value)
        case "tuple":
            return _tuple(value, inner.split(", "), name, may_be_zero)
        case "Mapping":
            return _attributes(value, name)
        case _:
            _require(isinstance(value, dict), name, "a table", value)
            return read_table(getattr(spec, outer), value, f"{name}.")
    return value


def _require(holds: bool, name: str, wanted: str, value: Any) -> None:
    if not holds:
        raise FieldError(f"field {name!r} must be {wanted}, not {value!r}.")


def _number(value: Any, kind: str, name: str, may_be_zero: bool) -> Any:
    if kind == "int":
        _require(type(value) is int, name, "a whole number", value)
    else:
        _require(type(value) in (int, float), name, "a number", value)
    _require(value > 0 or (may_be_zero and value == 0), name, "zero or more" if may_be_zero else "positive", value)
    limit = NUMBER_LIMIT if name in WIDE_FIELDS else INT32_LIMIT
    _require(value < limit, name, f"below {limit}", value)
    return value if kind == "int" else float(value)


def _tuple(value: Any, item_types: list[str], name: str, may_be_zero: bool) -> tuple[Any, ...]:
    _require(isinstance(value, list), name, "a list", value)
    if item_types[-1] != "...":
        _require(len(value) == len(item_types), name, f"a list of {len(item_types)}", value)
    return tuple(_read(item, item_types[0], f"{name}[{index}]", may_be_zero) for index, item in enumerate(value))


def _attributes(table: Any, name: str) -> MappingProxyType[str, int]:
    _require(isinstance(table, dict), name, "a table", table)
    known = set(attributes.NAMES.values())
    for attribute, value in table.items():
        path = f"{name}.{attribute}"
        if attribute not in known:
            raise FieldError(f"unknown field {path!r}{suggest(attribute, known)}")
        if attribute in attributes.FROM_FIELDS:
            raise FieldError(f"field {path!r} cannot be set: it follows {attributes.FROM_FIELDS[attribute][0]!r}.")
        _require(type(value) is int and -INT32_LIMIT <= value < INT32_LIMIT, path, "a 32-bit whole number", value)
    return MappingProxyType(table)
