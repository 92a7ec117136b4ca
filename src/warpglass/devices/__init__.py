"""GPUs as data: their limits, their memory rules and the constants of their time model."""

from warpglass.devices.catalog import load, names
from warpglass.devices.spec import DeviceSpec
from warpglass.errors import DeviceError

__all__ = ["DeviceError", "DeviceSpec", "load", "names"]
