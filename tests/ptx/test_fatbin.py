import ctypes
import struct

import pytest

from warpglass.errors import PtxError
from warpglass.ptx import fatbin
from warpglass.ptx.module import Module
from warpglass.ptx.object_files import fat_binaries as embedded


@pytest.mark.parametrize("name", ["plain", "lz4", "zstd"])
def test_the_newest_ptx_that_the_device_can_run_is_chosen(fat_binaries, name):
    chosen = [Module(fatbin.best_ptx(fat_binaries[name], target)).target for target in (75, 90, 120)]
    assert chosen == [75, 80, 100]
    assert fatbin.images(fat_binaries[name])[-1].compression == name.removeprefix("plain")


def test_a_binary_without_usable_ptx_says_how_to_rebuild(fat_binaries):
    with pytest.raises(fatbin.NoPtxError, match=r"compiled code for sm_80.*rebuild it with warpglass-nvcc"):
        fatbin.best_ptx(fat_binaries["compiled"], 90)
    with pytest.raises(fatbin.NoPtxError, match="no PTX for compute_70 or older"):
        fatbin.best_ptx(fat_binaries["plain"], 70)


def test_wrappers(fat_binaries):
    plain, packed = (ctypes.create_string_buffer(fat_binaries[name]) for name in ("plain", "zstd"))
    members = (ctypes.c_size_t * 3)(ctypes.addressof(plain), ctypes.addressof(packed), 0)

    def read(version, binary, prelinked):
        wrapper = ctypes.create_string_buffer(fatbin.WRAPPER_MAGIC + struct.pack("<IQQ", version, binary, prelinked))
        return fatbin.ptx_at(ctypes.addressof(wrapper), 90)

    text = fatbin.best_ptx(fat_binaries["plain"], 90)
    assert fatbin.ptx_at(ctypes.addressof(plain), 90) == read(1, ctypes.addressof(plain), 0) == [text]
    assert read(2, 0, ctypes.addressof(members)) == [text, text]
    for version in (1, 2, 3):
        with pytest.raises(PtxError, match=r"null|version 3"):
            read(version, 0, 0)


def test_every_truncation_is_an_error_with_a_position(fat_binaries):
    data = fat_binaries["lz4"]
    for size in range(len(data)):
        with pytest.raises(PtxError, match=f"byte {size}: .*cut short"):
            fatbin.best_ptx(data[:size], 90)


@pytest.mark.parametrize("size_field", [8, 72])
def test_claimed_sizes_past_the_limits_are_refused(fat_binaries, size_field):
    data = bytearray(fat_binaries["lz4"])
    struct.pack_into("<Q", data, size_field, 1 << 50)
    with pytest.raises(PtxError, match="past the limit"):
        fatbin.best_ptx(data, 75)


def test_fat_binaries_in_object_files(fat_binaries, object_files):
    whole, relocatable = (False, fat_binaries["plain"]), (True, fat_binaries["lz4"])
    assert embedded(object_files["whole.o"]) == [("", *whole)] * 2
    assert embedded(object_files["library"]) == [("", *whole)] * 2 + [("", *relocatable)] * 2
    in_archive = [("whole.o", *whole)] * 2 + [("relocatable_with_a_long_name.o", *relocatable)] * 2
    assert embedded(object_files["archive"]) == in_archive
    assert embedded(b"#!/bin/sh\n") == []
