"""Deciding whether a launch may put off the atomic additions that `codegen/analysis/sums.py` has marked."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from warpglass.machine.address_space import address_space

if TYPE_CHECKING:
    from warpglass.machine.module import LoadedModule

FEWEST_THREADS = 4096  # with fewer, emptying the tables would cost more than they save
_LARGEST_COUNT = 1 << 40  # a parameter below this is a size or an index, and no pointer


def are_apart(roots: Sequence[Sequence[int | str]], params: bytes, module: LoadedModule) -> bool:
    """Whether the counters' pointers and the kernel's others point into different allocations."""
    groups = []
    for group in roots:
        values = (
            module.symbol(root)[0] if isinstance(root, str) else int.from_bytes(params[root : root + 8], "little")
            for root in group
        )
        allocations = [address_space().find(value) for value in values if value >= _LARGEST_COUNT]
        if None in allocations:
            return False
        groups.append({allocation.host_address for allocation in allocations if allocation})
    counters, others = groups
    return counters.isdisjoint(others)
