"""What the probes call: once for each group of accesses, and for each branch that splits a warp."""

from __future__ import annotations

from warpglass.abi.constants import LOCAL_WINDOW, SHARED_WINDOW
from warpglass.profile.native import layout
from warpglass.profile.native.layout import (
    ATOMIC,
    CONSTANT,
    GENERIC,
    GLOBAL,
    LOAD,
    LOCAL,
    SHARED,
    STORE,
    TRACE_NEW_BURST,
    TRACE_NEW_REQUEST,
    WARP,
)
from warpglass.profile.native.patterns import learn
from warpglass.profile.native.pointers import atomic_or, compiled, count_bits, lowest_bit, words
from warpglass.profile.native.records import (
    ADDRESSES,
    COUNTS_BYTES,
    GROUP_BYTES,
    ORDERED,
    PATHS,
    PATTERN_BYTES,
    RUNS,
    SAMPLE_BYTES,
    SCRATCH,
    SITE_BYTES,
    SPLIT_BYTES,
    block_at,
    counts_at,
    group_at,
    pattern_at,
    recording_at,
    sample_at,
    site_at,
    split_at,
)

STALL_CYCLES_PER_EPOCH = 4096
FEW_WAVES = 4


@compiled
def touched_sectors(word_mask: int) -> int:
    """From a bit for each of a line's 32 words, a bit for each of its sectors that has any."""
    sectors = 0
    for sector in range(4):
        sectors |= (((word_mask >> (8 * sector)) & 0xFF) != 0) << sector
    return sectors


@compiled
def whole_sectors(word_mask: int) -> int:
    return touched_sectors(~word_mask) ^ 0xF


@compiled
def _keep_if_costliest(
    memory: int, warp: int, site: int, cost: int, ideal: int, mask: int, addresses: int, shift: int
) -> None:
    """Among equals the first warp of the first block wins, so the choice does not depend on scheduling."""
    block = block_at(memory)
    sample_address = block.slab + recording_at(block.recording).samples_at + site * SAMPLE_BYTES
    sample = sample_at(sample_address)
    rank = ((cost + 1) << layout.RANK_COST_SHIFT) - 1 - (block.index * WARP + warp)
    if rank > sample.rank:
        sample.rank, sample.mask, sample.ideal = rank, mask, ideal
        for lane in range(WARP):
            words(sample_address + ADDRESSES)[lane] = words(addresses)[lane] + shift


@compiled
def _trace(memory: int, warp: int, site: int, line: int, sectors: int, flags: int) -> None:
    block = block_at(memory)
    recording = recording_at(block.recording)
    number = block.trace_slot * recording.warps_per_block + warp
    length = words(recording.trace_lengths)[number]
    if length < layout.TRACE_CAPACITY:
        where = (line & layout.TRACE_LINE_MASK) | (sectors << layout.TRACE_SECTOR_SHIFT)
        words(recording.traces)[number * layout.TRACE_CAPACITY + length] = (
            where | flags | site << layout.TRACE_SITE_SHIFT
        )
        words(recording.trace_lengths)[number] = length + 1


