"""What the runtime's chapters share: the library that they export to, and how a failure becomes a code."""

import traceback

from warpglass.capi import contexts, observers
from warpglass.capi.exports import Library
from warpglass.capi.generated import driver_errors
from warpglass.capi.generated.runtime_errors import CODES
from warpglass.errors import CudaError


def status(error: CudaError) -> int:
    code = CODES.get(error.name) or driver_errors.CODES[error.name]  # the two APIs number their common errors alike
    if error.name != "cudaErrorNotReady":  # an answer, not a failure
        contexts.thread.last_error = code
        current = contexts.thread.current
        for observer in observers.of(current):
            observer.failed(_failed_function(error), error)
    return code


def require(condition: object, detail: str, error: str = "cudaErrorInvalidValue") -> None:
    if not condition:
        raise CudaError(error, detail)


def _failed_function(error: CudaError) -> str:
    names = (frame.f_code.co_name for frame, _ in traceback.walk_tb(error.__traceback__))
    return next((name.removeprefix("__") for name in names if name in api.functions), "the runtime")


api = Library("runtime", status)
