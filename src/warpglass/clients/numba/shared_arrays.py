"""Naming each `cuda.shared.array` after the variable that it is assigned to, so that the tools can name it too."""

from __future__ import annotations

import contextvars
import functools
import re
from typing import Any

from warpglass.clients import source_lines

_assigned = contextvars.ContextVar("the variable whose value Numba is lowering", default="")


def adapt_lowering(lowering: Any) -> None:
    """Note the variable of each assignment while it is lowered."""
    if not hasattr(lowering, "Lower") or not source_lines.wanted():
        return
    original = lowering.Lower.lower_assign

    @functools.wraps(original)
    def lower_assign(self: Any, type: Any, assignment: Any) -> Any:
        token = _assigned.set(assignment.target.name.partition(".")[0])
        try:
            return original(self, type, assignment)
        finally:
            _assigned.reset(token)

    lowering.Lower.lower_assign = lower_assign


def adapt_symbols(implementations: Any) -> None:
    """Numba only numbers them. Its name stays, as a C++ namespace around the variable, which keeps symbols unique."""
    original = getattr(implementations, "_get_unique_smem_id", None)
    if original is None or not source_lines.wanted():
        return

    def symbol(prefix: str) -> str:
        unique, name = str(original(prefix)), _assigned.get()
        return f"_ZN{len(unique)}{unique}{len(name)}{name}E" if re.fullmatch(r"\w+", name, re.ASCII) else unique

    implementations._get_unique_smem_id = symbol