@compiled
def _epoch_bit(memory: int, warp: int) -> int:
    """Roughly when this is, within the launch: by the block's wave or, in a short grid, by the warp's progress."""
    block = block_at(memory)
    epoch: int = block.epoch
    if recording_at(block.recording).waves < FEW_WAVES:
        stalls = words(memory + PATHS)[4 * warp + layout.PATH_STALLS]
        epoch = (epoch + stalls // STALL_CYCLES_PER_EPOCH) % layout.EPOCHS
    return 1 << (layout.EPOCH_SHIFT + epoch)


@compiled
def _mark(state: int, line: int, bits: int) -> None:
    recording = recording_at(state)
    line &= layout.FOOTPRINT_LINES - 1
    entry = recording.footprint + 8 * line
    if words(entry)[0] & bits != bits:
        atomic_or(entry, bits)
        page = words(recording.footprint_pages + 8 * (line // layout.PAGE_LINES // 64))
        bit = 1 << (line // layout.PAGE_LINES % 64)
        if not page[0] & bit:
            atomic_or(recording.footprint_pages + 8 * (line // layout.PAGE_LINES // 64), bit)


@compiled
def _split_into_lines(pattern_address: int, base: int) -> int:
    """Leaves pairs of a line and its words in the pattern's scratch, and returns how many."""
    runs, lines = words(pattern_address + RUNS), words(pattern_address + SCRATCH)
    count = 0
    for run in range(pattern_at(pattern_address).run_count):
        word, end = (base + runs[2 * run]) >> 2, (base + runs[2 * run + 1] + 3) >> 2
        while word < end:
            line = word >> 5
            stop = min(end, (line + 1) << 5)
            if count == 0 or lines[2 * count - 2] != line:
                lines[2 * count], lines[2 * count + 1] = line, 0
                count += 1
            lines[2 * count - 1] |= ((1 << (stop - word)) - 1) << (word & 31)
            word = stop
    return count


@compiled
def _half_warp_sectors(addresses: int, shift: int, mask: int, width: int) -> int:
    """The first GPUs coalesce a half warp only if lane k takes word k of an aligned segment."""
    sectors = 0
    for first in range(0, WARP, 16):
        lanes = mask & (0xFFFF << first)
        if lanes:
            start = words(addresses)[lowest_bit(lanes)] - lowest_bit(lanes) * width
            in_order = width >= 4 and (start + shift) % (16 * width) == 0
            for lane in range(first, first + 16):
                in_order &= not (lanes >> lane) & 1 or words(addresses)[lane] == start + lane * width
            sectors += width // 2 if in_order else count_bits(lanes)
    return sectors


@compiled
def _count_passes(memory: int, group_address: int, pattern_address: int, base: int, counts_address: int) -> None:
    """L2 updates a sector's different words together, and the lanes that share a word one after another."""
    block, pattern, counts = block_at(memory), pattern_at(pattern_address), counts_at(counts_address)
    ordered, by_sector = words(pattern_address + ORDERED), words(block.slab + recording_at(block.recording).atomics_at)
    combines = group_at(group_address).combines
    alike = passes = 0
    for index in range(pattern.lanes):
        address = base + ordered[index]
        if index == 0 or address >> 5 != (base + ordered[index - 1]) >> 5:
            passes = 0
        alike = alike + 1 if index and ordered[index] == ordered[index - 1] and not combines else 1
        if alike > passes:
            passes = alike
            counts.passes += 1
            by_sector[(address >> 5) & (layout.ATOMIC_SECTORS - 1)] += 1
    counts.conflicts += 0 if combines else pattern.lanes - pattern.distinct


@compiled
def _through_l1(memory: int, warp: int, group_address: int, pattern_address: int, addresses: int, mask: int) -> None:
    block, group, pattern = block_at(memory), group_at(group_address), pattern_at(pattern_address)
    recording, lines = recording_at(block.recording), words(pattern_address + SCRATCH)
    epoch = _epoch_bit(memory, warp)
    flags, runs = TRACE_NEW_BURST, words(pattern_address + RUNS)
    fetches_lines = recording.coalescing == layout.BY_LINES and group.operation == LOAD
    # An unrolled loop's loads often have the very sectors of the one before.
    may_repeat = group.operation == LOAD and pattern.run_count == 1 and block.trace_slot < 0
    last_start = last_end = line_count = cost = partial = -1
    for site in range(group.first_site, group.first_site + group.site_count):
        offset = site_at(recording.sites + site * SITE_BYTES).offset
        base = words(addresses)[lowest_bit(mask)] + offset
        start, end = (base + runs[0]) >> 5, (base + runs[1] - 1) >> 5
        if not (may_repeat and start == last_start and end == last_end):
            line_count = _split_into_lines(pattern_address, base)
            cost = partial = 0
            flags |= TRACE_NEW_REQUEST
            for index in range(line_count):
                line, word_mask = lines[2 * index], lines[2 * index + 1]
                sectors = 0xF if fetches_lines else touched_sectors(word_mask)
                cost += count_bits(sectors)
                bits = sectors << layout.READ_SHIFT if group.operation != STORE else 0
                if group.operation != LOAD:
                    bits |= word_mask
                    partial += count_bits(sectors & ~whole_sectors(word_mask))
                if group.space != LOCAL:
                    _mark(block.recording, line, bits | epoch)
                if block.trace_slot >= 0:
                    _trace(memory, warp, site, line, sectors, flags)
                    flags = 0
        last_start, last_end = start, end
        if recording.coalescing == layout.BY_HALF_WARPS and group.space == GLOBAL:
            cost = _half_warp_sectors(addresses, offset, mask, group.width)
        counts_address = block.slab + recording.sites_at + site * COUNTS_BYTES
        counts, ideal = counts_at(counts_address), min(cost, (pattern.distinct * group.width + 31) >> 5)
        counts.requests += 1
        counts.lanes += pattern.lanes
        counts.cost += cost
        counts.ideal += ideal
        counts.lines += line_count
        counts.wavefronts += pattern.wavefronts
        counts.partial_sectors += partial
        if group.operation == ATOMIC:
            _count_passes(memory, group_address, pattern_address, base, counts_address)
        _keep_if_costliest(memory, warp, site, cost, ideal, mask, addresses, offset)


@compiled
def _on_chip(memory: int, warp: int, group_address: int, pattern_address: int, addresses: int, mask: int) -> None:
    """Shared or constant memory. An offset changes nothing here, so the group's first site counts for all."""
    block, group, pattern = block_at(memory), group_at(group_address), pattern_at(pattern_address)
    recording = recording_at(block.recording)
    counts = counts_at(block.slab + recording.sites_at + group.first_site * COUNTS_BYTES)
    cost, ideal = (pattern.distinct, 1) if group.space == CONSTANT else (pattern.wavefronts, pattern.ideal)
    counts.requests += 1
    counts.lanes += pattern.lanes
    counts.cost += cost
    counts.ideal += ideal
    if group.operation == ATOMIC:
        counts.passes += 1 if group.combines else pattern.most_alike
        counts.conflicts += 0 if group.combines else pattern.lanes - pattern.distinct
    offset = site_at(recording.sites + group.first_site * SITE_BYTES).offset
    _keep_if_costliest(memory, warp, group.first_site, cost, ideal, mask, addresses, offset)
    if group.space == CONSTANT and block.trace_slot >= 0:
        base = words(addresses)[lowest_bit(mask)] + offset
        flags = TRACE_NEW_BURST | TRACE_NEW_REQUEST
        for index in range(_split_into_lines(pattern_address, base)):
            lines = words(pattern_address + SCRATCH)
            _trace(memory, warp, group.first_site, lines[2 * index], touched_sectors(lines[2 * index + 1]), flags)
            flags = 0


@compiled
def _interleave(memory: int, warp: int, width: int, addresses: int, mask: int) -> None:
    """Local memory keeps the same word of a warp's 32 threads side by side, and each warp apart from the others."""
    address, unit = words(addresses), max(width, 4)
    start = (1 << 38) + ((block_at(memory).trace_slot * WARP + warp) << 24)
    for lane in range(WARP):
        if (mask >> lane) & 1:
            offset = address[lane] & 0x7FFFF
            address[lane] = start + (offset & -unit) * WARP + lane * unit + (offset & (unit - 1))


@compiled
def _observe_group(memory: int, warp: int, number: int, mask: int, addresses: int) -> None:
    block = block_at(memory)
    recording = recording_at(block.recording)
    group_address = recording.groups + number * GROUP_BYTES
    pattern_address = block.slab + recording.patterns_at + number * PATTERN_BYTES
    group = group_at(group_address)
    if group.space == LOCAL:
        _interleave(memory, warp, group.width, addresses, mask)
    learn(block.recording, group_address, pattern_address, addresses, mask)
    if group.space == SHARED or group.space == CONSTANT:
        _on_chip(memory, warp, group_address, pattern_address, addresses, mask)
    else:
        _through_l1(memory, warp, group_address, pattern_address, addresses, mask)


@compiled
def observe_access(memory: int, warp: int, number: int, mask: int, addresses: int) -> None:
    group = group_at(recording_at(block_at(memory).recording).groups + number * GROUP_BYTES)
    mask &= group.lanes
    if group.space != GENERIC:
        if mask:
            _observe_group(memory, warp, number, mask, addresses)
        return
    shared = local = 0
    for lane in range(WARP):
        window = words(addresses)[lane] >> 32
        shared |= (window == SHARED_WINDOW >> 32) << lane
        local |= (window == LOCAL_WINDOW >> 32) << lane
    for space in range(3):
        lanes = mask & (shared if space == SHARED else local if space == LOCAL else ~(shared | local))
        if lanes:
            _observe_group(memory, warp, number + 1 + space, lanes, addresses)


@compiled
def observe_split(memory: int, number: int, active: int, taken: int) -> None:
    block = block_at(memory)
    recording = recording_at(block.recording)
    words(block.slab + recording.branches_at)[number] += 1
    split = split_at(block.slab + recording.splits_at + number * SPLIT_BYTES)
    evenness = min(count_bits(taken), count_bits(active & ~taken)) << 32 | taken
    if evenness > split.evenness or (evenness == split.evenness and active > split.active):
        split.evenness, split.active, split.taken = evenness, active, taken
