"""Noticing the host's own accesses: to device memory, to freed memory, and to what a stream has not finished with.

Pages that unfinished work touched are protected. The first access to the work's own bytes in each is noted and let
through, and the detector then decides from its address whether it was a race. In a program with hooks no such
page is protected: the hooks log each access to those bytes.
"""

from __future__ import annotations

import collections
import ctypes
import functools
import mmap
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from warpglass import platform
from warpglass.machine.memory.arena import arena
from warpglass.native.language import Words
from warpglass.toolchain.native import shared_library
from warpglass.tools.check.detector import records as r
from warpglass.tools.check.host.hooks.build import MOST_PENDING, PENDING_LOG
from warpglass.tools.check.host.hooks.library import Hooks

_PAGE = mmap.PAGESIZE
_MOST_RANGES, _FRAMES = 1 << 14, 24
_UNTOUCHED = 1 << 62
# An access to a protected page's other bytes takes two signals, so a large buffer's partly used pages stay open.
_LARGEST_WHOLLY_PROTECTED = 64 << 10


class SignalStack(Protocol):
    """How the signal handlers find where the program is. See `process.host_stack`."""

    def for_signal_handler(self) -> tuple[int, int, int]: ...
    def interrupted(self, addresses: tuple[int, ...], dump: range) -> tuple[int, ...]: ...


@dataclass(frozen=True)
class HostAccess:
    address: int  # 0 if the program aborted
    is_write: bool
    is_fatal: bool
    stack: tuple[int, ...]
    size: int = 1


@dataclass(frozen=True)
class _Pending:
    region: r.Region
    pages: range
    bytes: range
    is_write: bool
    track: int
    number: int


def clear_touched(region: r.Region) -> None:
    for extent in (region.read, region.written):
        extent.start, extent.end = _UNTOUCHED, 0


def library_file() -> Path:
    """From the cache, or else compiled."""
    sources = {name: Path(__file__).with_name(name).read_text() for name in ("page_watch.c", "io_calls.h")}
    sources |= platform.c_sources("imports.h")
    limits = [f"-DMOST_RANGES={_MOST_RANGES}", f"-DMOST_PENDING={MOST_PENDING}", f"-DFRAMES={_FRAMES}"]
    return shared_library("libwarpglass-watch.so", sources, limits)


@functools.cache
def _handlers() -> ctypes.PyDLL:
    """The process has one set, which stays."""
    library, memory = ctypes.PyDLL(str(library_file())), arena()
    library.wg_watch_protect.argtypes = [ctypes.c_size_t] * 6
    twin = memory.device_address(memory.start)
    library.wg_watch_install(ctypes.c_size_t(twin), ctypes.c_size_t(twin + memory.size))
    return library


