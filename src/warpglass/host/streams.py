"""Streams and events."""

from __future__ import annotations

from warpglass.host.backend import Handle
from warpglass.host.context import Context
from warpglass.host.errors import ArgumentError


class Stream:
    """A queue of work, made by `Device.stream`. It and the default stream each wait for the other's earlier work."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._handle = context.backend.create_stream()

    def synchronize(self) -> None:
        """Wait for its work. Raises CudaError if a kernel faulted."""
        self._context.live_backend("stream").wait_for(self._handle)

    @property
    def done(self) -> bool:
        """Whether all its work has finished."""
        return self._context.live_backend("stream").is_done(self._handle)

    def record(self) -> Event:
        """An event that is complete when the work queued so far has finished."""
        return Event(self._context, self)

    def wait_for(self, event: Event) -> None:
        """Hold the stream's later work back until the event is complete. Returns at once."""
        self._context.live_backend("stream").follow(self._handle, _event_handle(self._context, event))


class Event:
    """A place in a stream, made by `Stream.record` or `Device.record`."""

    def __init__(self, context: Context, stream: Stream | None) -> None:
        place = stream_handle(context, stream)
        self._context = context
        self._handle = context.backend.create_event()
        context.backend.record(self._handle, place)

    def synchronize(self) -> None:
        """Wait until it is complete. Raises CudaError if a kernel faulted."""
        self._context.live_backend("event").wait_for(self._handle)

    @property
    def done(self) -> bool:
        return self._context.live_backend("event").is_done(self._handle)

    def milliseconds_since(self, start: Event) -> float:
        """Wait for both events, and return the time between them."""
        earlier = _event_handle(self._context, start)
        start.synchronize()
        self.synchronize()
        return self._context.backend.elapsed_ms(earlier, self._handle)


def stream_handle(context: Context, stream: object) -> Handle:
    """The back end's name for a stream that a user passed. None and 0 are the default stream."""
    if isinstance(stream, Stream):
        context.require_own(stream._context, "stream")
        return stream._handle
    if stream is None or (isinstance(stream, int) and stream == 0):
        return None
    raise ArgumentError(f"the stream must be None or one from Device.stream(), not {_type_name(stream)}")


def _event_handle(context: Context, event: object) -> Handle:
    if not isinstance(event, Event):
        raise ArgumentError(f"the event must be a warpglass Event, not {_type_name(event)}")
    context.require_own(event._context, "event")
    return event._handle


def _type_name(value: object) -> str:
    """Other libraries have a Stream and an Event too."""
    return f"{type(value).__module__}.{type(value).__name__}".removeprefix("builtins.")
