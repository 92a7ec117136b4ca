"""L2 and DRAM, from the set of lines that each launch or copy touches.

Whether a line is still in L2 depends on its age: the room taken by lines that were used after it. The chance
falls from certain at `keeps` to nothing at `loses`. Counting chances keeps the result deterministic.
What the host uploads only takes room that is free, and is the first to go.
"""

from __future__ import annotations

from warpglass.profile.native import layout
from warpglass.profile.native.layout import EPOCH_SHIFT, L2_BUCKETS, PAGE_LINES, SHARE, UPLOADED
from warpglass.profile.native.observe import FEW_WAVES, touched_sectors, whole_sectors
from warpglass.profile.native.pointers import compiled, count_bits, lowest_bit, words
from warpglass.profile.native.records import BUCKET_BYTES, bucket_at, l2_at, recording_at

PAGE_WORDS = layout.FOOTPRINT_LINES // PAGE_LINES // 64
TICKS = layout.L2_TICKS
BUCKETS_IN_CACHE = 256
# An entry of the table: the valid sectors, the rest of the line's number, its weight and bucket.
TAG_SHIFT, WEIGHT_SHIFT, BUCKET_SHIFT = 4, 9, 17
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
def _bucket(cache: int, number: int) -> int:
    return int(l2_at(cache).buckets + (number & (L2_BUCKETS - 1)) * BUCKET_BYTES)


@compiled
def _open_bucket(cache: int) -> None:
    """Bring every bucket's age up to date."""
    l2, age, uploaded = l2_at(cache), 0, 0
    l2.newest += 1
    l2.oldest = max(l2.oldest, l2.newest - L2_BUCKETS + 1)
    newest = bucket_at(_bucket(cache, l2.newest))
    newest.size = newest.uploaded = 0
    for number in range(l2.newest, l2.oldest - 1, -1):
        bucket = bucket_at(_bucket(cache, number))
        bucket.age, bucket.upload_age = age, uploaded
        if age >= l2.loses:
            l2.oldest = max(l2.oldest, number + 1)
        age += bucket.size
        uploaded += bucket.uploaded
    l2.held = age


@compiled
def _use(cache: int, line: int, needed: int, written: int, weight: int) -> int:
    """Touch a line's sectors, which makes it the youngest. Returns those fetched from DRAM, in shares."""
    l2 = l2_at(cache)
    slot = words(l2.table + 8 * (line & (layout.L2_TABLE_LINES - 1)))
    tag, number = line // layout.L2_TABLE_LINES, slot[0] >> BUCKET_SHIFT
    kept = valid = 0
    if slot[0] and (slot[0] >> TAG_SHIFT) & 0x1F == tag and number >= l2.oldest:
        old, old_weight, valid = bucket_at(_bucket(cache, number)), (slot[0] >> WEIGHT_SHIFT) & 0xFF, slot[0] & 0xF
        if old_weight == UPLOADED:
            kept = _chance_kept(cache, l2.held + old.upload_age)
            old.uploaded -= count_bits(valid) * TICKS
        elif weight == UPLOADED:
            return 0  # it is changed where it lies
        else:
            kept = _chance_kept(cache, old.age)
            old.size -= count_bits(valid) * old_weight
    if l2.fetch_sectors == 2:
        needed |= ((needed & 0b0101) << 1 | (needed & 0b1010) >> 1) & ~written
    fetched = SHARE * count_bits(needed) - kept * count_bits(needed & valid)
    valid |= needed | written
    slot[0] = l2.newest << BUCKET_SHIFT | weight << WEIGHT_SHIFT | tag << TAG_SHIFT | valid
    newest = bucket_at(_bucket(cache, l2.newest))
    newest.size += count_bits(valid) * weight
    newest.uploaded += count_bits(valid) * TICKS if weight == UPLOADED else 0
    if (newest.size + newest.uploaded) * BUCKETS_IN_CACHE > l2.loses:
        _open_bucket(cache)
    return int(fetched)


@compiled
def pass_copy(cache: int, address: int, size: int, writes: int, weight: int) -> None:
    """A copy or fill reads or writes a range. Only the end of a long one can leave a trace."""
    end = (address + size + 127) >> 7
    first = max(address >> 7, end - 2 * l2_at(cache).loses // (4 * TICKS))
    for line in range(first, end):
        _use(cache, line & (layout.FOOTPRINT_LINES - 1), 0 if writes else 0xF, 0xF if writes else 0, weight)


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
def pass_launch(
    cache: int, lines: int, entries: int, count: int, waves: int, fetched: int, ranges: int, range_count: int
) -> None:
    """Fill `fetched` with the sectors that each line takes from DRAM, in shares. `ranges` bounds the arrays."""
    l2, line_of, entry_of, starts = l2_at(cache), words(lines), words(entries), words(ranges)
    visits = sectors = all_epochs = 0
    for index in range(count):
        entry = entry_of[index]
        size = count_bits(touched_sectors(entry) | (entry >> layout.READ_SHIFT) & 0xF)
        sectors += size
        visits += size * count_bits(entry >> EPOCH_SHIFT)
        all_epochs |= entry >> EPOCH_SHIFT
    overflows = sectors * l2.weight > l2.keeps
    epoch_ticks = visits * l2.weight // max(count_bits(all_epochs), 1)
    gap_ticks = sectors * l2.weight if waves < FEW_WAVES else 0
    # A kernel goes through its arrays side by side, not one after another.
    for step in range(ROUNDS):
        for number in range(range_count):
            first, length = starts[number], starts[number + 1] - starts[number]
            for index in range(first + length * step // ROUNDS, first + length * (step + 1) // ROUNDS):
                entry = entry_of[index]
                read, written = (entry >> layout.READ_SHIFT) & 0xF, touched_sectors(entry)
                # A sector that is only partly written must be completed from DRAM.
                needed = read | (written & ~whole_sectors(entry))
                shares = _use(cache, line_of[index], needed, written, l2.weight)
                again = _fetches_again(cache, entry >> EPOCH_SHIFT, epoch_ticks, gap_ticks) if overflows else 0
                words(fetched)[index] = shares + count_bits(needed) * again
                l2.written += count_bits(written) * (SHARE + again)
