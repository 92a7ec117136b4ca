"""suld, sust and sured."""

from __future__ import annotations

from collections.abc import Callable

from warpglass.abi.constants import FaultKind, Space
from warpglass.codegen import memory
from warpglass.codegen.code import outlined
from warpglass.codegen.instructions.texture_handles import Target, Texture, for_each_texture, read_target
from warpglass.codegen.operation import Operation
from warpglass.codegen.registry import instruction
from warpglass.codegen.shaped import Shaped
from warpglass.codegen.site import Site
from warpglass.codegen.values import U64, Type, Value, maximum, minimum, select

_GEOMETRIES = ("1d", "2d", "3d", "a1d", "a2d")
_BOUNDARIES = ("trap", "clamp", "zero")
_CACHE_HINTS = ("ca", "cg", "cs", "cv", "wb", "wt")
_REDUCTIONS: dict[str, Callable[[Value, Value], Value]] = {
    "add": Value.__add__,
    "and": Value.__and__,
    "or": Value.__or__,
    "min": minimum,
    "max": maximum,
}


def _locate(site: Site, surface: Texture, target: Target, size: Value, boundary: str) -> tuple[Shaped, Value]:
    """The address of each lane's `size` bytes, and the mask of the lanes that are to access them."""
    row_bytes, height, depth = (
        surface.field("extent") * surface.texel_bytes,
        *(surface.field("extent", axis) for axis in (1, 2)),
    )
    zero = size.like(0).splat()
    x, y, z = [*target.coordinates, zero, zero][:3]
    point = [x, y, z if target.layer is None else target.layer]
    lasts = [(row_bytes - size & -size).signed, (height - 1).signed, (depth - 1).signed]
    clamped = [maximum(minimum(at.signed, last), 0).bits for at, last in zip(point, lasts, strict=True)]
    site.fault_if((x & size - 1).ne(0), FaultKind.MISALIGNED, x)
    inside = point[0].eq(clamped[0]) & point[1].eq(clamped[1]) & point[2].eq(clamped[2]) & (row_bytes >= size)
    if boundary == "trap":
        site.fault_if(~inside, FaultKind.SURFACE_RANGE)
    x, y, z = clamped
    address = surface.field("address") + (z * height + y).to(U64) * row_bytes.to(U64) + x.to(U64)
    return Shaped.of(address), inside.ballot() & site.mask if boundary == "zero" else site.mask


def _read_access(op: Operation, index: int) -> tuple[Target, int, str]:
    op.choices(*_CACHE_HINTS)
    return read_target(op, index, *_GEOMETRIES), int(op.choice("v2", "v4", default="v1")[1]), op.choice(*_BOUNDARIES)


@instruction("suld.b", result="varying", effects=True)
def suld(op: Operation) -> None:
    op.write_all(_load(op.site, *_read_access(op, 1), op.type))


@outlined
def _load(site: Site, target: Target, count: int, boundary: str, type: Type) -> list[Value]:
    def load(site: Site, surface: Texture) -> list[Value]:
        address, mask = _locate(site, surface, target, site.mask.like(count * type.size), boundary)
        wanted = site.only(mask)
        return site.code.either(
            mask.ne(0),
            lambda: [
                select(wanted.active, value, 0) for value in memory.load(wanted, address, Space.GLOBAL, type, count)
            ],
            lambda: [site.code.const(type, 0).splat()] * count,
        )

    return for_each_texture(site, target.handle, load)


@instruction("sust.b", result="none")
def sust(op: Operation) -> None:
    target, count, boundary = _read_access(op, 0)
    values = [value.splat() for value in op.group(1)]
    if len(values) != count:
        raise op.malformed(f"it should store {count} values")
    _store(op.site, target, boundary, values)


@outlined
def _store(site: Site, target: Target, boundary: str, values: list[Value]) -> None:
    def store(site: Site, surface: Texture) -> list[Value]:
        address, mask = _locate(site, surface, target, site.mask.like(len(values) * values[0].type.size), boundary)
        with site.code.when(mask.ne(0)):
            memory.store(site.only(mask), address, Space.GLOBAL, values)
        return []

    for_each_texture(site, target.handle, store)


@instruction("sured.b", result="none")
def sured(op: Operation) -> None:
    target, _, boundary = _read_access(op, 0)
    _reduce(op.site, target, boundary, op.choice(*_REDUCTIONS), op.group(1)[0].splat())


@outlined
def _reduce(site: Site, target: Target, boundary: str, operation: str, value: Value) -> None:
    def reduce(site: Site, surface: Texture) -> list[Value]:
        address, mask = _locate(site, surface, target, site.mask.like(value.type.size), boundary)
        with site.code.when(mask.ne(0)):
            memory.atomic(site.only(mask), address, Space.GLOBAL, value.type, _REDUCTIONS[operation], value)
        return []

    for_each_texture(site, target.handle, reduce)
