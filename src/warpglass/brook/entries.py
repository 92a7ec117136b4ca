"""The CUDA kernel that applies a translated Brook kernel to whole streams.

Its parameters are plain numbers and pointers: three sizes, then for each Brook parameter either a constant's
components, or a stream's address and three sizes. `calls.py` passes them in that order.
"""

from collections.abc import Sequence

from warpglass.brook.elements import ELEMENTS
from warpglass.brook.syntax import Definition, Parameter, Role

NAMESPACE = "kernels"
FAN_IN = 8  # how many elements one thread of a reduction combines


def entry(definition: Definition, indexed: Sequence[Parameter]) -> str:
    """`indexed` are the streams whose positions the kernel asks for."""
    declarations = ["int depth, int height, int width", *map(_declaration, definition.parameters)]
    streams = [parameter for parameter in definition.parameters if parameter.role != Role.CONSTANT]
    step = _reduction_step(definition) if definition.is_reduction else _map_step(definition, indexed)
    lines = [
        f"__global__ void {definition.name}({', '.join(declarations)}) {{",
        "    const brook::Shape shape{depth, height, width};",
        *(f"    {_view(parameter)}" for parameter in streams),
        "    for (unsigned i = brook::first_element(); i < shape.size(); i += brook::thread_count()) {",
        *(f"        {line}" for line in step),
        "    }",
        "}",
    ]
    return "\n".join(lines)


def _map_step(definition: Definition, indexed: Sequence[Parameter]) -> list[str]:
    outputs = definition.with_role(Role.OUTPUT)
    arguments = [
        *map(_argument, definition.parameters),
        *(f"{each.name}_stream.position(shape, i)" for each in indexed),
    ]
    return [
        *(f"{_type(output)} {output.name}_value{{}};" for output in outputs),
        f"brook::program::{definition.name}({', '.join(arguments)});",
        *(f"{output.name}_stream.data[i] = {output.name}_value;" for output in outputs),
    ]


def _reduction_step(definition: Definition) -> list[str]:
    """Shortens the middle axis: each thread combines neighbours along it, in order."""
    [given], [result] = definition.with_role(Role.INPUT), definition.with_role(Role.REDUCTION)
    arguments = [f"{each.name}_stream.data[j]" if each is given else _argument(each) for each in definition.parameters]
    return [
        f"const brook::Run run = {given.name}_stream.run(shape, i, {FAN_IN});",
        f"{_type(result)} {result.name}_value = {given.name}_stream.data[run.first];",
        "for (unsigned j = run.first + width; j <= run.last; j += width)",
        f"    brook::program::{definition.name}({', '.join(arguments)});",
        f"{result.name}_stream.data[i] = {result.name}_value;",
    ]


def _declaration(parameter: Parameter) -> str:
    element, name = ELEMENTS[parameter.type], parameter.name
    if parameter.role == Role.CONSTANT:
        return ", ".join(f"{element.scalar} {component}" for component in _components(parameter))
    return f"{element.scalar}* {name}_data, int {name}_depth, int {name}_height, int {name}_width"


def _view(parameter: Parameter) -> str:
    name, element = parameter.name, _type(parameter)
    sizes = f"{{{name}_depth, {name}_height, {name}_width}}"
    return f"const brook::Stream<{element}> {name}_stream{{({element}*){name}_data, {sizes}}};"


def _argument(parameter: Parameter) -> str:
    match parameter.role:
        case Role.CONSTANT:
            return f"{_type(parameter)}({', '.join(_components(parameter))})"
        case Role.INPUT:
            return f"{parameter.name}_stream.resized(shape, i)"
        case Role.GATHER:
            return f"{{{parameter.name}_stream}}"
        case _:
            return f"{parameter.name}_value"


def _components(parameter: Parameter) -> list[str]:
    return [f"{parameter.name}_{letter}" for letter in "xyzw"[: ELEMENTS[parameter.type].width]]


def _type(parameter: Parameter) -> str:
    return f"brook::{parameter.type}" if ELEMENTS[parameter.type].width > 1 else parameter.type
