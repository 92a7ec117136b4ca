"""Running code just after a module is imported, so that no client is imported unless the program wants it."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

Hook = Callable[[ModuleType], None]


def install(after: Mapping[str, Hook], before: Mapping[str, Hook]) -> None:
    """Call each hook with the module of that name. An `after` hook runs at once if its module is already there."""
    sys.meta_path.insert(0, _Finder(after, before))
    for name, hook in after.items():
        if module := sys.modules.get(name):
            hook(module)


class _Finder:
    def __init__(self, after: Mapping[str, Hook], before: Mapping[str, Hook]) -> None:
        self._after, self._before = after, before
        self._searching: set[str] = set()  # numba-cuda's own finder asks every other one, as this does

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if (name not in self._after and name not in self._before) or name in self._searching:
            return None
        self._searching.add(name)
        try:
            answers = (finder.find_spec(name, path, target) for finder in sys.meta_path if hasattr(finder, "find_spec"))
            spec = next(filter(None, answers), None)
        finally:
            self._searching.discard(name)
        if spec is not None and spec.loader is not None:
            loader: Any = _Loader(spec.loader, self._before.get(name), self._after.get(name))
            spec.loader = loader
        return spec


class _Loader:
    def __init__(self, loader: Any, before: Hook | None, after: Hook | None) -> None:
        self._loader, self._before, self._after = loader, before, after

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        if self._before:
            self._before(module)
        self._loader.exec_module(module)
        if self._after:
            self._after(module)
