"""The SIGSEGV handler that notices the host touching memory that it should leave alone."""

from __future__ import annotations

import mmap
import signal

from warpglass.check.native import records as r
from warpglass.check.native.basics import fill_words
from warpglass.check.native.language import Words, backtrace, mprotect, native, process_word, sigaction
from warpglass.check.native.records import Watch

_SIGSEGV = int(signal.SIGSEGV)
_READ_AND_WRITE = mmap.PROT_READ | mmap.PROT_WRITE
_ADDRESS = 2  # of the fault, in a siginfo_t
_WRITE_ERROR = 2


@native
def use_watch(watch: Watch) -> None:
    process_word()[0] = watch


@native
def on_host_fault(number: int, information: Words, context: Words) -> None:
    """A watched page is opened, and the program goes on. Any other fault happens again, for the handler before us."""
    watch, address = Watch(process_word()[0]), information[_ADDRESS]
    is_watched = False
    for index in range(watch.range_count):
        is_watched |= watch.ranges[2 * index] <= address < watch.ranges[2 * index + 1]
    is_device_pointer = watch.twin_start <= address < watch.twin_end
    if is_device_pointer or (is_watched and watch.touch_count < r.MOST_TOUCHES - 1):
        touch = watch.touches[min(watch.touch_count, r.MOST_TOUCHES - 1)]
        touch.address, touch.is_fatal = address, is_device_pointer
        touch.is_write = watch.context_error != 0 and context[watch.context_error] & _WRITE_ERROR != 0
        touch.instruction = context[watch.context_instruction]
        fill_words(touch.frames, r.TOUCH_FRAMES, 0)
        backtrace(touch.frames, r.TOUCH_FRAMES)
        watch.touch_count = min(watch.touch_count + 1, r.MOST_TOUCHES)
    if is_watched:
        mprotect(address & -watch.page_size, watch.page_size, _READ_AND_WRITE)
    else:
        sigaction(_SIGSEGV, watch.old_action, 0)


ENTRY_POINTS = (use_watch, on_host_fault)
