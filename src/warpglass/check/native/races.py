"""Races: each access is compared, by happens-before, with the earlier ones that its cells remember.

A cell is a word, or a byte in a small region that is used by the byte. It remembers two accesses of each class. Where
more are unordered, it keeps the two whose threads are furthest apart, since whatever follows both follows the rest.
"""

from __future__ import annotations

from warpglass.check.native import records as r
from warpglass.check.native.basics import cast_actor, draft, name_subject, report, run_at, zeroed
from warpglass.check.native.knowledge import knows
from warpglass.check.native.language import WORD, Words, free, highest_lane, lowest_lane, native
from warpglass.check.native.records import Block, Deferred, Operation, Region

LARGEST_BY_BYTE = 256 << 10
_DEFERRED_BYTES = Deferred.BYTES


@native
def tick_of(slot: int) -> int:
    return slot >> r.TICK_SHIFT


@native
def thread_of(slot: int) -> int:
    return (slot >> r.THREAD_SHIFT) & r.THREAD_MASK


@native
def site_of(slot: int) -> int:
    return (slot >> r.SITE_SHIFT) & r.SITE_MASK


@native
def class_of(manner: int) -> int:
    return (r.STRONG_READ if manner & r.STRONG else r.PLAIN_READ) + (r.PLAIN_WRITE if manner & r.WRITES else 0)


@native
def plane_of(block: Block, region: Region, plane: int) -> Words:
    """Null if there is no memory for it."""
    if region.planes[plane] == 0:
        region.planes[plane] = zeroed(block.state, WORD * ((region.size >> region.cell_shift) + 1))
    return Words(region.planes[plane])


@native
def forget_accesses(region: Region) -> None:
    for plane in range(r.PLANES):
        free(region.planes[plane])
        region.planes[plane], region.latest[plane] = 0, 0
    region.cell_shift = 2


@native
def split_cells(block: Block, region: Region) -> None:
    region.cell_shift = 0
    for plane in range(r.PLANES):
        words = Words(region.planes[plane])
        region.planes[plane] = 0
        if words and plane_of(block, region, plane):
            cells = Words(region.planes[plane])
            for index in range(region.size):
                slot = words[index >> 2]
                cells[index] = slot | r.WHOLE_CELL if slot >> (index & 3) & 1 else 0
        free(words)


@native
def follows(later: Operation, earlier: Operation) -> bool:
    return earlier.stream < later.clock_length and later.clock[earlier.stream] >= earlier.number


@native
def is_plainly_before(slot: int, thread: int, floor: int, own_from: int, barrier: int, synced: int, now: int) -> bool:
    """The common reasons for an order. It has no branches, so that loops over cells become vector code."""
    tick, other = tick_of(slot), thread_of(slot)
    is_ordered_here = (tick < barrier) | (other == thread) | ((other ^ thread < r.LANES) & (tick < synced))
    return (tick < floor) | ((tick >= own_from) & (tick <= now) & is_ordered_here)


@native
def is_plainly_ordered(block: Block, slot: int, thread: int) -> bool:
    access, synced = block.access, block.warps[thread >> 5].synced_tick
    return is_plainly_before(slot, thread, access.floor, access.own_from, block.barrier_tick, synced, block.tick)


@native
def is_ordered(block: Block, slot: int, thread: int) -> bool:
    """Whether the slot's access happens before what the thread does now."""
    if is_plainly_ordered(block, slot, thread):
        return True
    state, tick, other, owner = block.state, tick_of(slot), thread_of(slot), block.owner
    if not block.access.own_from <= tick <= block.tick:
        run = run_at(state, tick)
        if run.operation != block.operation:
            return follows(block.operation, run.operation)
        owner = run.owner
    if owner == block.owner:
        warp, is_same_warp = block.warps[thread >> 5], other ^ thread < r.LANES
        if tick < block.barrier_tick or other == thread or (is_same_warp and tick < warp.synced_tick):
            return True
        if is_same_warp and warp.lane_ticks and tick < warp.lane_ticks[(thread & 31) * r.LANES + (other & 31)]:
            return True
    if not block.operation.has_ordering:
        return False
    return knows(state, block.known, owner, other, tick) or knows(
        state, block.threads[thread].known, owner, other, tick
    )


@native
def live_slot(block: Block, region: Region, plane: int, cell: int) -> int:
    slot = Words(region.planes[plane])[cell] if region.planes[plane] else 0
    return slot if tick_of(slot) >= block.access.floor else 0


@native
def manner_of(block: Block, slot: int) -> int:
    return run_at(block.state, tick_of(slot)).operation.manners[site_of(slot)]


