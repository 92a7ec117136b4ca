"""Noticing the host's own accesses: to device memory, to freed memory, and to what a stream has not finished with.

Pages that unfinished work touched are protected. The first access to each is noted and let through, and the detector
then decides from its address whether it was a race.
"""

from __future__ import annotations

import collections
import ctypes
import functools
import mmap
import platform
import signal
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from warpglass.check.detector import Buffers
from warpglass.check.native import host_faults, library
from warpglass.check.native import records as r
from warpglass.check.native.language import Words
from warpglass.machine.arena import arena

if TYPE_CHECKING:
    from warpglass.machine.stream import Stream

_PAGE = mmap.PAGESIZE
_OPEN = mmap.PROT_READ | mmap.PROT_WRITE
_MOST_PENDING = 64
_UNTOUCHED = 1 << 62
# A system call fails on a protected page, and is given large buffers: so their partly used pages stay open.
_LARGEST_WHOLLY_PROTECTED = 64 << 10
_HANDLER_FLAGS = 0x4 | 0x0800_0000 | 0x4000_0000  # SA_SIGINFO, SA_ONSTACK and SA_NODEFER
_FLAGS_WORD = 17  # of a struct sigaction
_CONTEXT_WORDS = {"x86_64": (21, 24), "aarch64": (55, 0)}  # where a ucontext_t has the instruction and the error code

_libc = ctypes.CDLL(None)


@dataclass(frozen=True)
class Touch:
    address: int
    is_write: bool
    is_fatal: bool
    stack: tuple[int, ...]


@dataclass(frozen=True)
class _Pending:
    region: r.Region
    start: int  # of the pages
    end: int
    is_write: bool
    stream: Stream
    number: int


def clear_touched(region: r.Region) -> None:
    for side in (0, 2):
        region.touched[side], region.touched[side + 1] = _UNTOUCHED, 0


def _protect(start: int, end: int, protection: int) -> None:
    _libc.mprotect(ctypes.c_void_p(start), ctypes.c_size_t(end - start), protection)


@functools.cache
def _install() -> tuple[r.Watch, Buffers]:
    """The process has one handler, which stays."""
    buffers, memory = Buffers(), arena()
    watch = buffers.new(r.Watch)
    watch.page_size, watch.twin_start = _PAGE, memory.device_address(memory.start)
    watch.twin_end = watch.twin_start + memory.size
    watch.context_instruction, watch.context_error = _CONTEXT_WORDS.get(platform.machine(), (0, 0))
    watch.ranges, watch.touches = buffers.new(Words, 2 * r.MOST_WATCHES), buffers.new(r.Touch, r.MOST_TOUCHES)
    library.compiled(host_faults.use_watch)(watch)
    _libc.backtrace(ctypes.c_void_p(watch.touches.frames), 1)  # it loads a library at first, which a handler may not
    action = buffers.new(Words, 32)
    action[0], action[_FLAGS_WORD] = library.load()[host_faults.on_host_fault], _HANDLER_FLAGS
    _libc.sigaction(signal.SIGSEGV, ctypes.c_void_p(action), ctypes.c_void_p(watch.old_action))
    return watch, buffers


class HostWatch:
    def __init__(self, *, is_on: bool) -> None:
        self._watch = _install()[0] if is_on else None
        self._pending: collections.deque[_Pending] = collections.deque(maxlen=_MOST_PENDING)
        self._closed: list[_Pending] = []
        self._freed: dict[int, int] = {}  # the slot of each range, by its start
        self._vacant = list(range(r.MOST_WATCHES - 1, _MOST_PENDING - 1, -1))

    def note_work(self, regions: Iterable[r.Region], stream: Stream, number: int, *, is_watched: bool) -> None:
        """What has been touched since the last call was touched by this operation."""
        for region in regions:
            for side in (0, 2):
                start, end = max(region.touched[side], 0), min(region.touched[side + 1], region.size)
                pages = _pages(region, start, end) if start < end and is_watched else range(0)
                if pages:
                    self._pending.append(_Pending(region, pages.start, pages.stop, side == 2, stream, number))
            clear_touched(region)

    def close_pages(self, is_over: Callable[[Stream, int], bool]) -> None:
        """The device is idle, though the host may not know that."""
        if self._watch is None or not (self._pending or self._closed):
            return
        self.open_pages()
        unfinished = [each for each in self._pending if not is_over(each.stream, each.number)]
        self._pending = collections.deque(unfinished, maxlen=_MOST_PENDING)
        self._closed = sorted(unfinished, key=lambda each: each.is_write)
        for slot, each in enumerate(self._closed):
            self._set_range(slot, each.start, each.end)
            _protect(each.start, each.end, 0 if each.is_write else mmap.PROT_READ)

    def open_pages(self) -> None:
        for each in self._closed:
            _protect(each.start, each.end, _OPEN)
        self._closed = []

    def forget(self, region: r.Region) -> None:
        self.open_pages()
        self._pending = collections.deque((e for e in self._pending if e.region != region), maxlen=_MOST_PENDING)
        for slot in range(_MOST_PENDING if self._watch and not arena().holds(region.start) else 0):
            self._set_range(slot, 0, 0)  # the program may protect these pages itself from now on

    def guard_freed(self, start: int, size: int) -> None:
        if self._watch and self._vacant:
            self._freed[start] = self._vacant.pop()
            self._set_range(self._freed[start], start, start + size)
            _protect(start, start + size, 0)

    def release_freed(self, start: int) -> None:
        if self._watch and (slot := self._freed.pop(start, None)) is not None:
            _protect(start, self._watch.ranges[2 * slot + 1], _OPEN)
            self._set_range(slot, 0, 0)
            self._vacant.append(slot)

    def _set_range(self, slot: int, start: int, end: int) -> None:
        assert self._watch
        self._watch.ranges[2 * slot], self._watch.ranges[2 * slot + 1] = start, end
        self._watch.range_count = max(self._watch.range_count, slot + 1)

    def take_touches(self) -> list[Touch]:
        if self._watch is None or not self._watch.touch_count:
            return []
        touches = [_read(self._watch.touches[index]) for index in range(self._watch.touch_count)]
        self._watch.touch_count = 0
        return [touch for touch in touches if touch.is_fatal or not _is_our_transfer(touch)]


def _pages(region: r.Region, start: int, end: int) -> range:
    first, last = region.start + start, region.start + end
    is_ours = region.start % _PAGE == 0 and arena().holds(region.start)
    is_small = region.size <= _LARGEST_WHOLLY_PROTECTED
    first = first // _PAGE if is_ours and is_small else -(-first // _PAGE)
    last = -(-last // _PAGE) if is_ours and (is_small or end == region.size) else last // _PAGE
    return range(first * _PAGE, last * _PAGE)


def _is_our_transfer(touch: Touch) -> bool:
    """One host thread may close pages just as another's copy starts. The detector has seen that copy already."""
    found = (ctypes.c_char_p * 4)()  # a Dl_info, whose first field is the library's path
    innermost = touch.stack[:2]
    return any(
        _libc.dladdr(ctypes.c_void_p(at), found) and b"warpglass-scheduler" in (found[0] or b"") for at in innermost
    )


def _read(touch: r.Touch) -> Touch:
    frames = [touch.frames[index] for index in range(r.TOUCH_FRAMES)]
    returns = frames[frames.index(touch.instruction) + 1 :] if touch.instruction in frames else []
    stack = (touch.instruction, *(address - 1 for address in returns if address))
    return Touch(touch.address, bool(touch.is_write), bool(touch.is_fatal), stack)
