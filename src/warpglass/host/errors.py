"""The errors and warnings that only the Python API raises."""

from warpglass.errors import WarpglassError


class ArgumentError(WarpglassError, TypeError, ValueError):
    """An argument has the wrong type or value. For a kernel's argument, the message names the parameter."""


class SymbolError(WarpglassError, LookupError, AttributeError):
    """A module has no kernel, variable or type of this name, or has several."""


class NoHardwareError(WarpglassError):
    """A real GPU was asked for, and there is none."""


class BuildWarning(UserWarning):
    """What the compiler said of a source that it accepted."""
