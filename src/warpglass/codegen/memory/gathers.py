"""Addresses that differ freely between lanes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from warpglass.codegen.code import outline
from warpglass.codegen.memory.access import (
    Access,
    arena_limit,
    deinterleave,
    exact_load,
    exact_store,
    in_arena,
    interleave,
    is_aligned,
    window,
)
from warpglass.codegen.shaped import Shaped
from warpglass.codegen.shapes import FLAT, Linear
from warpglass.codegen.site import Site
from warpglass.codegen.values import PTR, U32, U64, WARP, Type, Value, intrinsic, minimum

R = TypeVar("R")
ALL_LANES = (1 << WARP) - 1
_WORTH_A_GATHER = 10  # running lanes


@dataclass(frozen=True)
class Places:
    """Lane i's memory is at base + index[i] * scale. Without a base, the indices are addresses."""

    base: Value | None
    index: Value
    scale: int

    def at(self, index: Value) -> Value:
        if self.base is None:
            return index.to(PTR)
        if self.scale in (2, 4, 8):
            return self.base.element(Type("u", 8 * self.scale), index)
        return self.base.element(Type("u", 8), index if self.scale == 1 else index.to(U64) * self.scale)

    def of_lanes(self) -> Callable[[Value], Value]:
        """For use in a loop over lanes."""
        indices, type = self.index.code.spill("indices", self.index), self.index.type
        return lambda lane: self.at(indices.element(type, lane).load(type, align=type.size))


def all_running(site: Site, holds: Value) -> Value:
    return (~holds.ballot() & site.mask).eq(0)


def is_indexed(address: Shaped, access: Access) -> bool:
    """Whether a global address is a uniform pointer plus a 32-bit index, which is half the work to check and gather."""
    shape = address.shape
    if not (access.is_global and isinstance(shape, Linear) and shape.offsets == FLAT and not shape.patterns):
        return False
    return len(shape.extensions) == 1 and shape.extensions[0].scale > 0 and shape.extensions[0].scale % access.size == 0


def find_places(site: Site, address: Shaped, access: Access) -> tuple[Value, Places]:
    """Whether every running lane is in bounds and aligned, and if so where their memory is."""
    if not access.is_global:
        memory, limit = window(site, access.space)
        offsets = address.value().splat()
        return all_running(site, (offsets < limit) & is_aligned(offsets, access.size)), Places(memory, offsets, 1)
    limit = arena_limit(site)
    if is_indexed(address, access):
        assert isinstance(address.shape, Linear)
        scale, index = address.shape.extensions[0].scale, address.inners[0].value().splat()
        real, offset = in_arena(site, address.base)
        last = minimum((limit - offset - 1) / scale, (1 << 31) - 1).to(U32)
        ok = (offset < limit) & is_aligned(real, access.size) & all_running(site, index <= last)
        return ok, Places(real.to(PTR), index, scale)
    real, offsets = in_arena(site, address.value().splat())
    ok = all_running(site, (offsets < limit) & is_aligned(real, access.size))
    return ok, Places(None, real, 1)


def _if_stepping(site: Site, places: Places, step: int, then: Callable[[Value], R], otherwise: Callable[[], R]) -> R:
    """Many addresses that the compiler cannot follow turn out to be consecutive, or all the same."""
    code, index = site.code, places.index
    first = index.lane(0)
    may = site.mask.eq(ALL_LANES) & index.lane(WARP - 1).eq(first + step * (WARP - 1))
    steps = code.vector(index.type, [step * lane for lane in range(WARP)])
    does = code.either(may, lambda: index.eq(first + steps).ballot().eq(ALL_LANES), lambda: may)
    return code.either(does, lambda: then(places.at(first)), otherwise)


def _whole(access: Access) -> tuple[Type, int]:
    """A type in which one lane's bytes move at once."""
    return (U64, access.size // 8) if access.size > 8 else (Type("u", 8 * access.size), 0)


def read_places(site: Site, places: Places, access: Access) -> list[Value]:
    code, type, count = site.code, access.type, access.count

    def one_by_one() -> list[Value]:
        values, place_of = code.scratch("values", access.size * WARP), places.of_lanes()
        with code.each_lane(site.mask) as lane:
            whole = place_of(lane).load(
                *_whole(access), align=access.size, region=access.region, volatile=access.is_strong
            )
            values.offset(lane * access.size).store(whole, align=access.size)
        return deinterleave(values.load(type, WARP * count, align=64), count)

    def together() -> list[Value]:
        name, zeros = f"llvm.masked.gather.{type.mangled(WARP)}.{PTR.mangled(WARP)}", code.const(type, 0).splat()
        return [code.call(name, type, WARP, places.at(places.index), site.active, zeros)]

    def scattered() -> list[Value]:
        if type.size < 4 or count > 1 or "avx2" not in code.unit.cpu_features:
            return one_by_one()
        return code.either(intrinsic("ctpop", site.mask) >= _WORTH_A_GATHER, together, one_by_one)

    def consecutive(start: Value) -> list[Value]:
        return deinterleave(start.load(type, WARP * count, region=access.region), count)

    def same(start: Value) -> list[Value]:
        return [start.offset(index * type.size).load(type, region=access.region).splat() for index in range(count)]

    if access.is_strong:
        return one_by_one()
    if access.size % places.scale:
        return _if_stepping(site, places, 0, same, scattered)
    step = access.size // places.scale
    return _if_stepping(site, places, step, consecutive, lambda: _if_stepping(site, places, 0, same, scattered))


def write_places(site: Site, places: Places, access: Access, values: list[Value]) -> None:
    code, whole = site.code, interleave(values)

    def one_by_one() -> None:
        spilled, place_of = code.spill("values", whole), places.of_lanes()
        with code.each_lane(site.mask) as lane:
            value = spilled.offset(lane * access.size).load(*_whole(access), align=access.size)
            place_of(lane).store(value, align=access.size, region=access.region, volatile=access.is_strong)

    if access.is_strong or access.size % places.scale:
        one_by_one()
    else:
        step = access.size // places.scale
        _if_stepping(site, places, step, lambda start: start.store(whole, region=access.region), one_by_one)


def gather(site: Site, address: Shaped, access: Access) -> list[Value]:
    return outline(_gather, site, _simplest(address, access), access)


def _gather(site: Site, address: Shaped, access: Access) -> list[Value]:
    def fall_back() -> list[Value]:
        if is_indexed(address, access):  # the index may be negative
            return gather(site, Shaped.of(address.value()), access)
        return exact_load(site, address, access)

    ok, places = find_places(site, address, access)
    return site.code.either(ok, lambda: read_places(site, places, access), fall_back, likely=True)


def scatter(site: Site, address: Shaped, access: Access, values: list[Value]) -> None:
    outline(_scatter, site, _simplest(address, access), access, [value.splat() for value in values])


def _scatter(site: Site, address: Shaped, access: Access, values: list[Value]) -> None:
    def fall_back() -> None:
        if is_indexed(address, access):
            scatter(site, Shaped.of(address.value()), access, values)
        else:
            exact_store(site, address, access, values)

    ok, places = find_places(site, address, access)
    site.code.either(ok, lambda: write_places(site, places, access, values), fall_back, likely=True)


def _simplest(address: Shaped, access: Access) -> Shaped:
    """One of few forms, so that few functions are outlined."""
    if not is_indexed(address, access):
        return Shaped.of(address.value().splat())
    assert isinstance(address.shape, Linear)
    index = Shaped.of(address.inners[0].value().splat())
    (extension,) = address.shape.extensions
    return Shaped(Linear(extensions=(replace(extension, inner=index.shape),)), address.base, (), (index,))
