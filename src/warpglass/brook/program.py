"""Brook source, compiled for a device."""

import os
import re

from warpglass.brook import origin, streams, syntax, tokens, translation
from warpglass.brook.calls import Kernel
from warpglass.brook.tokens import BrookError
from warpglass.errors import BuildError
from warpglass.host.device import Device
from warpglass.host.errors import SymbolError

_TRANSLATED_SWIZZLE = re.compile(r"\b(?:swizzle|mask)<([0-3](?:, [0-3])*)>\(\)")


class Program:
    """What `compile` returns. A kernel is `program.name` or `program["name"]`; `cuda` is the translation."""

    def __init__(self, source: origin.Source, device: Device) -> None:
        self.device = device
        definitions, self.cuda = _translate(source)
        try:
            module = device.compile(self.cuda)
        except BuildError as error:
            raise BrookError(_in_brooks_terms(str(error))) from None
        self._definitions = {each.name: each for each in definitions}
        self._kernels = {each.name: Kernel(each, module, device) for each in definitions if not each.why_only_a_helper}

    def __getitem__(self, name: str) -> Kernel:
        if name in self._kernels:
            return self._kernels[name]
        if helper := self._definitions.get(name):
            raise SymbolError(f"{name} ({helper.place}) is only for other kernels to call: {helper.why_only_a_helper}")
        raise SymbolError(f"the program has no kernel {name}; it has {', '.join(self._kernels) or 'none'}")

    def __getattr__(self, name: str) -> Kernel:
        if name.startswith("_"):
            raise AttributeError(name)
        return self[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._kernels]

    def __repr__(self) -> str:
        return f"<brook.Program with {', '.join(self._kernels) or 'no kernels'}>"


def compile(source: str | os.PathLike[str], device: Device | None = None) -> Program:
    """Build Brook kernels, given as text or a Path. Raises BrookError, which names the user's own line."""
    return Program(origin.read(source), device or streams.default_device())


def translate(source: str | os.PathLike[str]) -> str:
    """The CUDA C++ for Brook kernels, without compiling it."""
    return _translate(origin.read(source))[1]


def _translate(source: origin.Source) -> tuple[list[syntax.Definition], str]:
    found = tokens.split(source)
    definitions = syntax.parse(source, found)
    if not definitions:
        example = "kernel void scale(float k, float a<>, out float b<>) { b = k * a; }"
        raise BrookError(f"{source.file}:{source.first_line}: there is no kernel here; one looks like `{example}`")
    return definitions, translation.to_cuda(source, found, definitions)


def _in_brooks_terms(message: str) -> str:
    """nvcc's errors, without the generated file's name, the header's candidates or its C++ type names."""
    errors = re.findall(r"^(.+)\((\d+)\): error(?: #[\w-]+)?: (.*(?:\n[ \t]+\S.*)*)", message, re.MULTILINE)
    text = "\n".join(f"{file}:{line}: {description}" for file, line, description in errors) or message
    text = re.sub(r"brook::Vector<(float|int|double|bool), (\d)>", r"\1\2", text)
    text = text.replace("modifiable lvalue", "modifiable lvalue; to write to a stream, declare it `out`")
    text = _TRANSLATED_SWIZZLE.sub(lambda call: "".join("xyzw"[int(each)] for each in call[1].split(", ")), text)
    text = re.sub(r"\n +\^$", "", text, flags=re.MULTILINE)  # its column is the translation's
    return re.sub(r"\bbrook::(program::)?", "", text)
