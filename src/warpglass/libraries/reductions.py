"""NumPy's reductions and scans, on all cores, and summed in levels so that they are as exact as a GPU's trees."""

from __future__ import annotations

import functools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from warpglass import settings
from warpglass.libraries.views import Array
from warpglass.platform.own_threads import ignore_leaks

_BYTES_FOR_A_THREAD = 1 << 22
_LONGEST_CHAIN = 256  # of rows that are added one after another
_SCAN_BLOCK = 4096


def reduce_all(ufunc: np.ufunc, values: Array) -> Any:
    """Of a vector, in its own type."""
    reduce = functools.partial(ufunc.reduce, dtype=values.dtype)
    return reduce(_in_parallel(reduce, _parts(values)))


def reduce_rows(ufunc: np.ufunc, matrix: Array, result: Array) -> None:
    """Each row gives one element."""
    np.concatenate(
        _in_parallel(functools.partial(ufunc.reduce, axis=1, dtype=matrix.dtype), _parts(matrix)), out=result
    )


def reduce_columns(ufunc: np.ufunc, matrix: Array, result: Array) -> None:
    """Each column of a row-major matrix gives one element."""

    def reduce(rows: Array) -> Any:
        while len(rows) > _LONGEST_CHAIN:
            whole = len(rows) - len(rows) % _LONGEST_CHAIN
            folded = ufunc.reduce(rows[:whole].reshape(_LONGEST_CHAIN, -1, rows.shape[1]), dtype=rows.dtype)
            rows = np.concatenate([folded, rows[whole:]])
        return ufunc.reduce(rows, dtype=rows.dtype)

    result[...] = reduce(np.stack(_in_parallel(reduce, _parts(matrix))))


def search(find: Callable[[Array], Any], values: Array) -> Any:
    """`find` is argmin or argmax, which give the first of equal extremes, or the first NaN."""
    parts = _parts(values)
    positions = np.cumsum([0, *map(len, parts[:-1])]) + _in_parallel(find, parts)
    return positions[find(values[positions])]


def scan(ufunc: np.ufunc, values: Array) -> None:
    """Inclusive and in place. Totals are carried in double precision, as a float's would stall at 2**24 ones."""
    wide = np.promote_types(values.dtype, np.float64) if values.dtype.kind in "fc" else values.dtype
    whole = len(values) - len(values) % _SCAN_BLOCK if values.dtype != np.float16 else 0
    blocks, rest = values[:whole].reshape(-1, _SCAN_BLOCK), values[whole:]
    _in_parallel(lambda part: ufunc.accumulate(part, axis=1, dtype=part.dtype, out=part), _parts(blocks))
    totals = ufunc.accumulate(np.concatenate([blocks[:, -1], rest]), dtype=wide).astype(values.dtype)
    rest[...], later = totals[len(blocks) :], _parts(blocks[1:])
    carries = np.array_split(totals[: len(blocks[1:]), None], len(later))
    _in_parallel(lambda pair: ufunc(*pair, out=pair[1]), list(zip(carries, later, strict=True)))


def _parts(values: Array) -> list[Array]:
    """Cut along the first axis, into a part for each thread that is worth waking."""
    return np.array_split(values, max(1, min(settings.threads(), values.nbytes // _BYTES_FOR_A_THREAD, len(values))))


def _in_parallel(function: Callable[[Any], Any], parts: list[Any]) -> list[Any]:
    def quietly(part: Any) -> Any:
        with np.errstate(all="ignore"):
            return function(part)

    try:
        others = _threads().map(quietly, parts[1:])
    except RuntimeError:  # The interpreter is ending, and the script did not wait for this result.
        others = map(function, parts[1:])
    return [function(parts[0]), *others]


@functools.cache
def _threads() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(settings.threads(), "warpglass-reductions", initializer=ignore_leaks)
