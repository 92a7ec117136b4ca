"""Triton scripts say `device="cuda"`. Once both Triton and PyTorch are imported, that means the CPU."""

from __future__ import annotations

import functools
import sys
import traceback
from collections.abc import Callable
from types import FrameType
from typing import Any


def adapt(_imported: object = None) -> None:
    """Called when either package is imported, and when Triton is first used."""
    torch = sys.modules.get("torch")
    if "triton" in sys.modules and hasattr(torch, "overrides") and not _called_by_torch():
        _redirect(torch)


def _called_by_torch() -> bool:
    """PyTorch imports Triton of its own accord, which says nothing of what the script wants."""
    return any(_is_torch(frame) for frame, _ in traceback.walk_stack(sys._getframe()))


def _is_torch(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).partition(".")[0] == "torch"


@functools.cache
def _redirect(torch: Any) -> None:
    def on_cpu(value: Any) -> Any:
        is_cuda = isinstance(value, str | torch.device) and str(value).partition(":")[0] == "cuda"
        return "cpu" if is_cuda else value

    class CudaMeansCpu(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
        def __torch_function__(
            self, function: Callable[..., Any], _types: object, arguments: Any = (), keywords: Any = None
        ) -> Any:
            keywords = dict(keywords or {})
            if function is torch.Tensor.cuda:
                return arguments[0]
            if function is torch.device or function is torch.Tensor.to or function is torch._C._nn._parse_to:
                arguments = [on_cpu(argument) for argument in arguments]
            if "device" in keywords:
                keywords["device"] = on_cpu(keywords["device"])
            return function(*arguments, **keywords)

    def is_cuda(_tensor: object) -> bool:
        """Scripts assert this. PyTorch's own Python must still learn the truth."""
        return not _is_torch(sys._getframe(1))

    CudaMeansCpu().__enter__()
    torch.Tensor.is_cuda = property(is_cuda)
    torch.cuda.synchronize = lambda device=None: None  # A launch has ended when it returns.
