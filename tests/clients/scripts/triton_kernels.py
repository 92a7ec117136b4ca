"""Triton needs only `data_ptr` and `dtype` of a tensor, so NumPy stands in for PyTorch."""

import sys

import numpy as np
import triton
import triton.language as tl


class Tensor(np.ndarray):
    def data_ptr(self):
        return self.ctypes.data


@triton.autotune([triton.Config({"BLOCK": 64}), triton.Config({"BLOCK": 128})], key=[])
@triton.jit
def softmax(source, target, columns, BLOCK: tl.constexpr):
    column = tl.arange(0, BLOCK)
    offsets = tl.program_id(0) * columns + column
    row = tl.load(source + offsets, mask=column < columns, other=-float("inf"))
    powers = tl.exp(row - tl.max(row, 0))
    tl.store(target + offsets, powers / tl.sum(powers, 0), mask=column < columns)


@triton.jit
def product(a, b, c, SIZE: tl.constexpr):
    tile = tl.arange(0, SIZE)[:, None] * SIZE + tl.arange(0, SIZE)[None, :]
    tl.store(c + tile, tl.dot(tl.load(a + tile), tl.load(b + tile)))


@triton.jit
def double(source, target, shift):
    index = tl.arange(0, 256)
    values = tl.load(source + shift + index)  # may stray
    tl.store(target + index, 2 * values)


def right_answers():
    random = np.random.default_rng(0)
    x = random.normal(size=(5, 50)).astype("f4").view(Tensor)
    y = np.zeros_like(x)
    softmax[(5,)](x, y, 50)
    np.testing.assert_allclose(y, np.exp(x) / np.exp(x).sum(1, keepdims=True), rtol=1e-5)

    a, b = (random.integers(-4, 5, (32, 32)).astype("f2").view(Tensor) for _ in range(2))
    c = np.zeros((32, 32), "f4").view(Tensor)
    product[(1,)](a, b, c, 32)
    np.testing.assert_array_equal(c, a.astype("f4") @ b.astype("f4"))


values = np.arange(512, dtype="f4").view(Tensor)
if len(sys.argv) == 1:
    right_answers()
else:
    try:
        double[(1,)](values, values.copy(), int(sys.argv[1]))
    except Exception as error:
        print("raised", type(error).__name__)
        sys.exit()
double[(1,)](values, values[256:], 0)
print(values[255], values[511])
