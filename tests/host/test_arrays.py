"""Device arrays behave as NumPy's do, on both back ends."""

import copy

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import warpglass as wg

VALUES = np.arange(60, dtype="i4").reshape(3, 4, 5)
KEYS = [1, -1, np.s_[1:], np.s_[::-1], np.s_[:, 2], np.s_[..., 1::2], np.s_[2, ::-2, 4], np.s_[1, 2, 3], np.s_[5:], ()]


@pytest.mark.parametrize(
    "values",
    [VALUES, VALUES.T, VALUES.astype(">f8"), np.float16(1.5), np.zeros((0, 3)), [1 + 2j], np.ones(3, "i1,f8"), [True]],
    ids=["dense", "transposed", "big-endian", "scalar", "empty", "list", "structured", "bool"],
)
def test_values_come_back_unchanged(device, values):
    array = device.array(values)
    assert array.shape == np.shape(values)
    assert_array_equal(array.numpy(), values)
    assert_array_equal(np.asarray(array), values)


@pytest.mark.parametrize("key", KEYS, ids=str)
def test_indexing_reads_and_writes_what_numpy_does(device, key):
    array, expected = device.array(VALUES), VALUES.copy()
    assert_array_equal(array[key], expected[key])
    for values in (-7, 2 * VALUES[key]):
        array[key] = expected[key] = values
        assert_array_equal(array.numpy(), expected)


@pytest.mark.parametrize("key", [3, -4, (0, 0, 0, 0), [0, 1], True, "field", 1.0], ids=str)
def test_bad_indices_are_refused(device, key):
    with pytest.raises(IndexError):
        device.array(VALUES)[key]


@pytest.mark.parametrize("dtype", ["u1", "i2", "f4", "f8", "c16"])
def test_filling_part_of_an_array(device, dtype):
    array = device.zeros(9, dtype)
    array[1:-1].set(3)
    assert_array_equal(array.numpy(), [0, *[3] * 7, 0])


def test_views_share_memory_and_outlive_their_array(device):
    array = device.array(VALUES)
    flat, as_bytes = array.reshape(-1), array.view("u1")
    del array
    device.synchronize()
    device.zeros(VALUES.shape, "i4")
    flat[1] = 0x0102
    assert as_bytes.shape == (3, 4, 20)
    assert list(as_bytes[0, 0, 4:9]) == [2, 1, 0, 0, 2]


def test_fields_are_views(device):
    array = device.zeros(2, [("id", "i2"), ("at", "f4", 3)])
    array["at"][:, 1] = [5, 6]
    assert_array_equal(array.numpy()["at"], [[0, 5, 0], [0, 6, 0]])


def test_copies_between_arrays_even_if_they_overlap(device):
    array = device.array(np.arange(6))
    array[:2] = array[4:]
    array[1:] = array[:-1]
    assert list(array) == [4, 4, 5, 2, 3, 4]


def test_dlpack_both_ways(device):
    class Tensor:
        __dlpack__ = VALUES.__dlpack__
        __dlpack_device__ = VALUES.__dlpack_device__

    array = device.array(Tensor())
    assert_array_equal(np.from_dlpack(array[:, ::2], device="cpu"), VALUES[:, ::2])
    assert array.__dlpack_device__() == ((2, 0) if device.is_hardware else (1, 0))
    if not device.is_hardware:
        np.from_dlpack(array[1])[0, 0] = -1
        assert array[1, 0, 0] == -1


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda gpu: gpu.array([object()]), "dtype object"),
        (lambda gpu: copy.deepcopy(gpu.zeros(1)), "cannot be pickled or copied"),
        (lambda gpu: gpu.zeros(-1), "negative"),
        (lambda gpu: gpu.zeros(2.5), "whole number"),
        (lambda gpu: gpu.zeros(4).set([1, 2]), "cannot store"),
        (lambda gpu: gpu.zeros(4).reshape(3, -1), "cannot have the shape"),
        (lambda gpu: gpu.zeros(4)[::2].reshape(2, 1), "contiguous"),
        (lambda gpu: gpu.zeros(3).view("f8"), "do not divide"),
    ],
)
def test_bad_requests_say_why(device, action, message):
    with pytest.raises(wg.ArgumentError, match=message):
        action(device)


@pytest.mark.parametrize("size", [2**45, 2**70])
def test_running_out_of_memory_is_not_sticky(device, size):
    with pytest.raises(wg.CudaError, match="cudaErrorMemoryAllocation"):
        device.empty(size, "u1")
    assert device.zeros(1)[0] == 0
