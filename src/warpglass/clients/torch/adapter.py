"""What happens around `import torch`: which builds can use the virtual GPU, and what the others are told."""

from __future__ import annotations

import ctypes
import os
import runpy
import sys
from types import ModuleType
from typing import Any, NoReturn

from warpglass.clients.torch import isolation, refusals
from warpglass.process import diagnostics

TESTED_RELEASES = ("2.13", "2.14")

_CUDA_MAJOR = "13"
_CURE = "for CUDA 13, run `pip uninstall torch && pip install 'warpglass[torch]'`"

_was_prepared = False
_has_device = False


def has_device() -> bool:
    """Whether PyTorch is imported, and its `cuda` device is the virtual GPU."""
    return _has_device


def load_libraries(torch: ModuleType) -> None:
    """Before the import. The loader gives a library that is already loaded to whoever asks for its name."""
    global _was_prepared
    _was_prepared = True
    version = runpy.run_path(os.path.join(torch.__path__[0], "version.py"))
    if _is_for_our_cuda(version.get("cuda")):
        isolation.find_our_packages()
        # Or an expandable segment would be made shareable, for which PyTorch calls NVML without looking for it.
        os.environ["TORCH_CUDA_EXPANDABLE_SEGMENTS_IPC"] = "0"
        from warpglass.capi.build import library_folder
        from warpglass.capi.shim import catalogue

        folder = library_folder()
        for library in catalogue.LIBRARIES.values():  # PyTorch's run path would find NVIDIA's
            ctypes.CDLL(str(folder / library.soname), mode=os.RTLD_GLOBAL)


def adapt(torch: Any) -> None:
    """After the import."""
    global _has_device
    release, cuda = str(torch.__version__), torch.version.cuda
    if cuda is None:
        _withhold_device(torch, f"PyTorch {release} was built without CUDA; {_CURE}", is_fatal=False)
    elif not _is_for_our_cuda(cuda):
        _withhold_device(torch, f"PyTorch {release} was built for CUDA {cuda}; {_CURE}")
    elif not _was_prepared:
        _withhold_device(
            torch,
            "PyTorch was imported before warpglass.activate(), and has loaded NVIDIA's runtime; "
            "call that first, or start the program with `warpglass run`",
        )
    elif not hasattr(torch.library, "get_kernel"):
        _withhold_device(torch, f"PyTorch {release} is too old; {_CURE}")
    else:
        if ".".join(release.split(".")[:2]) not in TESTED_RELEASES:
            diagnostics.tell_once(f"note: tested with PyTorch {' and '.join(TESTED_RELEASES)}, but this is {release}")
        from warpglass.clients.torch import device

        device.install()
        _has_device = True


def adapt_torchvision(_torchvision: ModuleType) -> None:
    """Its operators, such as `nms`, are machine code too, and have CPU kernels."""
    if _has_device:
        from warpglass.clients.torch import registration

        registration.replace_kernels_of("torchvision")


def _is_for_our_cuda(version: str | None) -> bool:
    return str(version).partition(".")[0] == _CUDA_MAJOR


def _withhold_device(torch: Any, reason: str, *, is_fatal: bool = True) -> None:
    """The rest of PyTorch still works. Only a program that asks for `cuda` hears of it.

    If `is_fatal`, asking whether CUDA is available fails the run, so that a test suite cannot skip its way to green.
    """

    def refuse() -> NoReturn:
        refusals.refuse(reason)

    def is_available() -> bool:
        if str(sys._getframe(1).f_globals.get("__name__")).partition(".")[0] != "torch":
            (diagnostics.refuse if is_fatal else diagnostics.tell_once)(reason)
        return False

    torch.cuda._lazy_init, torch.cuda.is_available = refuse, is_available
    if torch.version.cuda:  # PyTorch takes this function's presence to mean that it was built with CUDA
        torch._C._cuda_getDeviceCount = lambda: 0
