"""Checked loads, stores and atomics, in the cheapest form that an address's shape allows."""

from warpglass.codegen.memory.accesses import load, store
from warpglass.codegen.memory.atomics import atomic

__all__ = ["atomic", "load", "store"]