@native
def is_polled(block: Block, region: Region, cell: int) -> bool:
    for plane in range(r.STRONG_READ, r.STRONG_READ + 2):
        slot = live_slot(block, region, plane, cell)
        if slot and manner_of(block, slot) & r.POLLS:
            return True
    return False


@native
def are_strong_to_each_other(block: Block, region: Region, cell: int, slot: int, thread: int) -> bool:
    mine, theirs = block.access.manner, manner_of(block, slot)
    if region != block.shared:
        return (mine | theirs) & r.BLOCK_SCOPE == 0 or run_at(block.state, tick_of(slot)).owner == block.owner
    relies_on_lockstep = mine & theirs & r.VOLATILE != 0 and thread_of(slot) ^ thread < r.LANES
    return not relies_on_lockstep or (mine | theirs) & r.POLLS != 0 or is_polled(block, region, cell)


@native
def has_observed(block: Block, region: Region, cell: int, thread: int) -> bool:
    """A thread that has read what strong writes left is ordered after them, at that address, with no fence."""
    latest = live_slot(block, region, r.STRONG_WRITE, cell)
    if latest and manner_of(block, latest) & r.OBSERVES and is_ordered(block, latest, thread):
        return True
    read = live_slot(block, region, r.STRONG_READ, cell)
    return read != 0 and (is_ordered(block, read, thread) or is_polled(block, region, cell))


@native
def stores_same_value(block: Block, region: Region, cell: int, slot: int, thread: int) -> bool:
    """The earlier value is in memory by now, unless an earlier lane of this same store has it."""
    access, lane = block.access, thread & 31
    if access.manner & r.HAS_VALUES == 0 or manner_of(block, slot) & r.ATOMIC:
        return False
    size, offsets, values = access.manner & r.SIZE_MASK, access.pattern.offsets, access.rows.values
    start, other = access.offset + offsets[lane], thread_of(slot) & 31
    is_this_store = tick_of(slot) == access.tick and site_of(slot) == access.site
    is_pending = is_this_store and thread_of(slot) ^ thread < r.LANES and offsets[other] == offsets[lane]
    for index in range(size):
        earlier = values[other * size + index] if is_pending and other < lane else region.memory[start + index]
        is_shared_byte = (start + index) >> region.cell_shift == cell and slot >> ((start + index) & 3) & 1 != 0
        if is_shared_byte and earlier != values[lane * size + index]:
            return False
    return True


@native
def is_race(block: Block, region: Region, cell: int, plane: int, thread: int) -> bool:
    slot, manner = Words(region.planes[plane])[cell], block.access.manner
    is_strong, is_write = plane >= r.STRONG_READ, plane & r.PLAIN_WRITE != 0
    if is_strong and manner & r.STRONG and are_strong_to_each_other(block, region, cell, slot, thread):
        return False
    if is_ordered(block, slot, thread):
        return False
    if is_write and manner & r.WRITES and stores_same_value(block, region, cell, slot, thread):
        return False
    return not (is_strong and is_write and manner & r.STRONG == 0 and has_observed(block, region, cell, thread))


@native
def report_race(block: Block, region: Region, cell: int, slot: int, thread: int) -> None:
    problem, run = draft(block, r.RACE, thread, block.access.site), run_at(block.state, tick_of(slot))
    cast_actor(problem.other, run.operation, run.block, thread_of(slot), site_of(slot))
    problem.detail = run.operation != block.operation
    name_subject(problem, block.target.subject, region.start + (cell << region.cell_shift))
    report(block.state, problem)


@native
def rival_planes(block: Block, region: Region) -> int:
    """A bit for each plane that may hold an access which conflicts with this one."""
    manner, rivals = block.access.manner, 0
    ordered_below = max(block.access.floor, block.barrier_tick if region == block.shared else 0)
    for plane in range(r.PLANES):
        conflicts = plane & r.PLAIN_WRITE != 0 or manner & r.WRITES != 0
        if plane >= r.STRONG_READ and manner & r.STRONG and not region.has_weak_strong:
            conflicts = False
        if conflicts and region.planes[plane] and region.latest[plane & -2] >= ordered_below:
            rivals |= 1 << plane
    return rivals


@native
def check_cell(block: Block, region: Region, cell: int, bytes: int, thread: int, rivals: int) -> bool:
    """Whether it raced."""
    while rivals:
        plane = lowest_lane(rivals)
        rivals &= rivals - 1
        slot = Words(region.planes[plane])[cell]
        is_suspect = slot & bytes != 0 and not is_plainly_ordered(block, slot, thread)
        if is_suspect and is_race(block, region, cell, plane, thread):
            report_race(block, region, cell, slot, thread)
            return True
    return False


