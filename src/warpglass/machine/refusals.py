"""Refusing a call with one of CUDA's error codes."""

from warpglass.errors import CudaError


def require(condition: object, detail: str, error: str = "cudaErrorInvalidValue") -> None:
    if not condition:
        raise CudaError(error, detail)
