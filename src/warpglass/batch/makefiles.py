"""Makes a submission's Makefiles use our toolkit, wherever their author had NVIDIA's."""

import os
import re
import shlex
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

NAMES = ("GNUmakefile", "makefile", "Makefile")

_INCLUDE = re.compile(rb"^ *[-s]?include[ \t]+([^#\n]*)", re.MULTILINE)
# A path from the root, the home or a variable. A relative one is a file of the submission's own.
_NVCC_BY_PATH = re.compile(rb"""(?<![^\s=@;&|])(?=["']?[/~$])[^\s=@;&|#]*/nvcc["']?(?=[\s#;)]|\\?\r?$)""", re.MULTILINE)
_TOOLKIT_FOLDER = re.compile(rb"(bin|cuda)[^/]*/nvcc\W?$", re.IGNORECASE)
_USUAL_TOOLKIT = re.compile(
    rb"(?:(?<![\w./)}~-])|(?<=-[IL]))/(?:usr/local|opt)/cuda(?:-[\d.]+)?(?:/targets/[\w-]+)?"
    rb"(?=/(?:bin|include|lib|lib64|nvvm)\b|/?(?![\w./-]))"
)


def among(files: Mapping[str, bytes]) -> set[str]:
    """Those that make finds by itself, those named like `common.mk` or `Makefile.inc`, and whatever they include."""
    found: set[str] = set()
    fresh = {name for name in files if _is_named_as_one(PurePosixPath(name))}
    while fresh:
        found |= fresh
        words = [word for name in fresh for line in _INCLUDE.findall(files[name]) for word in line.split()]
        included = {PurePosixPath(os.fsdecode(word)).name for word in words}
        fresh = {name for name in files if PurePosixPath(name).name in included} - found
    return found


def with_toolkit(text: bytes, home: Path) -> bytes:
    """`/usr/local/cuda-12.4` becomes `home`, and `$(TOOLKIT)/bin/nvcc` its nvcc, in variables and recipes alike."""
    nvcc = b"nvcc"  # found on PATH, since make cannot hold a path with a space in it
    if shlex.quote(str(home)) == str(home):
        text = _USUAL_TOOLKIT.sub(lambda _: bytes(home), text)
        nvcc = bytes(home / "bin" / "nvcc")
    return _NVCC_BY_PATH.sub(lambda found: nvcc if _is_a_toolkits_nvcc(found[0]) else found[0], text)


def _is_named_as_one(path: PurePosixPath) -> bool:
    return path.suffix == ".mk" or path.name.partition(".")[0] in NAMES


def _is_a_toolkits_nvcc(word: bytes) -> bool:
    """Not a folder such as `$(BUILD)/nvcc`, nor the end of something with spaces in it, such as `$(dir $(CC))/nvcc`."""
    are_quotes_paired = word.count(b'"') % 2 == word.count(b"'") % 2 == 0
    are_brackets_paired = (word.count(b"("), word.count(b"{")) == (word.count(b")"), word.count(b"}"))
    return are_quotes_paired and are_brackets_paired and _TOOLKIT_FOLDER.search(word) is not None
