"""A device's L2, which lasts from one launch or copy to the next, and the DRAM traffic that follows from it."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from warpglass.devices import DeviceSpec
from warpglass.profile.native import layout, library
from warpglass.profile.recorder import Measurement, Recorder, address, untouched


@dataclass(frozen=True)
class Array:
    """An allocation that a launch touched."""

    sites: tuple[int, ...]  # those whose sample request lay in it
    fetched_sectors: float
    is_on_host: bool


@dataclass(frozen=True)
class Traffic:
    arrays: tuple[Array, ...]
    fetched_sectors: float
    written_back_sectors: int


@dataclass(frozen=True)
class Extent:
    address: int
    size: int
    is_on_host: bool


class L2Cache:
    def __init__(self, spec: DeviceSpec) -> None:
        timing, ticks = spec.timing, spec.l2_bytes / layout.SECTOR_BYTES * layout.L2_TICKS
        self._table, self._ring = untouched(8 * layout.L2_TABLE_LINES), untouched(8 * layout.L2_RING_BUCKETS)
        self._state = np.zeros(1, layout.L2)
        self._state[0] = (
            address(self._table),
            address(self._ring),
            0,
            timing.l2_keeps * ticks,
            max(timing.l2_loses, timing.l2_keeps) * ticks,
            timing.l2_read_weight * layout.L2_TICKS,
            timing.dram_fetch_bytes // layout.SECTOR_BYTES,
            0,
        )
        self._address = address(self._state)

    def copy(self, start: int, size: int, *, writes: bool) -> None:
        library.function("pass_copy")(self._address, start, size, writes)

    def launch(self, recorder: Recorder, measured: Measurement, extents: dict[Extent, list[int]]) -> Traffic:
        """`extents` gives the sites that touch each allocation."""
        count = len(measured.lines)
        if not count:
            return Traffic((), 0, 0)
        self._state["written_back"] = 0
        fetched, ranges = np.empty((2, count + 1), np.int64)
        footprint = (address(measured.lines), address(measured.entries), count)
        waves = math.ceil(recorder.shape.waves)
        library.function("pass_launch")(self._address, *footprint, waves, address(fetched), address(ranges))
        arrays = []
        for extent, sites in extents.items():
            first = extent.address // layout.LINE_BYTES % layout.FOOTPRINT_LINES
            start, end = measured.lines.searchsorted((first, first + math.ceil(extent.size / layout.LINE_BYTES)))
            arrays.append(Array(tuple(sites), int(fetched[start:end].sum()) / layout.SHARE, extent.is_on_host))
        total = int(fetched[:count].sum()) / layout.SHARE
        return Traffic(tuple(arrays), total, int(self._state["written_back"][0]))