class PageWatch:
    """Which pages are protected, and the host's accesses to them."""

    def __init__(self, stack: SignalStack | None, hooks: Hooks | None) -> None:
        """It does nothing without a `stack`."""
        self._watch, self._stack, self._hooks = _handlers() if stack else None, stack, hooks
        if stack:
            _handlers().wg_watch_find_stacks(*map(ctypes.c_size_t, stack.for_signal_handler()))
        self._hooked: dict[r.Region, range] = {}  # the bytes whose accesses the hooks look at
        self._pending: collections.deque[_Pending] = collections.deque(maxlen=MOST_PENDING)
        self._closed: list[_Pending] = []
        self._freed: dict[int, int] = {}  # the slot of each range, by its start
        self._vacant = list(range(_MOST_RANGES - 1, MOST_PENDING - 1, -1))
        self._only_thread: int | None = threading.get_ident()  # None once a second one has opened pages

    def note_work(self, regions: Iterable[r.Region], operation: r.Operation) -> None:
        """What has been touched since the last call was touched by this operation."""
        for region in regions:
            for extent, is_write in ((region.read, False), (region.written, True)):
                start, end = max(extent.start, 0), min(extent.end, region.size)
                if start < end and ((pages := _pages(region, start, end)) or self._hooks):
                    bytes = range(region.start + start, region.start + end)
                    self._pending.append(_Pending(region, pages, bytes, is_write, operation.track, operation.number))
            clear_touched(region)

    def close_pages(self, is_over: Callable[[int, int], bool]) -> None:
        """The device is idle, though the host may not know that. `is_over` takes a track and an operation's number."""
        if self._watch is None or not (self._pending or self._closed):
            return
        self.open_pages()
        unfinished = [each for each in self._pending if not is_over(each.track, each.number)]
        self._pending = collections.deque(unfinished, maxlen=MOST_PENDING)
        self._closed = sorted(unfinished, key=lambda each: each.is_write)
        if self._hooks:
            for each in self._closed:
                self._hook(self._hooks, each)
            return
        for slot, each in enumerate(self._closed):
            protection = 0 if each.is_write else mmap.PROT_READ
            self._watch.wg_watch_protect(slot, *_ends(each.pages), *_ends(each.bytes), protection)
        ctypes.c_size_t.in_dll(self._watch, "wg_watch_stepping_thread").value = self._only_thread or 0

    def _hook(self, hooks: Hooks, pending: _Pending) -> None:
        start, end = _ends(pending.bytes)
        known = self._hooked.get(pending.region, range(start, start))
        for low, high in ((start, known.start), (known.stop, end)):
            if low < high:
                hooks.call.watch(low, high - low)
        self._hooked[pending.region] = range(min(start, known.start), max(end, known.stop))
        hooks.call.add_pending(start, end, pending.is_write)

    def open_pages(self) -> None:
        """Before more work runs, since its own accesses must not fault."""
        if threading.get_ident() != self._only_thread:
            self._only_thread = None  # a step could close a page again just after another thread opens it
        if self._hooks and self._closed:
            self._hooks.call.clear_pending()
        for slot in range(0 if self._hooks else len(self._closed)):
            _handlers().wg_watch_open(slot)
        self._closed = []

    def forget(self, region: r.Region) -> None:
        if not region.is_host_visible:
            return  # The pages stay closed, as for the target of a copy whose source is freed at once.
        self.open_pages()
        self._pending = collections.deque((e for e in self._pending if e.region != region), maxlen=MOST_PENDING)
        if self._hooks and (hooked := self._hooked.pop(region, None)):
            self._hooks.call.forget(hooked.start, len(hooked))
        if self._watch and not arena().holds(region.start):
            for slot in range(MOST_PENDING):
                self._watch.wg_watch_remove(slot)  # the program may protect these pages itself from now on

    def guard_freed(self, start: int, size: int) -> None:
        if self._watch and self._vacant:
            self._freed[start] = slot = self._vacant.pop()
            self._watch.wg_watch_protect(slot, start, start + size, start, start + size, 0)

    def release_freed(self, start: int) -> None:
        if self._watch and (slot := self._freed.pop(start, None)) is not None:
            self._watch.wg_watch_open(slot)
            self._watch.wg_watch_remove(slot)
            self._vacant.append(slot)

    def take_accesses(self) -> list[HostAccess]:
        faults = [_read(index, self._stack) for index in range(_handlers().wg_watch_take())] if self._stack else []
        logged = self._hooks.take_log(PENDING_LOG) if self._hooks else []
        return faults + [
            HostAccess(each.start, each.is_write, False, each.stack, each.end - each.start) for each in logged
        ]


def _ends(span: range) -> tuple[int, int]:
    return span.start, span.stop


def _pages(region: r.Region, start: int, end: int) -> range:
    first, last = region.start + start, region.start + end
    is_ours = region.start % _PAGE == 0 and arena().holds(region.start)
    is_small = region.size <= _LARGEST_WHOLLY_PROTECTED
    first = first // _PAGE if is_ours and is_small else -(-first // _PAGE)
    last = -(-last // _PAGE) if is_ours and (is_small or end == region.size) else last // _PAGE
    return range(first * _PAGE, last * _PAGE)


def _read(index: int, stack: SignalStack) -> HostAccess:
    table = Words(ctypes.addressof(ctypes.c_char.in_dll(_handlers(), "wg_watch_accesses")))
    words = 5 + _FRAMES
    address, is_write, is_fatal, start, end, *frames = (table[index * words + word] for word in range(words))
    calls = stack.interrupted(tuple(filter(None, frames)), range(start, end))
    return HostAccess(address, bool(is_write), bool(is_fatal), calls)
