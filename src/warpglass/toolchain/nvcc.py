"""The CUDA C++ front end."""

import os
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from warpglass.errors import BuildError
from warpglass.toolchain import cache, dependencies, installation

OLDEST_ARCHITECTURE = 75


def include_folder() -> Path:
    """NVIDIA's headers."""
    return installation.root() / "include"


def compile_ptx(
    source: str | Path,
    arch: int = 90,
    defines: Mapping[str, object] | None = None,
    includes: Sequence[str | Path] = (),
    flags: Sequence[str] = (),
) -> str:
    """PTX with line information for CUDA C++, given as text or a file. Raises BuildError with nvcc's message."""
    if isinstance(source, str):
        path = cache.cache_folder("sources") / cache.digest(source) / "source.cu"
        if not cache.is_intact(path):
            with cache.locked(path.parent):
                cache.write_atomically(path, source.encode())
                cache.seal(path)
        source = path
    folders = [*map(str, includes), str(installation.OWN_HEADERS)]
    command = [str(installation.program("nvcc")), "-ptx", f"-arch=compute_{max(arch, OLDEST_ARCHITECTURE)}"]
    command += [f"-D{name}={value}" for name, value in (defines or {}).items()]
    command += [f"-I{folder}" for folder in folders]
    command += [*flags, *([] if "-G" in flags else ["-lineinfo"]), "-x", "cu", os.fspath(source)]
    key = dependencies.command_key(command)
    ptx = dependencies.load("ptx", key)
    if ptx is None:
        with tempfile.TemporaryDirectory() as work:
            started = time.time_ns()
            outputs = ["-o", f"{work}/out.ptx", "-MD", "-MF", f"{work}/out.d"]
            result = subprocess.run([*command, *outputs], capture_output=True)
            if result.returncode:
                raise BuildError((result.stdout + result.stderr).decode(errors="replace"))
            ptx = Path(work, "out.ptx").read_bytes()
            dependencies.store("ptx", key, ptx, dependencies.read_make_rule(Path(work, "out.d")), folders, started)
    return ptx.decode(errors="replace")
