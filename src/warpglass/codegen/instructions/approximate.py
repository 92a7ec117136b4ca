"""The `.approx` instructions."""

from __future__ import annotations

from warpglass.codegen.instructions.rounding import canonical, flush
from warpglass.codegen.operation import Operation
from warpglass.codegen.registry import instruction
from warpglass.codegen.values import intrinsic

FUNCTIONS = {"ex2": "exp2", "lg2": "log2", "sin": "sin", "cos": "cos", "tanh": "tanh", "sqrt": "sqrt", "rsqrt": "sqrt"}


@instruction(*(f"{name}.approx" for name in (*FUNCTIONS, "rcp")), types={"f32", "f64"})
def function(op: Operation) -> None:
    a = flush(op.source(1)) if op.flag("ftz") else op.source(1)
    result = a if op.opcode == "rcp" else intrinsic(FUNCTIONS[op.opcode], a)
    result = canonical(1.0 / result if op.opcode in ("rcp", "rsqrt") else result)
    op.write(flush(result) if op.flag("ftz") else result)


@instruction("div.approx", "div.full", types={"f32"})
def div(op: Operation) -> None:
    a, b = (flush(value) if op.flag("ftz") else value for value in op.sources(count=2))
    op.write(canonical(flush(a / b) if op.flag("ftz") else a / b))
