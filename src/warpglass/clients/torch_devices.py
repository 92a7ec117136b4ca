"""Triton scripts say `device="cuda"`. Once both Triton and PyTorch are imported, that means the CPU."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from typing import Any


def adapt(torch: Any) -> None:
    if "triton" in sys.modules and hasattr(torch, "overrides"):  # else this is called again, for the other import
        _redirect(torch)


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
        return str(sys._getframe(1).f_globals.get("__name__")).partition(".")[0] != "torch"

    CudaMeansCpu().__enter__()
    torch.Tensor.is_cuda = property(is_cuda)
    torch.cuda.synchronize = lambda device=None: None  # A launch has ended when it returns.