@native
def distance(a: int, b: int, own_from: int) -> int:
    """Between the threads of two slots: 0 in one warp, 1 in one block, else 2."""
    is_foreign = (tick_of(a) < own_from) | (tick_of(b) < own_from)
    return 2 if is_foreign else 1 if thread_of(a) ^ thread_of(b) >= r.LANES else 0


@native
def is_read_elsewhere(block: Block, slot: int, own_from: int) -> bool:
    """By another block of a launch that has no fences. Whatever follows that read follows all of the launch's."""
    operation = block.operation
    return not operation.has_ordering and max(operation.first_tick, block.state.floor) <= tick_of(slot) < own_from


@native
def remember_cell(block: Block, region: Region, cell: int, plane: int, mine: int) -> None:
    """The first plane keeps the latest write, or the earliest read that nothing has superseded."""
    firsts, thread = Words(region.planes[plane]), thread_of(mine)
    first = firsts[cell]
    if first >> r.SITE_SHIFT == mine >> r.SITE_SHIFT:
        firsts[cell] = first | mine
        return
    is_wider = plane == r.PLAIN_READ and region != block.shared and mine & ~first & r.WHOLE_CELL == 0
    if is_wider and is_read_elsewhere(block, first, block.access.own_from):
        return
    is_covered = first & ~mine & r.WHOLE_CELL == 0 or tick_of(first) < block.access.floor
    if is_covered and (plane == r.PLAIN_WRITE or is_plainly_ordered(block, first, thread)):
        firsts[cell] = mine
        return
    kept, spare = first, mine
    if plane & r.PLAIN_WRITE:
        kept, spare = mine, first
        firsts[cell] = mine
    seconds, own_from = plane_of(block, region, plane + 1), block.access.own_from
    if seconds:
        second = seconds[cell]
        is_nearer = distance(kept, second, own_from) <= distance(kept, spare, own_from)
        if is_nearer or is_plainly_ordered(block, second, thread):
            seconds[cell] = spare


@native
def slot_for(block: Block, thread: int) -> int:
    return block.access.tick << r.TICK_SHIFT | thread << r.THREAD_SHIFT | block.access.site << r.SITE_SHIFT


@native
def visit_range(block: Block, region: Region, start: int, end: int, thread: int, rivals: int, plane: int) -> None:
    """One thread's access. It is remembered unless `plane` is negative."""
    shift, mine = region.cell_shift, slot_for(block, thread)
    for cell in range(start >> shift, ((end - 1) >> shift) + 1):
        bytes = r.WHOLE_CELL
        if shift and (start | end) & 3:
            bytes &= (bytes << max(start - 4 * cell, 0)) & (bytes >> max(4 * cell + 4 - end, 0))
        if rivals and check_cell(block, region, cell, bytes, thread, rivals):
            rivals = 0
        if plane >= 0:
            remember_cell(block, region, cell, plane, mine | bytes)


@native
def count_unordered(block: Block, slots: Words, count: int, lane_shift: int) -> int:
    """Among the consecutive cells of a whole warp's access."""
    access, first = block.access, block.access.warp * r.LANES
    floor, own_from, barrier, now = access.floor, access.own_from, block.barrier_tick, block.tick
    synced, unordered = block.warps[access.warp].synced_tick, 0
    for index in range(count):
        thread = first + (index >> lane_shift)
        unordered += 0 if is_plainly_before(slots[index], thread, floor, own_from, barrier, synced, now) else 1
    return unordered


@native
def count_foreign(slots: Words, count: int, floor: int, own_from: int) -> int:
    foreign = 0
    for index in range(count):
        tick, is_whole = tick_of(slots[index]), slots[index] & r.WHOLE_CELL == r.WHOLE_CELL
        foreign += 1 if (tick >= floor) & (tick < own_from) & is_whole else 0
    return foreign


