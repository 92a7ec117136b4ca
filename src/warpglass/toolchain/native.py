"""Builds warpglass's own few C files with the host compiler, once for each version of their text."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from warpglass import cache
from warpglass.errors import WarpglassError
from warpglass.toolchain import disk_space

INSTALL_COMPILER = "install it with `sudo apt install g++` or `sudo dnf install gcc-c++`"


def shared_library(name: str, sources: Mapping[str, str], flags: Sequence[str] = ()) -> Path:
    """The library file `name`, built from the `.c` files among `sources` (file name to text).

    The compiler runs in a folder that holds all the sources, so `flags` may name them. Flags follow the
    sources on the command line, and so override `-O2`.
    """
    texts = [part for source in sorted(sources.items()) for part in source]
    library = cache.cache_folder("native") / cache.digest(name, os.uname().machine, *flags, *texts) / name
    if not cache.is_intact(library):
        with disk_space.explained(), cache.locked(library.parent):
            if not cache.is_intact(library):
                _compile(library, sources, flags)
    return library


def _compile(library: Path, sources: Mapping[str, str], flags: Sequence[str]) -> None:
    import subprocess

    for file_name, text in sources.items():
        cache.write_atomically(library.parent / file_name, text.encode())
    c_files = [file_name for file_name in sources if file_name.endswith(".c")]
    draft = cache.draft_path(library)
    command = ["g++", "-shared", "-fPIC", "-O2", "-pthread", "-Wl,--as-needed", "-o", draft.name]
    for file_name in c_files:
        command += ["-x", "c", file_name]  # g++ forgets the language after each file
    command += ["-x", "none", *flags]
    environment = {"PATH": os.defpath, **os.environ}  # without one, g++ does not find its own parts
    try:
        result = subprocess.run(
            command, cwd=library.parent, env=environment, stdin=subprocess.DEVNULL, capture_output=True
        )
    except FileNotFoundError:
        raise WarpglassError(f"g++ was not found; {INSTALL_COMPILER}") from None
    if result.returncode != 0:
        said = result.stderr.decode(errors="replace") + disk_space.hint()
        raise WarpglassError(f"g++ could not build {library.name}:\n{said.rstrip()}")
    os.replace(draft, library)
    cache.seal(library)
