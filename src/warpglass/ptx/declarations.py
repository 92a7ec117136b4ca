"""Declarations of variables, registers, parameters and functions."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

from warpglass.ptx import constants
from warpglass.ptx.initialisers import Initialiser
from warpglass.ptx.ir import Header, Signature, Variable
from warpglass.ptx.limits import MAX_EXPRESSION_DEPTH, MAX_NAMES_IN_RANGE, MAX_VARIABLE_BYTES
from warpglass.ptx.tokens import Tokens, shown
from warpglass.ptx.types import BITS, OPAQUE_TYPES, size_of

COMPONENTS = "xyzw"

_LINKAGES = (".visible", ".extern", ".weak", ".common")
_SPACES = (".global", ".const", ".shared", ".local", ".param", ".reg", ".tex")
_VECTORS = {".v2": 2, ".v4": 4}
_FUNCTION_DIRECTIVES = {
    *(".maxnreg", ".maxntid", ".reqntid", ".minnctapersm", ".maxnctapersm", ".noreturn"),
    *(".explicitcluster", ".reqnctapercluster", ".maxclusterrank", ".blocksareclusters"),
    *(".abi_preserve", ".abi_preserve_control"),
}
_THREE_EXTENTS = ("maxntid", "reqntid", "reqnctapercluster")


class Registers(NamedTuple):
    """One name of a `.reg` statement. With a `number`, it stands for name0, name1 and so on."""

    name: str
    type: str
    lanes: int
    number: int | None


@dataclass
class _Qualifiers:
    """Everything that stands before the declared names."""

    linkage: str
    space: str
    type: str = ""
    lanes: int = 1
    align: int = 0
    managed: bool = False


def registers(tokens: Tokens) -> list[Registers]:
    qualifiers = _qualifiers(tokens)
    declared: list[Registers] = []
    while not declared or tokens.accept(","):
        declared.append(Registers(tokens.name(), qualifiers.type, qualifiers.lanes, _range(tokens)))
    tokens.expect_end()
    return declared


def variables(tokens: Tokens) -> list[Variable]:
    qualifiers = _qualifiers(tokens)
    declared = []
    while True:
        declared += [_variable(tokens, qualifiers, name) for name in _names(tokens)]
        if not tokens.accept(","):
            tokens.expect_end()
            return declared


def targets(tokens: Tokens) -> list[str]:
    """What follows `.branchtargets` or `.calltargets`."""
    names = _names(tokens)
    while tokens.accept(","):
        names += _names(tokens)
    tokens.expect_end()
    if not names:
        raise tokens.error("a list of targets cannot be empty")
    return names


def header(tokens: Tokens, defined: bool) -> Header:
    """The head of an `.entry` or `.func`."""
    linkage = _linkage(tokens)
    is_entry = tokens.accept(".entry")
    if not is_entry:
        tokens.expect(".func")
    if tokens.accept(".attribute"):
        _attributes(tokens)
    results = () if is_entry else _parameters(tokens)
    name = tokens.name()
    signature = Signature(results, _parameters(tokens))
    return Header(name, is_entry, signature, linkage, defined, _directives(tokens))


def prototype(tokens: Tokens) -> Signature:
    """What follows `.callprototype`."""
    results = _parameters(tokens)
    tokens.expect("_")
    signature = Signature(results, _parameters(tokens))
    _directives(tokens)
    return signature


def _linkage(tokens: Tokens) -> str:
    return tokens.take()[1:] if tokens.peek() in _LINKAGES else ""


def _range(tokens: Tokens) -> int | None:
    if not tokens.accept("<"):
        return None
    number = constants.count(tokens)
    tokens.expect(">")
    return number


def _names(tokens: Tokens) -> list[str]:
    """One name, or those that `name<N>` stands for."""
    name, number = tokens.name(), _range(tokens)
    if number is None:
        return [name]
    if number > MAX_NAMES_IN_RANGE:
        raise tokens.error(f"{name}<{number}> is past the limit of {MAX_NAMES_IN_RANGE} names")
    return [f"{name}{index}" for index in range(number)]


def _qualifiers(tokens: Tokens) -> _Qualifiers:
    linkage = _linkage(tokens)
    if tokens.peek() not in _SPACES:
        raise tokens.expected("a declaration")
    found = _Qualifiers(linkage, tokens.take()[1:])
    while (word := tokens.peek()).startswith("."):
        tokens.take()
        if word == ".align":
            found.align = _alignment(tokens)
        elif word == ".attribute":
            found.managed = ".managed" in _attributes(tokens)
        elif word == ".ptr":
            _skip_pointee(tokens)
        elif word in _VECTORS:
            found.lanes = _VECTORS[word]
        elif word[1:] in BITS and not found.type:
            found.type = word[1:]
        else:
            raise tokens.error(f"unexpected {shown(word)} in a declaration")
    if not found.type:
        raise tokens.expected("a type")
    if found.space == "reg" and found.type in OPAQUE_TYPES:
        raise tokens.error(f"a register cannot be a .{found.type}; its handle is a .u64")
    if found.space == "tex":
        found.space, found.type = "global", "texref"
    return found


def _alignment(tokens: Tokens) -> int:
    align = constants.count(tokens)
    if align.bit_count() != 1 or align > MAX_VARIABLE_BYTES:
        raise tokens.error(f"{align} is not a valid alignment")
    return align


def _skip_pointee(tokens: Tokens) -> None:
    """The space and alignment after `.ptr` are promises about the target, and change no layout."""
    if tokens.peek() in _SPACES:
        tokens.take()
    if tokens.accept(".align"):
        _alignment(tokens)


def _attributes(tokens: Tokens) -> list[str]:
    tokens.expect("(")
    words: list[str] = []
    while not words or tokens.accept(","):
        if tokens.peek() not in (".managed", ".unified"):
            raise tokens.expected("an attribute")
        words.append(tokens.take())
        if words[-1] == ".unified":
            for bracket in "(,":
                tokens.expect(bracket)
                constants.count(tokens)
            tokens.expect(")")
    tokens.expect(")")
    return words


def _extents(tokens: Tokens) -> list[int]:
    extents: list[int] = []
    while tokens.accept("["):
        extent = 0 if tokens.peek() == "]" else constants.integer(tokens)
        if extent < 0 or (extent == 0 and extents):
            raise tokens.error("an array's extent must be positive")
        if len(extents) == MAX_EXPRESSION_DEPTH:
            raise tokens.error(f"an array is past the limit of {MAX_EXPRESSION_DEPTH} dimensions")
        extents.append(extent)
        tokens.expect("]")
    return extents


def _variable(tokens: Tokens, qualifiers: _Qualifiers, name: str) -> Variable:
    extents = _extents(tokens)
    element_size = size_of(qualifiers.type) * qualifiers.lanes
    initialiser = None
    if tokens.accept("="):
        if qualifiers.space not in ("global", "const") or qualifiers.linkage == "extern":
            raise tokens.error(f"{shown(name)} cannot have an initial value")
        vector = [qualifiers.lanes] if qualifiers.lanes > 1 else []
        initialiser = Initialiser(tokens, qualifiers.type, extents + vector)
        if extents and not extents[0]:
            extents[0] = initialiser.outer_extent
    size = element_size * math.prod(extents)
    if size > MAX_VARIABLE_BYTES:
        raise tokens.error(f"{shown(name)} is past the limit of {MAX_VARIABLE_BYTES >> 30} GiB")
    return Variable(
        name,
        qualifiers.space,
        qualifiers.type,
        size,
        align=max(qualifiers.align, element_size),
        is_array=bool(extents),
        linkage=qualifiers.linkage,
        managed=qualifiers.managed,
        initial=bytes(initialiser.data) if initialiser else b"",
        relocations=tuple(initialiser.relocations) if initialiser else (),
    )


def _parameters(tokens: Tokens) -> tuple[Variable, ...]:
    if not tokens.accept("("):
        return ()
    found: list[Variable] = []
    while not tokens.accept(")"):
        if found:
            tokens.expect(",")
        if tokens.peek() not in (".param", ".reg"):
            raise tokens.expected("a parameter")
        qualifiers = _qualifiers(tokens)
        name = tokens.name()
        if qualifiers.space == "reg" and qualifiers.lanes > 1:
            size = size_of(qualifiers.type)
            parts = COMPONENTS[: qualifiers.lanes]
            found += [Variable(f"{name}.{part}", "reg", qualifiers.type, size, size) for part in parts]
        else:
            found.append(_variable(tokens, qualifiers, name))
    return tuple(found)


def _directives(tokens: Tokens) -> dict[str, tuple[int, ...]]:
    found = {}
    while tokens.peek():
        if tokens.accept(".pragma"):
            while tokens.take() not in (";", ""):
                pass
            continue
        if tokens.peek() not in _FUNCTION_DIRECTIVES:
            raise tokens.expected("a function's body")
        name = tokens.take()[1:]
        values = [constants.count(tokens)] if tokens.peek()[:1].isdigit() else []
        while values and tokens.accept(","):
            values.append(constants.count(tokens))
        if name in _THREE_EXTENTS:
            if not 1 <= len(values) <= 3:
                raise tokens.error(f".{name} takes one to three extents")
            values += [1] * (3 - len(values))
        found[name] = tuple(values)
    return found