@native
def visit_contiguous(block: Block, region: Region, rivals: int, plane: int) -> bool:
    """The common case, in vector code: a plain access of a whole warp to consecutive cells. False if it is not so."""
    access = block.access
    lane_shift = lowest_lane(access.manner) - region.cell_shift
    count, skipped = r.LANES << lane_shift, WORD * (access.offset >> region.cell_shift)
    while rivals:
        if count_unordered(block, Words(region.planes[lowest_lane(rivals)] + skipped), count, lane_shift):
            return False
        rivals &= rivals - 1
    slots = Words(region.planes[plane] + skipped)
    if plane == r.PLAIN_READ and count_unordered(block, slots, count, lane_shift):
        since = max(block.operation.first_tick, access.floor)
        return not block.operation.has_ordering and count_foreign(slots, count, since, access.own_from) == count
    first = slot_for(block, access.warp * r.LANES) | r.WHOLE_CELL
    for index in range(count):
        slots[index] = first + (index >> lane_shift << r.THREAD_SHIFT)
    return True


@native
def visit_lanes(block: Block, region: Region, mask: int, rivals: int) -> None:
    access = block.access
    manner, pattern = access.manner, access.pattern
    size, plane = manner & r.SIZE_MASK, class_of(manner)
    is_tidy = mask == r.ALL_LANES and pattern.is_contiguous and manner & (r.STRONG | r.ANY_ALIGNMENT) == 0
    if is_tidy and size >> region.cell_shift and visit_contiguous(block, region, rivals, plane):
        return
    if pattern.low == pattern.high and rivals == 0 and manner & r.WRITES == 0:
        mask = 1 << lowest_lane(mask) | 1 << highest_lane(mask)  # two lanes stand for all
    while mask:
        lane = lowest_lane(mask)
        mask &= mask - 1
        start = access.offset + pattern.offsets[lane]
        visit_range(block, region, start, start + size, access.warp * r.LANES + lane, rivals, plane)


@native
def prepare_plane(block: Block, region: Region, plane: int) -> bool:
    region.latest[plane] = max(region.latest[plane], block.access.tick)
    return plane_of(block, region, plane) != 0


@native
def remember_deferred(block: Block) -> None:
    """The access being checked, if there is one, stays as it is."""
    access, count = block.access, block.deferred_count
    block.deferred_count = 0
    tick, warp, site, manner = access.tick, access.warp, access.site, access.manner
    offset, pattern, floor, own_from = access.offset, access.pattern, access.floor, access.own_from
    access.floor, access.own_from = max(block.owner, block.state.floor), block.owner
    for index in range(count):
        read = block.deferred[index]
        access.tick, access.warp, access.site, access.manner = read.tick, read.warp, read.site, read.size
        access.offset, access.pattern = read.offset, read.pattern
        if prepare_plane(block, block.shared, r.PLAIN_READ):
            visit_lanes(block, block.shared, read.mask, 0)
    access.tick, access.warp, access.site, access.manner = tick, warp, site, manner
    access.offset, access.pattern, access.floor, access.own_from = offset, pattern, floor, own_from


@native
def defer(block: Block, mask: int) -> bool:
    """Most reads of shared memory fall between two barriers with no write, and then nothing needs to know of them."""
    access, region = block.access, block.shared
    is_written = max(region.latest[r.PLAIN_WRITE], region.latest[r.STRONG_WRITE]) >= block.barrier_tick
    if is_written or access.manner & (r.WRITES | r.STRONG | r.ANY_ALIGNMENT) or not access.pattern.is_constant:
        return False
    if not block.deferred:
        block.deferred = Deferred(zeroed(block.state, r.MOST_DEFERRED * _DEFERRED_BYTES))
        return False
    if block.deferred_count == r.MOST_DEFERRED:
        remember_deferred(block)
    read = block.deferred[block.deferred_count]
    read.tick, read.warp, read.site, read.size = access.tick, access.warp, access.site, access.manner & r.SIZE_MASK
    read.mask, read.offset, read.pattern = mask, access.offset, access.pattern
    block.deferred_count += 1
    return True


@native
def check_races(block: Block, region: Region, mask: int) -> None:
    access, manner, is_shared = block.access, block.access.manner, region == block.shared
    if manner & 3 and region.cell_shift and region.size <= LARGEST_BY_BYTE:
        split_cells(block, region)
    if is_shared and defer(block, mask):
        return
    if is_shared and block.deferred_count and manner & r.WRITES:
        remember_deferred(block)
    access.floor = max(block.owner if is_shared else block.operation.horizon, block.state.floor)
    access.own_from = block.owner if is_shared else block.run_start
    if manner & (r.VOLATILE if is_shared else r.BLOCK_SCOPE):
        region.has_weak_strong = True
    plane, rivals = class_of(manner), rival_planes(block, region)
    if not prepare_plane(block, region, plane):
        return
    if manner & r.WRITES and not access.pattern.is_contiguous:
        rivals = rival_planes(block, region)  # its lanes may race with each other
    visit_lanes(block, region, mask, rivals)
