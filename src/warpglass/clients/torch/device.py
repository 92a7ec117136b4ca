"""Makes PyTorch's `cuda` device work: its operators, and the parts of `torch.cuda` that would use NVIDIA's code."""

from __future__ import annotations

import functools
import types
from collections.abc import Sequence
from typing import Any, NoReturn

import torch

from warpglass import settings
from warpglass.capi.shim import dispatch
from warpglass.clients.torch import (
    convolution,
    copies,
    mutexes,
    operators,
    ordering,
    randomness,
    refusals,
    registration,
)
from warpglass.process import contexts, diagnostics


def install() -> None:
    """Called once, when PyTorch has been imported."""
    registration.replace_kernels()
    randomness.follow_graphs()
    convolution.do_without_cudnn()
    _do_without_nccl()
    _do_without_cupti()
    _outlive_gloo_threads()
    mutexes.wait_without_gil()
    _hide_from_dynamo(operators.Operator.__call__, copies.Copy.__call__, dispatch.bind, dispatch._handler)
    torch._C._cuda_sleep = ordering.sleep
    torch.cuda._device_count_nvml = contexts.device_count  # NVML would count the machine's real GPUs
    if settings.mode() == "check":
        from warpglass.clients.torch import allocations

        allocations.follow()
        _hide_from_dynamo(allocations.Follower.allocate, torch._utils.CallbackRegistry.fire_callbacks)


def _hide_from_dynamo(*functions: Any) -> None:
    """PyTorch's C++ calls these, and `torch.compile` would otherwise try to compile them, and what they call."""
    frames = torch._C._dynamo.eval_frame
    skip = frames._FrameExecStrategy(frames._FrameAction.SKIP, frames._FrameAction.SKIP)
    for function in functions:
        for code in (function.__code__, *function.__code__.co_consts):
            if isinstance(code, types.CodeType):
                frames.set_code_exec_strategy(code, skip)


def _do_without_nccl() -> None:
    def refuse(*_arguments: object, **_keywords: object) -> NoReturn:
        refusals.refuse('NCCL is not supported; torch.distributed works on CUDA tensors with backend="gloo"')

    def broadcast(tensor: Any, devices: Sequence[int]) -> list[Any]:
        return [tensor.to(torch.device("cuda", ordinal)) for ordinal in devices]

    def broadcast_each(tensors: Sequence[Any], devices: Sequence[int], _buffer_size: int) -> list[list[Any]]:
        return [[tensor.to(torch.device("cuda", ordinal)) for tensor in tensors] for ordinal in devices]

    # DataParallel makes plain copies when there is no NCCL.
    torch._C._broadcast, torch._C._broadcast_coalesced = broadcast, broadcast_each
    torch.cuda.nccl.is_available = lambda tensors: False
    for name in ("all_gather", "all_reduce", "broadcast", "init_rank", "reduce", "reduce_scatter"):
        setattr(torch._C, f"_nccl_{name}", refuse)
    if torch.distributed.is_nccl_available():
        torch.distributed.ProcessGroupNCCL.__init__ = refuse
        torch.distributed.is_nccl_available = functools.partial(bool, False)


def _do_without_cupti() -> None:
    """`torch.profiler` then times each operator with events, which it can do only if it records the CPU too."""
    profiler = torch.autograd.profiler
    original = profiler.profile.__init__

    @functools.wraps(original)
    def initialise(self: Any, *arguments: Any, **keywords: Any) -> None:
        if keywords.get("use_device") == "cuda" or keywords.get("use_cuda"):
            diagnostics.tell_once("note: torch.profiler lists operators but no kernels; `warpglass profile` has both")
            keywords["use_cpu"] = True
        original(self, *arguments, **keywords)

    profiler.profile.__init__ = initialise
    profiler._supported_activities = lambda: {profiler.ProfilerActivity.CPU}


def _outlive_gloo_threads() -> None:
    """Keep a destroyed process group until the next is destroyed.

    Else DistributedDataParallel may hold the last reference, and wait for gloo's threads with the GIL held, while they
    need it for the CUDA calls that tidy up their last work.
    """
    c10d, kept = torch.distributed.distributed_c10d, list[Any]()
    original = c10d.destroy_process_group

    @functools.wraps(original)
    def destroy(*arguments: Any, **keywords: Any) -> None:
        groups = list(c10d._world.pg_map)
        original(*arguments, **keywords)
        kept[:] = groups

    torch.distributed.destroy_process_group = c10d.destroy_process_group = destroy
