"""Builds the C libraries that programs link against."""

from __future__ import annotations

import os
import re
import sys
from pathlib import Path

from warpglass import cache, platform
from warpglass.capi import exports
from warpglass.capi.shim import catalogue
from warpglass.errors import WarpglassError
from warpglass.toolchain import disk_space, native

_CORE = "libwarpglass.so"
_REDIRECT = "redirect.so"
_SHIM = Path(__file__).parent / "shim"
_PACKAGE_PARENT = Path(__file__).parents[2]
_CORE_SOURCES = (
    "shim.h", "registrations.h", "dispatch.c", "python.c", "ending.c", "backtrace.c", "registrations.c",
)  # fmt: skip
_LINK_FLAGS = ("-Wl,-rpath,$ORIGIN", "-Wl,-z,nodelete", "-ldl")


def library_folder() -> Path:
    """The folder of libcudart, libcuda and the rest.

    It stays the same for one installation, so programs that were linked to it outlast an upgrade.
    """
    folder = cache.cache_folder("libraries", lasting=True) / cache.digest(sys.prefix, str(_PACKAGE_PARENT))
    version = _version()
    if not _is_current(folder, version):
        with disk_space.explained(), cache.locked(folder):
            if not _is_current(folder, version):
                _build(folder)
                cache.store("libraries", f"version of {folder}", version)
    return folder


def redirection(folder: Path) -> dict[str, str]:
    """Variables with which a process loads the libraries in `folder`, whatever its own search path says."""
    glibc = tuple(map(int, re.findall(r"\d+", os.confstr("CS_GNU_LIBC_VERSION") or "")))
    if glibc < (2, 35):  # whose loader makes every call to a library slow once there is an auditor
        return {}
    auditors = [str(folder / _REDIRECT), *os.environ.get("LD_AUDIT", "").split(os.pathsep)]
    return {"LD_AUDIT": os.pathsep.join(filter(None, dict.fromkeys(auditors)))}


def python_library() -> Path:
    """The shared libpython that a C program loads to run us."""
    import sysconfig

    names = [sysconfig.get_config_var("INSTSONAME"), f"libpython{sysconfig.get_config_var('LDVERSION')}.so.1.0"]
    system = Path(sysconfig.get_config_var("LIBDIR") or "/usr/lib")
    folders = [Path(sys.base_prefix, "lib"), system, system / (sysconfig.get_config_var("MULTIARCH") or "")]
    candidates = [folder / name for folder in folders for name in names if name and ".so" in name]
    return next((path for path in candidates if path.exists()), Path(names[-1]))  # else the loader may know it


def _version() -> bytes:
    """Changes whenever the libraries would."""
    headers = [path for library in catalogue.LIBRARIES.values() for path in catalogue.header_paths(library)]
    stamps = [f"{path} {status.st_size} {status.st_mtime_ns}" for path in headers for status in [path.stat()]]
    return cache.digest(cache.code_identity(), sys.version, *stamps).encode()


def _is_current(folder: Path, version: bytes) -> bool:
    libraries = catalogue.LIBRARIES.values()
    return (
        cache.load("libraries", f"version of {folder}") == version
        and all(
            cache.is_intact(folder / name) for name in [_CORE, _REDIRECT, *(library.soname for library in libraries)]
        )
        and all((folder / library.link_name).is_symlink() for library in libraries)
    )


def _build(folder: Path) -> None:
    core = _build_core()
    _install(core, folder)
    _install(_build_redirect(folder), folder)
    for library in catalogue.LIBRARIES.values():
        _install(_build_library(library, core), folder)
        link = cache.draft_path(folder / library.link_name)
        link.symlink_to(library.soname)
        link.replace(folder / library.link_name)


def _install(library: Path, folder: Path) -> None:
    cache.write_atomically(folder / library.name, library.read_bytes(), 0o777)
    cache.seal(folder / library.name)


def _build_core() -> Path:
    if not sys.executable:
        raise WarpglassError("cannot build the CUDA libraries: the path of the Python interpreter is unknown")
    constants = {"executable": sys.executable, "library": str(python_library()), "bootstrap": _bootstrap()}
    sources = _read(*_CORE_SOURCES) | platform.c_sources("enter.S")
    sources["installation.c"] = "".join(
        f"const char python_{name}[] = {_c_string(value)};\n" for name, value in constants.items()
    )
    flags = ["enter.S", "-fvisibility=hidden", f"-Wl,-soname,{_CORE}", *_LINK_FLAGS]
    return native.shared_library(_CORE, sources, flags)


def _build_redirect(folder: Path) -> Path:
    names = (library.soname for library in catalogue.LIBRARIES.values())
    pairs = "".join(f"{_c_string(name)}, {_c_string(str(folder / name))},\n" for name in names)
    table = f"const char folder[] = {_c_string(str(folder))}, *const replacements[] = {{\n{pairs}0}};\n"
    return native.shared_library(_REDIRECT, _read("redirect.c") | {"replacements.c": table}, ["-D_GNU_SOURCE"])


def _build_library(library: catalogue.CLibrary, core: Path) -> Path:
    sources = platform.c_sources("stubs.S")
    names = catalogue.declared_names(library) | catalogue.written_names(library)
    if library.c_source:
        sources |= _read(library.c_source, "registrations.h")
        names -= set(re.findall(library.pattern, sources[library.c_source]))
    if library.per_thread_forms:
        names |= {name + suffix for name in names for suffix in exports.PER_THREAD_SUFFIXES}
    sources["entries.inc"] = "".join(f"entry {name}\n" for name in sorted(names))
    flags = ["stubs.S", f'-DLIBRARY="{library.name}"', str(core), f"-Wl,-soname,{library.soname}", *_LINK_FLAGS]
    if library.loads:
        flags += ["-Wl,--no-as-needed", str(_build_library(catalogue.LIBRARIES[library.loads], core))]
    if library.versioned:
        sources["versions"] = f"{library.soname} {{ global: cu*; nvrtc*; __cuda*; local: *; }};\n"
        flags.append("-Wl,--version-script=versions")
    return native.shared_library(library.soname, sources, flags)


def _bootstrap() -> str:
    """Python that makes this package and its dependencies importable, with no help from the environment."""
    from importlib.util import find_spec

    folders = [str(_PACKAGE_PARENT)]
    folders += [path for path in sys.path if os.path.basename(path) in ("site-packages", "dist-packages")]
    for dependency in filter(None, map(find_spec, ("numpy", "llvmlite", "scipy", "nvidia"))):
        folders += map(os.path.dirname, dependency.submodule_search_locations or ())
    unique = list(dict.fromkeys(map(os.path.abspath, folders)))
    return f"import sys\nsys.path += [folder for folder in {unique!a} if folder not in sys.path]"


def _read(*names: str) -> dict[str, str]:
    return {name: (_SHIM / name).read_text() for name in names}


def _c_string(text: str) -> str:
    return '"' + "".join(f"\\{byte:03o}" for byte in os.fsencode(text)) + '"'
