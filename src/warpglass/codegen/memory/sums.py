"""Atomic additions that wait in the core's own table, until their entry is needed or the core leaves the launch."""

from __future__ import annotations

import ctypes

from warpglass.abi.constants import DEFERRED_SUMS
from warpglass.abi.structs import Block, Sum
from warpglass.codegen.memory.access import prefetch
from warpglass.codegen.site import Site, field_pointer, read_field
from warpglass.codegen.values import PTR, U32, U64, Value

DEFERRED = "deferred"  # the modifier of such an addition


def add_now(pointer: Value, amount: Value) -> Value:
    return pointer.code.value(amount.type, 0, f"atomicrmw add {pointer}, {amount} seq_cst")


def add_later(site: Site, pointer: Value, amount: Value) -> None:
    """Or now, if the launch has no table."""
    code, table = site.code, read_field(site.block, Block, "sums")

    def into_table() -> None:
        entry = table.offset((pointer.to(U64) >> 2 & DEFERRED_SUMS - 1) * ctypes.sizeof(Sum))
        counter, total = field_pointer(entry, Sum, "counter"), field_pointer(entry, Sum, "amount")
        held = counter.load(PTR, align=8)
        with code.when(held.ne(pointer), likely=False):
            with code.when(held.to(U64).ne(0)):
                add_now(held, total.load(U32, align=4))
            prefetch(pointer)
            counter.store(pointer, align=8)
            total.store(code.const(U32, 0), align=4)
        total.store(total.load(U32, align=4) + amount, align=4)

    def directly() -> None:
        add_now(pointer, amount)

    code.either(table.to(U64).ne(0), into_table, directly)
