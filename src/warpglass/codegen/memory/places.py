"""Where each lane's memory is, when addresses differ freely between lanes, and moving values to and from there."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from warpglass.codegen.memory.access import Access, deinterleave, interleave
from warpglass.codegen.site import Site
from warpglass.codegen.values import PTR, U32, U64, WARP, Type, Value, concatenate, intrinsic, select

R = TypeVar("R")
ALL_LANES = (1 << WARP) - 1
_SLICE = 8  # lanes: a row of the narrowest common block
_SLICES = range(0, WARP, _SLICE)
_FEW_LANES = 5


@dataclass(frozen=True)
class Places:
    """Lane i's memory is at base + index[i] * scale. Without a base, the indices are addresses."""

    base: Value | None
    index: Value
    scale: int
    are_all_valid: Value  # those of inactive lanes too

    def at(self, index: Value) -> Value:
        if self.base is None:
            return index.to(PTR)
        if self.scale in (2, 4, 8):
            return self.base.element(Type("u", 8 * self.scale), index)
        return self.base.element(Type("u", 8), index if self.scale == 1 else index.to(U64) * self.scale)

    def of_lanes(self, index: Value | None = None) -> Callable[[Value], Value]:
        """Through memory, from which a lane's index comes in one operation and not two."""
        type = self.index.type
        indices = self.index.code.spill("indices", self.index if index is None else index)
        return lambda lane: self.at(indices.element(type, lane).load(type, align=type.size, volatile=True))


def _if_stepping(places: Places, step: int, then: Callable[[list[Value]], R], otherwise: Callable[[], R]) -> R:
    """Many addresses that the compiler cannot follow turn out to be consecutive, or the same, along a block's rows."""
    code, index = places.index.code, places.index

    def do_all_step() -> Value:
        firsts = index.shuffle([lane - lane % _SLICE for lane in range(WARP)])
        return index.eq(firsts + code.vector(index.type, [lane % _SLICE * step for lane in range(WARP)])).reduce("and")

    may = places.are_all_valid & index.lane(3).eq(index.lane(0) + 3 * step)
    does = code.either(may, do_all_step, lambda: may)
    return code.either(does, lambda: then([places.at(index.lane(first)) for first in _SLICES]), otherwise)


def _whole(access: Access) -> tuple[Type, int]:
    """A type in which one lane's bytes move at once."""
    return (U64, access.size // 8) if access.size > 8 else (Type("u", 8 * access.size), 0)


def read_places(site: Site, places: Places, access: Access) -> list[Value]:
    code, type, count, region = site.code, access.type, access.count, access.region

    def load_whole(place: Value) -> Value:
        return place.load(*_whole(access), align=access.size, region=region, volatile=access.is_strong)

    def few_lanes() -> list[Value]:
        values, place_of = code.scratch("values", access.size * WARP), places.of_lanes()
        with code.each_lane(site.mask) as lane:
            values.offset(lane * access.size).store(load_whole(place_of(lane)), align=access.size)
        return deinterleave(values.load(type, WARP * count, align=64), count)

    def many_lanes() -> list[Value]:
        """Without branches. Below AVX-512, plain loads are at least as fast as the gather instruction."""
        if "avx512f" in code.unit.cpu_features and count == 1 and type.size >= 4:
            name = f"llvm.masked.gather.{type.mangled(WARP)}.{PTR.mangled(WARP)}"
            return [code.call(name, type, WARP, places.at(places.index), site.active, code.const(type, 0).splat())]
        harmless = places.index.lane(site.first_lane) if places.base is None else 0
        place_of = places.of_lanes(select(site.active, places.index, harmless))
        whole = code.const(_whole(access)[0], 0).splat()
        for lane in range(WARP):
            whole = whole.with_lane(lane, load_whole(place_of(code.const(U32, lane))))
        return deinterleave(whole.regroup(type, WARP * count), count)

    def scattered() -> list[Value]:
        if access.size > 8:
            return few_lanes()
        return code.either(intrinsic("ctpop", site.mask) > _FEW_LANES, many_lanes, few_lanes)

    def consecutive(starts: list[Value]) -> list[Value]:
        return deinterleave(concatenate([start.load(type, _SLICE * count, region=region) for start in starts]), count)

    def same(starts: list[Value]) -> list[Value]:
        offsets = range(0, access.size, type.size)
        return [concatenate([s.offset(o).load(type, region=region).splat(_SLICE) for s in starts]) for o in offsets]

    def not_consecutive() -> list[Value]:
        return _if_stepping(places, 0, same, scattered)

    if access.is_strong:
        return few_lanes()
    if access.size % places.scale:
        return not_consecutive()
    return _if_stepping(places, access.size // places.scale, consecutive, not_consecutive)


def write_places(site: Site, places: Places, access: Access, values: list[Value]) -> None:
    code, whole, length = site.code, interleave(values), _SLICE * access.count

    def one_by_one() -> None:
        spilled, place_of = code.spill("values", whole), places.of_lanes()
        with code.each_lane(site.mask) as lane:
            value = spilled.offset(lane * access.size).load(*_whole(access), align=access.size)
            place_of(lane).store(value, align=access.size, region=access.region, volatile=access.is_strong)

    def consecutive(starts: list[Value]) -> None:
        for number, start in enumerate(starts):
            part = whole.shuffle(range(number * length, (number + 1) * length))
            if not access.is_global:  # the block is ours alone, so inactive lanes can put back what is there
                bits = code.vector(U32, [1 << number * _SLICE + i // access.count for i in range(length)])
                part = select((bits & site.mask).ne(0), part, start.load(part.type, length, region=access.region))
            start.store(part, region=access.region)

    if access.is_strong or access.size % places.scale:
        one_by_one()
        return
    if access.is_global:
        places = replace(places, are_all_valid=site.mask.eq(ALL_LANES))
    _if_stepping(places, access.size // places.scale, consecutive, one_by_one)
