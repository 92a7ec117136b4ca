"""C++ names as people write them."""

import ctypes
import functools


@functools.lru_cache(maxsize=4096)
def demangle(symbol: str) -> str:
    """With its parameter types. A name that is not mangled stays as it is."""
    if not symbol.startswith("_Z"):
        return symbol
    try:
        library = ctypes.CDLL("libstdc++.so.6")
    except OSError:
        return symbol
    function = library["__cxa_demangle"]
    function.restype, function.argtypes = ctypes.c_void_p, [ctypes.c_char_p, *[ctypes.c_void_p] * 3]
    text = function(symbol.encode(errors="replace"), None, None, None)
    if not text:
        return symbol
    name = ctypes.string_at(text).decode(errors="replace")
    ctypes.CDLL(None).free(ctypes.c_void_p(text))
    return name


def readable(symbol: str) -> str:
    """A kernel's name with its template arguments, but without its result and parameters."""
    name, depth = demangle(symbol), 0
    for index in range(len(name) - 1, 0, -1) if name.endswith(")") else ():
        depth += {")": 1, "(": -1}.get(name[index], 0)
        if not depth:
            name = name[:index]
            break
    return name.removeprefix("void ").replace("(anonymous namespace)::", "")
