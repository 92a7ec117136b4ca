"""L2 and DRAM, from the set of lines that each launch or copy touches.

Whether a line is still in L2 depends on its age: how much has been put in since it was last used. The chance falls
from certain at `keeps` to nothing at `loses`, as measured. Counting chances keeps the result deterministic.
"""

from __future__ import annotations

from warpglass.profile.native import layout
from warpglass.profile.native.layout import EPOCH_SHIFT, L2_BUCKET_SECTORS, L2_RING_BUCKETS, PAGE_LINES, SHARE
from warpglass.profile.native.observe import FEW_WAVES, touched_sectors, whole_sectors
from warpglass.profile.native.pointers import compiled, count_bits, lowest_bit, words
from warpglass.profile.native.records import l2_at, recording_at

PAGE_WORDS = layout.FOOTPRINT_LINES // PAGE_LINES // 64
TICKS = layout.L2_TICKS
BUCKET_TICKS = L2_BUCKET_SECTORS * TICKS
# An entry of the table: the valid sectors, the dirty ones, the rest of the line's number, and the clock.
DIRTY_SHIFT, TAG_SHIFT, STAMP_SHIFT = 4, 8, 13
ROUNDS = 32


@compiled
def footprint_bound(state: int) -> int:
    """At least as many lines as the launch touched."""
    pages = 0
    for word in range(PAGE_WORDS):
        pages += count_bits(words(recording_at(state).footprint_pages)[word])
    return pages * PAGE_LINES


@compiled
def take_footprint(state: int, lines: int, entries: int) -> int:
    """Move the touched lines, in order, into two arrays. Returns how many there are."""
    recording = recording_at(state)
    table, pages, count = words(recording.footprint), words(recording.footprint_pages), 0
    for word in range(PAGE_WORDS):
        while pages[word]:
            first = (64 * word + lowest_bit(pages[word])) * PAGE_LINES
            pages[word] &= pages[word] - 1
            for line in range(first, first + PAGE_LINES):
                if table[line]:
                    words(lines)[count], words(entries)[count] = line, table[line]
                    table[line] = 0
                    count += 1
    return count


@compiled
def _chance_kept(cache: int, age: int) -> int:
    l2 = l2_at(cache)
    if age >= l2.loses:
        return 0
    return SHARE if age <= l2.keeps else int(SHARE * (l2.loses - age) // (l2.loses - l2.keeps))


@compiled
def _advance(cache: int, ticks: int) -> None:
    """What was dirty when it grew too old is written back."""
    l2 = l2_at(cache)
    ring, lifetime = words(l2.dirty_ring), (l2.keeps + l2.loses) // 2 // BUCKET_TICKS + 1
    for bucket in range(l2.clock // BUCKET_TICKS, (l2.clock + ticks) // BUCKET_TICKS):
        oldest = (bucket + 1 - lifetime) & (L2_RING_BUCKETS - 1)
        l2.written_back += ring[oldest]
        ring[oldest] = 0
    l2.clock += ticks


@compiled
def _use(cache: int, line: int, needed: int, written: int, weight: int) -> int:
    """Touch a line's sectors. Returns those fetched from DRAM, in shares."""
    l2 = l2_at(cache)
    slot, ring = words(l2.table + 8 * (line & (layout.L2_TABLE_LINES - 1))), words(l2.dirty_ring)
    tag, stamp = line // layout.L2_TABLE_LINES, slot[0] >> STAMP_SHIFT
    kept = _chance_kept(cache, l2.clock - stamp) if (slot[0] >> TAG_SHIFT) & 0x1F == tag else 0
    valid, dirty = (slot[0] & 0xF, (slot[0] >> DIRTY_SHIFT) & 0xF) if kept else (0, 0)
    bucket = (stamp // BUCKET_TICKS) & (L2_RING_BUCKETS - 1)
    if ring[bucket] >= count_bits(dirty):
        ring[bucket] -= count_bits(dirty)
    else:
        dirty = 0
    if l2.fetch_sectors == 2:
        needed |= ((needed & 0b0101) << 1 | (needed & 0b1010) >> 1) & ~written
    touched = needed | written
    fetched = SHARE * count_bits(needed) - kept * count_bits(needed & valid)
    added = SHARE * count_bits(touched) - kept * count_bits(touched & valid)
    dirty |= written
    ring[(l2.clock // BUCKET_TICKS) & (L2_RING_BUCKETS - 1)] += count_bits(dirty)
    slot[0] = l2.clock << STAMP_SHIFT | tag << TAG_SHIFT | dirty << DIRTY_SHIFT | valid | touched
    _advance(cache, added * weight // SHARE)
    return int(fetched)


@compiled
def pass_copy(cache: int, address: int, size: int, writes: int) -> None:
    """A copy engine reads or writes a range. Only the end of a long one can leave a trace."""
    end = (address + size + 127) >> 7
    first = max(address >> 7, end - 2 * l2_at(cache).loses // (4 * TICKS))
    for line in range(first, end):
        _use(cache, line & (layout.FOOTPRINT_LINES - 1), 0 if writes else 0xF, 0xF if writes else 0, TICKS)


@compiled
def _fetches_again(cache: int, epochs: int, epoch_ticks: int, gap_ticks: int) -> int:
    """How often, in shares, a line that the launch comes back to has gone in the meantime."""
    again = 0
    while epochs & (epochs - 1):
        previous = lowest_bit(epochs)
        epochs &= epochs - 1
        gap = lowest_bit(epochs) - previous
        again += SHARE - _chance_kept(cache, max(gap * epoch_ticks, gap_ticks if gap > 1 else 0))
    return again


@compiled
def pass_launch(cache: int, lines: int, entries: int, count: int, waves: int, fetched: int, ranges: int) -> None:
    """Fill `fetched` with the sectors that each line takes from DRAM, in shares. `ranges` is scratch for count + 1."""
    l2, line_of, entry_of, starts = l2_at(cache), words(lines), words(entries), words(ranges)
    range_count = visits = sectors = all_epochs = 0
    for index in range(count):
        if index == 0 or line_of[index] - line_of[index - 1] > PAGE_LINES:
            starts[range_count] = index
            range_count += 1
        entry = entry_of[index]
        size = count_bits(touched_sectors(entry) | (entry >> layout.READ_SHIFT) & 0xF)
        sectors += size
        visits += size * count_bits(entry >> EPOCH_SHIFT)
        all_epochs |= entry >> EPOCH_SHIFT
    starts[range_count] = count
    overflows = sectors * l2.read_weight > l2.keeps
    epoch_ticks = visits * l2.read_weight // max(count_bits(all_epochs), 1)
    gap_ticks = sectors * l2.read_weight if waves < FEW_WAVES else 0
    # A kernel goes through its arrays side by side, not one after another.
    for step in range(ROUNDS):
        for number in range(range_count):
            first, length = starts[number], starts[number + 1] - starts[number]
            for index in range(first + length * step // ROUNDS, first + length * (step + 1) // ROUNDS):
                entry = entry_of[index]
                read, written = (entry >> layout.READ_SHIFT) & 0xF, touched_sectors(entry)
                # A sector that is only partly written must be completed from DRAM.
                needed = read | (written & ~whole_sectors(entry))
                shares = _use(cache, line_of[index], needed, written, l2.read_weight if read else TICKS)
                if overflows:
                    shares += count_bits(needed) * _fetches_again(cache, entry >> EPOCH_SHIFT, epoch_ticks, gap_ticks)
                words(fetched)[index] = shares
