"""C++ names as people write them."""

import ctypes
import functools
import re

# Under -rdc, nvcc makes a static name unique with a tag of the given length.
_STATIC_PREFIX = re.compile(r"__nv_static_(\d+)_")
# Namespaces that nobody writes: anonymous ones, and those that hold a library's version.
_HIDDEN_NAMESPACE = re.compile(r"(\(anonymous namespace\)|\b(CUB|THRUST)_\d+_SM_\w+|(?<=cuda::std::)__\d+)::")
# Numba puts a kernel in its Python module, and tags it with a version and its compiler's flags.
_NUMBA_NAME = re.compile(r"(?:[^\[]*::)?([^:\[]+)\[abi:v\d+\]")
_LONGEST_BRIEF_NAME = 80


@functools.lru_cache(maxsize=4096)
def demangle(symbol: str) -> str:
    """With its parameter types. A name that is not mangled stays as it is."""
    if prefix := _STATIC_PREFIX.match(symbol):
        symbol = symbol[prefix.end() + int(prefix[1]) + 1 :] or symbol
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
    name = _split_parameters(demangle(symbol))[0]
    if from_numba := _NUMBA_NAME.match(name):
        return from_numba[1]
    return _HIDDEN_NAMESPACE.sub("", name.removeprefix("void "))


def is_from_numba(symbol: str) -> bool:
    """Whether Numba named this kernel."""
    return bool(_NUMBA_NAME.match(demangle(symbol)))


def function_name(symbol: str) -> str:
    """The readable name of any device function or variable, without the namespace that nvcc gives a static one."""
    name = _split_parameters(re.sub(r"(?<=\))( const| volatile| &+)+$", "", readable(symbol)))[0]
    return without_static_namespace(name if name.rpartition("::")[2] != "operator" else f"{name}()")


def without_static_namespace(name: str) -> str:
    """nvcc puts a static function in a namespace that is named after its file."""
    return re.sub(r"\b_INTERNAL_\w+::", "", name)


def names_function(given: str, name: str) -> bool:
    """Whether what the user typed means this readable name. Namespaces and template arguments may be left out."""
    bare = name
    while bare != (shorter := re.sub(r"<[^<>]*>", "", bare)):
        bare = shorter
    pattern = " ?".join(map(re.escape, given.replace(" ", "")))  # a template's name follows its result type
    return any(re.search(rf"(^|::| ){pattern}$", each) for each in (name, bare))


def with_parameters(symbol: str) -> str:
    """The readable name, told apart from its overloads."""
    return readable(symbol) + _HIDDEN_NAMESPACE.sub("", _split_parameters(demangle(symbol))[1])


def _split_parameters(name: str) -> tuple[str, str]:
    if not name.endswith(")"):
        return name, ""
    depth = 0
    for index in range(len(name) - 1, 0, -1):
        depth += {")": 1, "(": -1}.get(name[index], 0)
        if not depth:
            return name[:index], name[index:]
    return name, ""


def brief(symbol: str) -> str:
    """The readable name, for a message."""
    return shortened(readable(symbol))


def shortened(name: str) -> str:
    """A demangled name, cut off at its template arguments if it is long."""
    name = _HIDDEN_NAMESPACE.sub("", name)
    template, has_arguments, _ = name.partition("<")
    return f"{template}<...>" if has_arguments and len(name) > _LONGEST_BRIEF_NAME else name


def variable_name(symbol: str) -> str:
    """Without the function or namespace that it is declared in."""
    return demangle(symbol).rpartition("::")[2]
