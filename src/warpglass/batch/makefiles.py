"""Makes a submission's Makefiles use our nvcc, wherever their author had NVIDIA's."""

import re
from pathlib import PurePosixPath

NAMES = ("GNUmakefile", "makefile", "Makefile")

_NVCC_BY_PATH = re.compile(rb"""(?<![^\s=@;&|])[^\s=@;&|#]*/nvcc["']?(?=[\s#]|\\?\r?$)""", re.MULTILINE)


def is_makefile(name: str) -> bool:
    """One that make finds by itself, or one such as `common.mk` or `Makefile.inc` that another includes."""
    path = PurePosixPath(name)
    return path.suffix == ".mk" or path.name.partition(".")[0] in NAMES


def with_nvcc_from_path(text: bytes) -> bytes:
    """`/usr/local/cuda/bin/nvcc` and `$(TOOLKIT)/bin/nvcc` become `nvcc`, in variables and recipes alike."""
    return _NVCC_BY_PATH.sub(lambda found: b"nvcc" if _is_whole_word(found[0]) else found[0], text)


def _is_whole_word(word: bytes) -> bool:
    """Not the end of something with spaces in it, such as `$(dir $(CC))/nvcc`."""
    are_quotes_paired = word.count(b'"') % 2 == word.count(b"'") % 2 == 0
    return are_quotes_paired and (word.count(b"("), word.count(b"{")) == (word.count(b")"), word.count(b"}"))
