"""Finding the object that a pointer came from."""

from __future__ import annotations

from warpglass.abi.constants import LOCAL_WINDOW, PARAM_WINDOW, SHARED_START, SHARED_WINDOW
from warpglass.check.native import records as r
from warpglass.check.native.language import native
from warpglass.check.native.records import Block, Chunk, Region, State, Target

_CHUNK_BYTES = Chunk.BYTES
_WINDOW_BYTES = 1 << 32
_LARGEST_DETOUR = 1 << 31  # an address this close to the arena is an index gone wrong, and not a host pointer


@native
def region_at(state: State, address: int) -> Region:
    """It may be freed, and the address may be in the padding after it."""
    offset = (address | state.twin_bit) - state.arena_start
    if 0 <= offset < state.arena_size:
        return Region(state.pages[offset >> r.PAGE_SHIFT])
    for index in range(state.host_range_count):
        region = Region(state.host_ranges[index])
        if region and region.start <= address < region.start + region.size:
            return region
    return Region(0)


@native
def chunk_at(heap: Region, address: int) -> Chunk:
    first = heap.chunks[min(address - heap.start, heap.size - 1) >> r.HEAP_SHIFT].first
    return first if first and first.first == first else Chunk(0)


@native
def start_of_chunk(heap: Region, chunk: Chunk) -> int:
    return heap.start + ((chunk - heap.chunks) // _CHUNK_BYTES << r.HEAP_SHIFT)


@native
def aim(target: Target, kind: int, number: int, start: int, size: int, region: Region) -> None:
    subject = target.subject
    subject.kind, subject.number, subject.start, subject.size = kind, number, start, size
    target.region, target.problem, target.alias = region, 0, 0


@native
def aim_at_chunk(target: Target, heap: Region, chunk: Chunk) -> None:
    aim(target, r.HEAP_CHUNK, chunk.program, start_of_chunk(heap, chunk), chunk.size, heap)
    target.subject.site, target.subject.freed_by, target.subject.freed_in = chunk.site, chunk.freed_by, chunk.freed_in
    if chunk.freed_by:
        target.problem = r.USE_AFTER_FREE


@native
def aim_at_region(block: Block, region: Region, address: int) -> None:
    target, alias = block.target, region.start & block.state.twin_bit
    if region.start < block.state.arena_start or region.start >= block.state.arena_start + block.state.arena_size:
        alias = 0
    aim(target, r.ALLOCATION, region.description, region.start, region.size, region)
    if 0 < region.freed_at <= block.operation.number:
        target.problem, target.subject.freed_by = r.USE_AFTER_FREE, region.freed_by
    elif region.chunks and chunk_at(region, address | alias):
        aim_at_chunk(target, region, chunk_at(region, address | alias))
    target.alias = alias


@native
def aim_by_address(block: Block, address: int) -> None:
    state, target = block.state, block.target
    window = address & -_WINDOW_BYTES
    if window == SHARED_WINDOW:
        size = block.operation.shared_end - SHARED_START
        aim(target, r.SHARED_MEMORY, 0, SHARED_WINDOW + SHARED_START, size, block.shared)
    elif window == LOCAL_WINDOW:
        aim(target, r.LOCAL_MEMORY, 0, LOCAL_WINDOW, block.local_bytes, Region(0))
    elif window == PARAM_WINDOW:
        aim(target, r.NOTHING, 0, PARAM_WINDOW, _WINDOW_BYTES, Region(0))
    elif region_at(state, address):
        aim_at_region(block, region_at(state, address), address)
    else:
        aim(target, r.NOTHING, 0, 0, 0, Region(0))
        is_near = -_LARGEST_DETOUR <= (address | state.twin_bit) - state.arena_start < state.arena_size
        target.problem = r.OUT_OF_BOUNDS if is_near else r.INVALID_POINTER


@native
def find_target(block: Block, origin: int, address: int) -> None:
    """Fills in `block.target`. An origin that is itself outside every object says nothing."""
    operation, target = block.operation, block.target
    index = (origin - r.VARIABLE) >> 32
    if 0 <= index < operation.variable_count:
        window, size = operation.variables[2 * index], operation.variables[2 * index + 1]
        region = block.shared if window == SHARED_WINDOW else Region(0)
        start = window + (origin & (_WINDOW_BYTES - 1))
        aim(target, r.DECLARED, index, start, size if size else operation.dynamic_shared_bytes, region)
        return
    region = region_at(block.state, origin) if origin > 0 else Region(0)
    if region and not region.is_loose:
        aim_at_region(block, region, origin)
        if 0 <= (origin | target.alias) - target.subject.start <= target.subject.size:
            return
    aim_by_address(block, address)
