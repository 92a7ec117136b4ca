"""Paths to NVIDIA's toolkit in a submission's Makefiles."""

from pathlib import Path

import pytest

from warpglass.batch import makefiles


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("CC=/usr/local/cuda-12.4/bin/nvcc -O2\nCC += -G", "CC=/ours/bin/nvcc -O2\nCC += -G"),
        ("CC := $(TOOLKIT)/bin/nvcc\r\n", "CC := /ours/bin/nvcc\r\n"),
        ("CC := $(CUDA_BIN_PATH)/nvcc", "CC := /ours/bin/nvcc"),
        ("CC ?= ${HOME}/cuda/bin/nvcc# mine", "CC ?= /ours/bin/nvcc# mine"),
        ("ifeq ($(wildcard /sw/11/bin/nvcc),)", "ifeq ($(wildcard /ours/bin/nvcc),)"),
        ('\t@"/sw/bin/nvcc" a.cu', "\t@/ours/bin/nvcc a.cu"),
        ('\tcd src&&"$(CUDA)"/bin/nvcc\\\n\t a.cu', "\tcd src&&/ours/bin/nvcc\\\n\t a.cu"),
        ("ROOT = /opt/cuda/\r\n", "ROOT = /ours/\r\n"),
        ("-I/usr/local/cuda-11.8/include -L/opt/cuda/targets/x86_64-linux/lib", "-I/ours/include -L/ours/lib"),
        ("export PATH := /usr/local/cuda/bin:$(PATH)", "export PATH := /ours/bin:$(PATH)"),
    ],
)
def test_a_path_leads_to_our_toolkit(given, expected):
    assert makefiles.with_toolkit(given.encode(), Path("/ours")) == expected.encode()


@pytest.mark.parametrize(
    "text",
    [
        b"CC = $(dir $(BIN))/nvcc",
        b'\t"/my cuda/nvcc" a.cu',
        b"include ../nvcc.mk",
        b"-Ia/nvcc/b",
        b"bin/nvcc: a",
        b"\tmkdir -p build/nvcc $(OUT)/nvcc",
        b"\t./bin/nvcc a.cu",
        b"-I/usr/local/cuda-samples/Common -I/usr/local/cuda-11.8/samples/common/inc -I$(HOME)/opt/cuda/include",
    ],
)
def test_other_text_stays(text):
    assert makefiles.with_toolkit(text, Path("/ours")) == text


def test_a_toolkit_with_a_space_in_its_path_is_found_by_name():
    assert makefiles.with_toolkit(b"CC = /opt/cuda/bin/nvcc", Path("/my cache")) == b"CC = nvcc"


def test_only_makefiles_and_what_they_include_are_changed():
    files = {"Makefile": b"-include $(TOP)/make.inc\r\n", "src/make.inc": b"include site Makefile # a.cu", "site": b""}
    files |= dict.fromkeys(["src/makefile", "common.mk", "Makefile.inc", "make_data.py", "Makefile/a.cu"], b"")
    assert makefiles.among(files) == set(list(files)[:6])
