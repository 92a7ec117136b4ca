"""A virtual NVIDIA GPU that you can see into.

The names below are imported when they are first used, so that commands and C programs start without NumPy.
pytest cannot rewrite a package that is already imported, and would warn of it but for this word: PYTEST_DONT_REWRITE
"""

import importlib

TYPE_CHECKING = False  # Importing typing for this would double the time that the import takes.
if TYPE_CHECKING:
    from warpglass.clients.activation import activate
    from warpglass.errors import BuildError, CudaError, DeviceError, PtxError, UnsupportedError, WarpglassError
    from warpglass.host.array import Array
    from warpglass.host.device import Device
    from warpglass.host.errors import ArgumentError, BuildWarning, NoHardwareError, SymbolError
    from warpglass.host.kernel import Kernel
    from warpglass.host.module import Module
    from warpglass.host.streams import Event, Stream
    from warpglass.host.tools import Checked, FindingsError, Profiled

__version__ = "0.1.0"

__all__ = [
    "ArgumentError",
    "Array",
    "BuildError",
    "BuildWarning",
    "Checked",
    "CudaError",
    "Device",
    "DeviceError",
    "Event",
    "FindingsError",
    "Kernel",
    "Module",
    "NoHardwareError",
    "Profiled",
    "PtxError",
    "Stream",
    "SymbolError",
    "UnsupportedError",
    "WarpglassError",
    "activate",
]

_HOMES = {
    "clients.activation": ("activate",),
    "clients.jupyter.magic": ("load_ipython_extension",),
    "errors": ("BuildError", "CudaError", "DeviceError", "PtxError", "UnsupportedError", "WarpglassError"),
    "host.array": ("Array",),
    "host.device": ("Device",),
    "host.errors": ("ArgumentError", "BuildWarning", "NoHardwareError", "SymbolError"),
    "host.kernel": ("Kernel",),
    "host.module": ("Module",),
    "host.tools": ("Checked", "FindingsError", "Profiled"),
    "host.streams": ("Event", "Stream"),
}


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names:
            globals()[name] = getattr(importlib.import_module(f"{__name__}.{home}"), name)
            return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
