"""Turns plain NumPy arrays into the types that a shader declares, such as float3 and Matrix."""

import functools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray


@functools.lru_cache(maxsize=256)
def numbers_of(dtype: np.dtype[Any]) -> tuple[np.dtype[Any], int] | None:
    """The type and count of the numbers that make up a dtype, if they are all alike and have no gaps between them."""
    if dtype.subdtype is not None:
        parts = [numbers_of(dtype.base)] * math.prod(dtype.shape)
    elif dtype.names is not None:
        parts = [numbers_of(dtype[name]) for name in dtype.names]
    else:
        return dtype, 1
    known = [part for part in parts if part is not None]
    if len(known) < len(parts) or len({number for number, _ in known}) != 1:
        return None
    number, count = known[0][0], sum(count for _, count in known)
    return (number, count) if count * number.itemsize == dtype.itemsize else None


def as_records(rows: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
    """One value of the dtype for each row. Raises ValueError with the rest of a sentence about the values."""
    numbers = numbers_of(dtype)
    if numbers is None:
        raise ValueError("must be declared as numbers of one type")
    number, count = numbers
    given = math.prod(rows.shape[1:])
    if given != count:
        raise ValueError(f"is declared with {count} component(s), but has {given}")
    if rows.dtype.kind not in ("biuf" if number.kind == "f" else "biu"):
        raise ValueError(f"is declared as {number}, but holds {rows.dtype}")
    with np.errstate(over="ignore"):  # what becomes infinite is dropped and counted by the pipeline
        flat = np.ascontiguousarray(rows, number).reshape(len(rows), count)
    return flat.view(dtype.base).reshape(len(rows), *dtype.shape)
