"""Finds the submissions that the user named, and packs each with the files that it needs."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from warpglass import user_text
from warpglass.batch import makefiles
from warpglass.batch.task import File, Plan, Task
from warpglass.errors import WarpglassError
from warpglass.toolchain.options import SOURCE_SUFFIXES

MOST_BYTES = 256 * 2**20  # of one submission, and of the shared files
_PLACEHOLDER = re.compile(r"\{(name)?\}")
_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*"([^"\n\0]+)"', re.MULTILINE)
_IMPORT = re.compile(rb"(?:^|[;:])[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., \t]+))", re.MULTILINE)
_MISNAMED = re.compile(r"\.cu(\.txt)?$", re.IGNORECASE)
_MAY_BE_WORK = re.compile(r"\.(cu|cu\.txt|c|cc|cpp|py|ipynb|zip|tar|tgz|gz|bz2|xz|7z|rar)$", re.IGNORECASE)
_RULE_FOR_OBJECT = re.compile(rb"\S+\.o\b[^\n:]*:")
_OBJECT_MAGIC = (b"\x7fELF", b"!<arch>\n")


class Packer:
    """`stdin` and `expected` are paths. In them, {} is each submission's path less its suffix; {name} is its end."""

    def __init__(self, plan: Plan, shared: Sequence[Path], stdin: str | None, expected: str | None) -> None:
        self._plan, self._stdin, self._expected = plan, stdin, expected
        self._shared = _read_shared(shared)
        self._shared_sources = [path.name for path in shared if path.name.endswith(SOURCE_SUFFIXES)]
        # Read once, since either may be a pipe.
        self._common = {
            name: _read_bytes(Path(name)) for name in (stdin, expected) if name and not _PLACEHOLDER.search(name)
        }

    def find(self, paths: Sequence[str]) -> list[str]:
        """The submissions among `paths`, in order. A folder with no Makefile stands for the programs in it."""
        shared = {file.origin for file in self._shared.values()}
        names = [name for path in paths for name in self._expand(path) or [path]]
        return [name for name in dict.fromkeys(names) if os.path.abspath(name) not in shared]

    def overlooked(self, paths: Sequence[str], found: Sequence[str]) -> list[str]:
        """What lies directly in the folders among `paths` and may be someone's work, but gave no submission."""
        used = [Path(os.path.abspath(name)) for name in (*found, *(file.origin for file in self._shared.values()))]
        covered = {*used, *(parent for path in used for parent in path.parents)}
        folders = [path for path in paths if os.path.isdir(path) and path not in found and os.access(path, os.R_OK)]
        return sorted(
            entry.path
            for folder in folders
            for entry in os.scandir(folder)
            if not entry.name.startswith((".", "__"))
            and (entry.is_dir() or _MAY_BE_WORK.search(entry.name))
            and Path(os.path.abspath(entry.path)) not in covered
        )

    def companions(self, names: Sequence[str]) -> list[Path]:
        """The files of standard input and of expected output that these submissions use."""
        patterns = filter(None, (self._stdin, self._expected))
        return [_companion_path(pattern, Path(os.path.abspath(name))) for pattern in patterns for name in names]

    def pack(self, name: str) -> Task:
        """Raises WarpglassError if the submission cannot be read."""
        path = Path(os.path.abspath(name))
        if os.path.isdir(path):
            if not self._is_made(path):
                raise WarpglassError(f"{name} holds neither a Makefile nor a .cu file")
            root, directory, sources = path, path, []
            # Whatever was built on another machine would look up to date to make.
            files = {key: file for key, file in _read_all(_walk(path), root).items() if not _is_built(file)}
            folders = tuple(sorted(str(folder.relative_to(root)) for folder, _ in _folders(path)))
        else:
            directory, sources = path.parent, self._sources_for(path)
            needed = _with_modules(path) if path.suffix == ".py" else _with_headers(path)
            root = Path(os.path.commonpath([each.parent for each in needed]))
            files, folders = _read_all(needed, root), ()
        inside = directory.relative_to(root)
        files |= {str(inside / key): file for key, file in self._shared.items()}
        stdin, expected = self._companion(self._stdin, path, optional=True), self._companion(self._expected, path)
        stdin = user_text.as_utf8(stdin or b"")
        return Task(name, self._plan, files, str(root), str(inside), tuple(sources), stdin, expected, folders)

    def _expand(self, path: str) -> list[str]:
        if not os.path.isdir(path) or self._is_made(Path(path)) or not os.access(path, os.R_OK):
            return [path]
        found = []
        for entry in sorted(os.scandir(path), key=lambda entry: entry.name):
            if entry.name.startswith("."):
                continue
            if entry.is_dir(follow_symlinks=False):
                found += self._expand(entry.path)
            elif entry.name.endswith(".cu") or _is_misnamed(entry.path) or _has_makefile(Path(entry.path)):
                found.append(entry.path)
        return found

    def _is_made(self, folder: Path) -> bool:
        return _has_makefile(folder) or any(name in self._shared for name in makefiles.NAMES)

    def _sources_for(self, path: Path) -> list[str]:
        if path.name in self._shared:
            raise WarpglassError(f"{path.name} is also the name of a shared file")
        if path.suffix == ".py":
            return [path.name]
        if _is_misnamed(str(path)):
            raise WarpglassError(f"{path.name} must be renamed to end in .cu")
        if not path.name.endswith(SOURCE_SUFFIXES):
            problem = "is not a source file, a Python script or a folder" if os.path.exists(path) else "does not exist"
            raise WarpglassError(f"{path.name} {problem}")
        return [path.name, *self._shared_sources]

    def _companion(self, pattern: str | None, submission: Path, *, optional: bool = False) -> bytes | None:
        if not pattern:
            return None
        if pattern in self._common:
            return self._common[pattern]
        path = _companion_path(pattern, submission)
        return None if optional and not os.path.exists(path) else _read(path).data


