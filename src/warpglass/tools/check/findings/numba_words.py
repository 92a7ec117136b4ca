"""A finding's fix, for a kernel that is written with Numba and not in C++."""

from __future__ import annotations

_IN_NUMBA = {
    "__syncthreads()": "cuda.syncthreads()",
    "__syncwarp()": "cuda.syncwarp()",
    "__threadfence()": "cuda.threadfence()",
    "__threadfence_block()": "cuda.threadfence_block()",
    "atomicAdd": "cuda.atomic.add",
    "the third value in <<< >>>": "the fourth value in kernel[...]",
    ", and check that sizes are given in bytes": ", in every dimension",
    "with cudaMemset, a copy": "since cuda.device_array does not clear it: with cuda.to_device, a copy",
    "with cudaEventRecord and cudaStreamWaitEvent": "with event.record(first) and event.wait(second)",
}


def in_numba(fix: str) -> str:
    """With Numba's name for each part of CUDA C++ that it mentions."""
    for in_cpp, in_python in _IN_NUMBA.items():
        fix = fix.replace(in_cpp, in_python)
    return fix
