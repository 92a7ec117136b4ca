"""Modules of LLVM IR as object files, from the disk cache or from LLVM on every core."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping

from warpglass import cache, settings
from warpglass.native import jit
from warpglass.platform.own_threads import OwnThread


def key_of(text: str) -> str:
    """That of its optimised object file."""
    return cache.digest(cache.code_identity(), jit.version(), repr(jit.chosen_cpu()), text)


def object_files(modules: Mapping[str, str], kernel: str, *, is_quick: bool) -> dict[str, bytes]:
    """By the function that each defines. All but the kernel are routines, which are cached one by one."""
    found = {name: (name != kernel and cache.load("kernels", key_of(text))) or b"" for name, text in modules.items()}
    missing = sorted((name for name, code in found.items() if not code), key=lambda name: -len(modules[name]))
    cpu, waiting, errors = jit.chosen_cpu(), iter(missing), list[Exception]()

    def work() -> None:
        try:
            for name in waiting:
                found[name] = (jit.quick_code if is_quick and name == kernel else jit.machine_code)(modules[name], cpu)
                if name != kernel:
                    cache.store("kernels", key_of(modules[name]), found[name])
        except Exception as error:
            errors.append(error)

    helpers = []
    with contextlib.suppress(RuntimeError):  # Python is shutting down, or the process may have no more threads
        for _ in range(min(settings.threads(), len(missing)) - 1):
            (helper := OwnThread(target=work)).start()
            helpers.append(helper)
    work()
    for helper in helpers:
        helper.join()
    if errors:
        raise errors[0]
    return found
