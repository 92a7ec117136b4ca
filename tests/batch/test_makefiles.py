"""Paths to nvcc in a submission's Makefiles."""

import pytest

from warpglass.batch import makefiles


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("CC=/usr/local/cuda-12.4/bin/nvcc -O2\nCC += -G", "CC=nvcc -O2\nCC += -G"),
        ("CC := $(TOOLKIT)/bin/nvcc\r\n", "CC := nvcc\r\n"),
        ("CC ?= ${HOME}/cuda/bin/nvcc# mine", "CC ?= nvcc# mine"),
        ('\t@"/opt/cuda/bin/nvcc" a.cu', "\t@nvcc a.cu"),
        ('\tcd src&&"$(CUDA)"/bin/nvcc\\\n\t a.cu', "\tcd src&&nvcc\\\n\t a.cu"),
    ],
)
def test_a_path_becomes_the_name(given, expected):
    assert makefiles.with_nvcc_from_path(given.encode()) == expected.encode()


@pytest.mark.parametrize(
    "text",
    [b"CC = $(dir $(LD))/nvcc", b'\t"/my cuda/nvcc" a.cu', b"include ../nvcc.mk", b"-Ia/nvcc/b", b"bin/nvcc: a"],
)
def test_other_text_stays(text):
    assert makefiles.with_nvcc_from_path(text) == text


def test_only_makefiles_are_changed():
    names = ["Makefile", "src/makefile", "common.mk", "Makefile.inc", "make_data.py", "Makefile/a.cu"]
    assert list(filter(makefiles.is_makefile, names)) == names[:4]
