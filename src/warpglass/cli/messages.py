"""What the commands say on standard error, and the exit statuses that are ours."""

import contextlib
import sys
from collections.abc import Iterator

from warpglass.errors import WarpglassError
from warpglass.toolchain import room

FAULTED = 1
REFUSED = 2
TIMED_OUT = 124
INTERRUPTED = 130


def tell(message: str) -> None:
    relay(f"warpglass: {message}\n")


def relay(text: str) -> None:
    if text and sys.stderr is not None:
        with contextlib.suppress(OSError):
            sys.stderr.write(text)
            sys.stderr.flush()


@contextlib.contextmanager
def errors_as_exit_status() -> Iterator[None]:
    try:
        with room.explained():
            yield
    except WarpglassError as error:
        tell(str(error))
        sys.exit(REFUSED)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