def _companion_path(pattern: str, submission: Path) -> Path:
    stem = submission if os.path.isdir(submission) else submission.with_suffix("")
    return Path(_PLACEHOLDER.sub(lambda match: stem.name if match[1] else str(stem), pattern))


def _has_makefile(folder: Path) -> bool:
    return any(os.path.isfile(folder / name) for name in makefiles.NAMES)


def _is_misnamed(path: str) -> bool:
    """Such as lab.CU, or lab.cu.txt from Notepad, with no lab.cu beside it."""
    meant = _MISNAMED.sub(".cu", path)
    return meant != path and not os.path.exists(meant)


def _is_built(file: File) -> bool:
    is_dependency_list = file.origin.endswith(".d") and _RULE_FOR_OBJECT.match(file.data) is not None
    return is_dependency_list or file.origin.endswith("/CMakeCache.txt") or file.data.startswith(_OBJECT_MAGIC)


def _read_shared(paths: Sequence[Path]) -> dict[str, File]:
    files: dict[str, File] = {}
    for given in paths:
        path = Path(os.path.abspath(given))
        files |= _read_all(_walk(path) if path.is_dir() else [path], path.parent)
    return files


def _walk(folder: Path) -> Iterator[Path]:
    for parent, names in _folders(folder):
        yield from filter(os.path.isfile, (parent / name for name in names))


def _folders(top: Path) -> Iterator[tuple[Path, list[str]]]:
    """Each that is not hidden, with the names of its files."""
    for parent, folders, names in os.walk(top):
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield Path(parent), names


def _with_headers(source: Path) -> list[Path]:
    """The file, and what it includes by a path relative to the including file or to its own folder."""
    found = [source]
    for path in found:  # grows as it is read
        if not os.path.isfile(path):
            continue
        for name in map(os.fsdecode, _INCLUDE.findall(user_text.as_utf8(_read(path).data))):
            for folder in (path.parent, source.parent):
                header = Path(os.path.normpath(folder / name))
                if not os.path.isabs(name) and os.path.isfile(header) and header not in found:
                    found.append(header)
    return found


def _with_modules(script: Path) -> list[Path]:
    """The script, and the modules and packages beside it that it imports."""
    found, seen = [script], set[str]()
    for path in found:  # grows as it is read
        for statement in _IMPORT.finditer(user_text.as_utf8(_read(path).data)):
            for name in map(os.fsdecode, re.findall(rb"(?:^|,)\s*(\w+)", statement[1] or statement[2])):
                if name not in seen:
                    seen.add(name)
                    modules = [script.with_name(f"{name}.py"), *script.with_name(name).rglob("*.py")]
                    found += [module for module in modules if os.path.isfile(module) and module != script]
    return found


def _read_all(paths: Iterable[Path], root: Path) -> dict[str, File]:
    files, total = {}, 0
    for path in paths:
        file = files[str(path.relative_to(root))] = _read(path)
        total += len(file.data)
        if total > MOST_BYTES:
            raise WarpglassError(f"{root} holds more than {MOST_BYTES >> 20} MiB, the most that is sent to a worker")
    return files


def _read(path: Path) -> File:
    if os.path.exists(path) and not os.path.isfile(path):
        raise WarpglassError(f"{path} is not a plain file")
    return File(_read_bytes(path), os.access(path, os.X_OK), str(path))


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            data = stream.read(MOST_BYTES + 1)
    except OSError as error:
        raise WarpglassError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MOST_BYTES:
        raise WarpglassError(f"{path} is larger than {MOST_BYTES >> 20} MiB, the most that is sent to a worker")
    return data
