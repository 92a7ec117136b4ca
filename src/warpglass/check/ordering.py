"""The order between streams and the host, as a vector clock for each. The host counts as one thread."""

from __future__ import annotations

import weakref
from collections import defaultdict

from warpglass.check.detector import Buffers
from warpglass.check.native import operations
from warpglass.check.native import records as r
from warpglass.check.native.language import Words
from warpglass.check.native.library import compiled
from warpglass.machine.event import Event
from warpglass.machine.stream import Stream

HOST = None  # in place of a stream

Clock = dict[Stream | None, int]  # the last operation of each stream that is known to be over


def _merge(into: Clock, other: Clock) -> None:
    for stream, number in other.items():
        if into.get(stream, 0) < number:
            into[stream] = number


class Ordering:
    def __init__(self, state: r.State) -> None:
        self._state = state
        self.next_number = 1
        self._events: weakref.WeakKeyDictionary[Event, Clock] = weakref.WeakKeyDictionary()
        self._start()

    def _start(self) -> None:
        self.buffers = Buffers()  # of the operations that the detector may still look at
        self.count = 0
        self._clocks: dict[Stream | None, Clock] = defaultdict(dict)
        self._streams: dict[Stream | None, tuple[int, Words]] = {HOST: (0, self.buffers.new(Words))}  # index and cursor

    def issue(self, stream: Stream | None) -> r.Operation:
        """The stream's next operation. It follows whatever the host has waited for."""
        clock = self._clocks[stream]
        _merge(clock, self._clocks[HOST])
        if stream not in self._streams:
            self._streams[stream] = (len(self._streams), self.buffers.new(Words))
        operation = self._new_operation([clock.get(each, 0) for each in self._streams])
        operation.stream, operation.cursor = self._streams[stream]
        operation.number = clock[stream] = self.next_number
        self.next_number += 1
        return operation

    def issue_from_device(self) -> r.Operation:
        """A child launch, which is taken to be ordered with everything."""
        operation = self._new_operation([self.next_number] * len(self._streams))
        operation.cursor = self.buffers.new(Words)
        return operation

    def _new_operation(self, clock: list[int]) -> r.Operation:
        operation = self.buffers.new(r.Operation)
        operation.state, operation.clock, operation.clock_length = self._state, self.buffers.words(clock), len(clock)
        self.count += 1
        return operation

    def record(self, stream: Stream, event: Event) -> None:
        _merge(self._clocks[stream], self._clocks[HOST])
        self._events[event] = dict(self._clocks[stream])

    def follow(self, follower: Stream | None, cause: Event | Stream) -> None:
        known = self._events.get(cause, {}) if isinstance(cause, Event) else self._clocks[cause]
        _merge(self._clocks[follower], {stream: number for stream, number in known.items() if stream in self._streams})

    def streams(self) -> list[Stream]:
        return [stream for stream in self._streams if stream is not HOST]

    def host_follows(self, stream: Stream, number: int) -> bool:
        return stream not in self._streams or self._clocks[HOST].get(stream, 0) >= number

    def host_follows_all(self) -> bool:
        return all(self.host_follows(stream, self._clocks[stream][stream]) for stream in self.streams())

    def forget(self) -> None:
        """Start afresh, with everything so far counted as over. No operation may be queued or running."""
        compiled(operations.forget_operations)(self._state)
        self._start()
