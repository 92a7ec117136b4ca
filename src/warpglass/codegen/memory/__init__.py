"""Checked loads, stores and atomics, in the cheapest form that an address's shape allows."""

from warpglass.codegen.memory.accesses import load, load_neighbours, store
from warpglass.codegen.memory.atomics import atomic

__all__ = ["atomic", "load", "load_neighbours", "store"]
