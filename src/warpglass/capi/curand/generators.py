"""Generators, their options, and the calls that fill memory from them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from warpglass.capi import contexts
from warpglass.capi.exports import Double, Float, Int, Library, Out, Pointer, Size, UInt, UInt64
from warpglass.capi.handles import HandleTable
from warpglass.capi.library_calls import run_in_order, status_mapping, version_part
from warpglass.libraries import random_bits
from warpglass.libraries.random_numbers import MOST_DIMENSIONS, Numbers, Pseudorandom, Sobol, sobol_tables
from warpglass.libraries.views import Array, device_array, host_array
from warpglass.machine.refusals import require

_NOT_INITIALIZED = "CURAND_STATUS_NOT_INITIALIZED"
_TYPE_ERROR = "CURAND_STATUS_TYPE_ERROR"
_OUT_OF_RANGE = "CURAND_STATUS_OUT_OF_RANGE"
_NOT_MULTIPLE = "CURAND_STATUS_LENGTH_NOT_MULTIPLE"
_CODES = {
    _NOT_INITIALIZED: 101,
    "cudaErrorInvalidValue": 101,
    "cudaErrorMemoryAllocation": 102,
    _TYPE_ERROR: 103,
    _OUT_OF_RANGE: 104,
    _NOT_MULTIPLE: 105,
    "cudaErrorInitializationError": 203,
    "cudaErrorNotSupported": 999,
    "cudaErrorUnknown": 999,
}
_LAUNCH_FAILURE = 201

api = Library("curand", status_mapping("cuRAND", _CODES, _LAUNCH_FAILURE))

_VERSION = (10, 4, 0)
_XORWOW, _MRG32K3A, _MTGP32, _MT19937, _PHILOX = 101, 121, 141, 142, 161
_SOBOL = {201: (32, False), 202: (32, True), 203: (64, False), 204: (64, True)}  # bits, and whether scrambled
_DEFAULT_KINDS = {100: _XORWOW, 200: 201}
_PSEUDO_ORDERINGS, _LEGACY_ORDERING, _QUASI_ORDERING = range(100, 105), 103, 201
_DIRECTION_SETS = {101: (32, False), 102: (32, True), 103: (64, False), 104: (64, True)}
_CHUNK = 1 << 20  # numbers made at a time, to bound the memory that the temporaries take


@dataclass(frozen=True)
class _Options:
    kind: int
    seed: int = 0
    ordering: int = 0
    dimensions: int = 1

    def start(self, offset: int) -> Numbers:
        if self.kind in _SOBOL:
            return Sobol(*_SOBOL[self.kind], self.dimensions, offset)
        return Pseudorandom(self._source(offset))

    def _source(self, offset: int) -> random_bits.Source:
        if self.kind == _XORWOW:
            return random_bits.Xorwow(self.seed, offset)
        if self.kind == _PHILOX:
            return random_bits.Philox(self.seed, offset)
        if self.kind == _MRG32K3A:
            return random_bits.Mrg32k3a(self.seed, offset, 4096 if self.ordering == _LEGACY_ORDERING else 81920)
        return random_bits.MersenneTwister(self.seed)


class _Sequence:
    """The numbers under one set of options. Only the work on the stream touches it, so changes take effect in order."""

    def __init__(self) -> None:
        self._options: _Options | None = None
        self._numbers: Numbers | None = None

    def numbers(self, options: _Options, offset: int | None) -> Numbers:
        """As in cuRAND, a new seed does not rewind the offset."""
        if self._numbers is None or offset is not None or options != self._options:
            reached = self._numbers.offset if self._numbers else 0
            self._options, self._numbers = options, options.start(reached if offset is None else offset)
        return self._numbers


@dataclass
class _Generator:
    options: _Options
    on_host: bool
    stream: int = 0
    new_offset: int | None = None
    sequence: _Sequence = field(default_factory=_Sequence)

    @property
    def quasi(self) -> bool:
        return self.options.kind in _SOBOL

    @property
    def bits(self) -> int:
        return _SOBOL[self.options.kind][0] if self.quasi else 32


_generators: HandleTable[_Generator] = HandleTable("generator", _NOT_INITIALIZED)


@api.export
def curandCreateGenerator(handle: Out[Pointer], kind: Int) -> None:
    contexts.device()
    handle.set(_generators.add(_Generator(_default_options(kind), on_host=False)))


@api.export
def curandCreateGeneratorHost(handle: Out[Pointer], kind: Int) -> None:
    handle.set(_generators.add(_Generator(_default_options(kind), on_host=True)))


@api.export
def curandDestroyGenerator(handle: Pointer) -> None:
    _generators.remove(handle)


@api.export
def curandGetVersion(version: Out[Int]) -> None:
    version.set(_VERSION[0] * 1000 + _VERSION[1] * 100 + _VERSION[2])


@api.export
def curandGetProperty(which: Int, value: Out[Int]) -> None:
    value.set(version_part(_VERSION, which, _OUT_OF_RANGE))


@api.export
def curandSetStream(handle: Pointer, stream: Pointer) -> None:
    _generators.get(handle).stream = stream


@api.export
def curandSetPseudoRandomGeneratorSeed(handle: Pointer, seed: UInt64) -> None:
    generator = _generators.get(handle)
    require(not generator.quasi, "a quasirandom generator has no seed", _TYPE_ERROR)
    generator.options = replace(generator.options, seed=seed)


@api.export
def curandSetGeneratorOffset(handle: Pointer, offset: UInt64) -> None:
    generator = _generators.get(handle)
    require(generator.options.kind not in (_MTGP32, _MT19937), "a Mersenne twister has no offset", _TYPE_ERROR)
    generator.new_offset = offset


@api.export
def curandSetGeneratorOrdering(handle: Pointer, ordering: Int) -> None:
    generator = _generators.get(handle)
    known = ordering == _QUASI_ORDERING if generator.quasi else ordering in _PSEUDO_ORDERINGS
    require(known, f"{ordering} is no ordering for this generator", _OUT_OF_RANGE)
    generator.options = replace(generator.options, ordering=ordering)


@api.export
def curandSetQuasiRandomGeneratorDimensions(handle: Pointer, dimensions: UInt) -> None:
    generator = _generators.get(handle)
    require(generator.quasi, "a pseudorandom generator has no dimensions", _TYPE_ERROR)
    require(1 <= dimensions <= MOST_DIMENSIONS, f"{dimensions} is not 1 to {MOST_DIMENSIONS} dimensions", _OUT_OF_RANGE)
    generator.options = replace(generator.options, dimensions=dimensions)


@api.export
def curandGenerateSeeds(handle: Pointer) -> None:
    """The state is set up with the first numbers, so there is nothing to do ahead of them."""
    _generators.get(handle)


@api.export
def curandGenerate(handle: Pointer, output: Pointer, count: Size) -> None:
    require(_generators.get(handle).bits == 32, "a 64-bit generator needs curandGenerateLongLong", _TYPE_ERROR)
    _fill(handle, output, "u4", count, lambda numbers, n: numbers.integers(n))


@api.export
def curandGenerateLongLong(handle: Pointer, output: Pointer, count: Size) -> None:
    require(_generators.get(handle).bits == 64, "a 32-bit generator needs curandGenerate", _TYPE_ERROR)
    _fill(handle, output, "u8", count, lambda numbers, n: numbers.integers(n))


@api.export
def curandGenerateUniform(handle: Pointer, output: Pointer, count: Size) -> None:
    _fill(handle, output, "f4", count, lambda numbers, n: numbers.uniform(n, double=False))


@api.export
def curandGenerateUniformDouble(handle: Pointer, output: Pointer, count: Size) -> None:
    _fill(handle, output, "f8", count, lambda numbers, n: numbers.uniform(n, double=True))


@api.export
def curandGenerateNormal(handle: Pointer, output: Pointer, count: Size, mean: Float, deviation: Float) -> None:
    _fill_normal(handle, output, "f4", count, lambda normal: mean + deviation * normal)


@api.export
def curandGenerateNormalDouble(handle: Pointer, output: Pointer, count: Size, mean: Double, deviation: Double) -> None:
    _fill_normal(handle, output, "f8", count, lambda normal: mean + deviation * normal)


@api.export
def curandGenerateLogNormal(handle: Pointer, output: Pointer, count: Size, mean: Float, deviation: Float) -> None:
    _fill_normal(handle, output, "f4", count, lambda normal: np.exp(mean + deviation * normal))


@api.export
def curandGenerateLogNormalDouble(
    handle: Pointer, output: Pointer, count: Size, mean: Double, deviation: Double
) -> None:
    _fill_normal(handle, output, "f8", count, lambda normal: np.exp(mean + deviation * normal))


@api.export
def curandGeneratePoisson(handle: Pointer, output: Pointer, count: Size, mean: Double) -> None:
    _generators.get(handle)
    require(0 < mean < 2**32, f"lambda is {mean}", _OUT_OF_RANGE)
    _fill(handle, output, "u4", count, lambda numbers, n: numbers.poisson(n, mean))


@api.export
def curandGetDirectionVectors32(vectors: Out[Pointer], which: Int) -> None:
    vectors.set(_direction_vectors(32, which))


@api.export
def curandGetDirectionVectors64(vectors: Out[Pointer], which: Int) -> None:
    vectors.set(_direction_vectors(64, which))


@api.export
def curandGetScrambleConstants32(constants: Out[Pointer]) -> None:
    constants.set(sobol_tables(32, True, MOST_DIMENSIONS)[1].ctypes.data)


@api.export
def curandGetScrambleConstants64(constants: Out[Pointer]) -> None:
    constants.set(sobol_tables(64, True, MOST_DIMENSIONS)[1].ctypes.data)


def _default_options(kind: int) -> _Options:
    kind = _DEFAULT_KINDS.get(kind, kind)
    require(kind in (_XORWOW, _MRG32K3A, _MTGP32, _MT19937, _PHILOX, *_SOBOL), f"{kind} is no generator", _TYPE_ERROR)
    return _Options(kind)


def _direction_vectors(bits: int, which: int) -> int:
    """The tables are cached, so the address stays good."""
    width, scrambled = _DIRECTION_SETS.get(which, (0, False))
    require(width == bits, f"{which} is no set of {bits}-bit direction vectors", _OUT_OF_RANGE)
    return int(sobol_tables(bits, scrambled, MOST_DIMENSIONS)[0].ctypes.data)


def _fill_normal(handle: int, output: int, dtype: str, count: int, shape: Callable[[Array], Array]) -> None:
    singly = _generators.get(handle).options.kind in (_PHILOX, *_SOBOL)
    require(singly or count % 2 == 0, f"normals come in pairs; {count} is odd", _NOT_MULTIPLE)
    _fill(handle, output, dtype, count, lambda numbers, n: shape(numbers.normal(n, double=dtype == "f8")))


def _fill(handle: int, output: int, dtype: str, count: int, draw: Callable[[Numbers, int], Array]) -> None:
    generator = _generators.get(handle)
    dimensions = generator.options.dimensions
    require(count % dimensions == 0, f"{count} numbers do not fill {dimensions} dimensions evenly", _NOT_MULTIPLE)
    view = host_array if generator.on_host else device_array
    rows = view("the output", output, dtype, (count,)).reshape(dimensions, count // dimensions)
    options = generator.options
    offsets = [generator.new_offset]  # used once, even if a graph runs this work again
    generator.new_offset = None
    step = _CHUNK // dimensions

    def work() -> None:
        numbers = generator.sequence.numbers(options, offsets.pop() if offsets else None)
        for start in range(0, count // dimensions, step):
            piece = rows[:, start : start + step]
            piece[...] = draw(numbers, piece.size).reshape(piece.shape)

    if generator.on_host:
        work()
    else:
        run_in_order("cuRAND", generator.stream, work)
