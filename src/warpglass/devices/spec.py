"""What is known of one GPU. A field's name here is its name in a device file."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from warpglass.devices import attributes

OLDEST_PTX_TARGET = 75  # the oldest that the toolchain builds for

# Marks a number that may be zero; the others must be positive.
MAY_BE_ZERO = {"may_be_zero": True}


@dataclass(frozen=True, kw_only=True)
class MemoryRules:
    """How a generation turns one warp's addresses into transactions."""

    coalescing: Literal["sectors", "lines", "half-warp"]
    banks: int
    bank_bytes: int
    bank_lanes: int  # lanes that compete for the banks at one time
    multicast: bool  # false: only one word at a time can be broadcast
    l1_caches_global: bool
    l1_bytes: int = field(metadata=MAY_BE_ZERO)  # with the shared memory that is carved out of it
    shared_carveouts_kib: tuple[int, ...] = field(metadata=MAY_BE_ZERO)


@dataclass(frozen=True, kw_only=True)
class DeviceSpec:
    key: str  # what `--device` takes to mean this device: "h100", or a file's path
    name: str  # what cudaGetDeviceProperties says
    architecture: str
    sources: tuple[str, ...]
    compute_capability: tuple[int, int] = field(metadata=MAY_BE_ZERO)
    multiprocessors: int
    clock_khz: int
    memory_bytes: int
    memory_clock_khz: int
    memory_bus_bits: int
    l2_bytes: int = field(metadata=MAY_BE_ZERO)
    constant_bytes: int
    max_threads_per_block: int
    max_block_dim: tuple[int, int, int]
    max_grid_dim: tuple[int, int, int]
    max_threads_per_sm: int
    max_blocks_per_sm: int
    registers_per_sm: int
    max_registers_per_block: int
    max_registers_per_thread: int
    register_allocation: Literal["warp", "block"]
    register_unit: int
    register_partitions: int
    shared_bytes_per_sm: int
    max_shared_bytes_per_block: int
    max_shared_bytes_per_block_optin: int
    reserved_shared_bytes_per_block: int = field(metadata=MAY_BE_ZERO)
    shared_unit: int
    max_local_bytes_per_thread: int
    max_param_bytes: int
    memory_rules: MemoryRules
    attributes: Mapping[str, int] = field(hash=False, repr=False)  # those that no field above gives

    @property
    def warp_size(self) -> int:
        return 32

    @property
    def max_warps_per_sm(self) -> int:
        return self.max_threads_per_sm // self.warp_size

    @property
    def ptx_target(self) -> int:
        """The N of the `compute_N` that programs for this device are built for."""
        major, minor = self.compute_capability
        return max(10 * major + minor, OLDEST_PTX_TARGET)

    @property
    def peak_bytes_per_second(self) -> float:
        transfers_per_second = 2 * 1000 * self.memory_clock_khz
        return transfers_per_second * self.memory_bus_bits / 8

    def attribute(self, number: int) -> int | None:
        """The value of a cudaDeviceAttr or CUdevice_attribute, or None if there is no such attribute."""
        name = attributes.NAMES.get(number)
        return None if name is None else self.named_attribute(name)

    def named_attribute(self, name: str) -> int:
        """The same by the runtime's name for it, less "cudaDevAttr": "MaxTexture2DWidth"."""
        if name not in attributes.FROM_FIELDS:
            return self.attributes.get(name, 0)
        field_name, index = attributes.FROM_FIELDS[name]
        value = getattr(self, field_name)
        return int(value if index is None else value[index])
