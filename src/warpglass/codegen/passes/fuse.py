"""Fusing a multiplication into the additions that use it, where ptxas would.

LLVM is never allowed to, or results would depend on the CPU and on the probes.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

from warpglass.codegen.body import CONTROL, Body, Statement, make, written
from warpglass.ptx import ir

_TYPES = frozenset({"f32", "f64", "f16", "f16x2", "bf16", "bf16x2"})


@dataclass(frozen=True)
class _Product:
    factors: tuple[ir.Operand, ir.Operand]  # copies, which nothing assigns again
    modifiers: tuple[str, ...]
    is_negated: bool = False


def fuse(body: Body) -> None:
    statements: list[Statement] = []
    products: dict[ir.Operand, _Product] = {}
    for at in body.statements:
        if isinstance(at, ir.Label) or at.opcode in CONTROL:
            products.clear()
            statements.append(at)
            continue
        product = _product_made(body, at, products, statements)
        statements += _fused(body, at, products) if at.opcode in ("add", "sub") and products else [at]
        for register in written(at) if products else ():
            products.pop(register, None)
        if product:
            products[at.operands[0]] = product
    body.statements = statements


def _is_unrounded(at: ir.Instruction) -> bool:
    return (
        len(at.operands) == 3
        and bool(at.modifiers)
        and at.modifiers[-1] in _TYPES
        and set(at.modifiers[:-1]) <= {"ftz", "sat"}
    )


def _product_made(
    body: Body, at: ir.Instruction, products: dict[ir.Operand, _Product], out: list[Statement]
) -> _Product | None:
    if at.guard or len(at.operands) < 2 or not isinstance(at.operands[0], ir.Reg):
        return None
    if at.opcode == "mul" and _is_unrounded(at) and "sat" not in at.modifiers:
        copies = [body.new_register(x.type) if isinstance(x, ir.Reg) else x for x in at.operands[1:]]
        for copy, factor in zip(copies, at.operands[1:], strict=True):
            if isinstance(factor, ir.Reg):
                out.append(make(at, f"mov.{factor.type}", copy, factor))
        return _Product((copies[0], copies[1]), at.modifiers)
    product = products.get(at.operands[1]) if at.opcode in ("mov", "neg") else None
    if product and at.opcode == "neg":
        return (
            replace(product, is_negated=not product.is_negated) if at.modifiers[-1] == product.modifiers[-1] else None
        )
    return product


def _fused(body: Body, at: ir.Instruction, products: dict[ir.Operand, _Product]) -> list[ir.Instruction]:
    if not _is_unrounded(at):
        return [at]
    result, type = at.operands[0], at.modifiers[-1]
    for position in (1, 2):
        product = products.get(at.operands[position])
        if product is None or product.modifiers != tuple(word for word in at.modifiers if word != "sat"):
            continue
        (a, b), c, steps = product.factors, at.operands[3 - position], []
        if product.is_negated != (at.opcode == "sub" and position == 2):
            steps.append(make(at, f"negate.{type}", negated := body.new_register(type), a))
            a = negated
        if at.opcode == "sub" and position == 1:
            steps.append(make(at, f"negate.{type}", negated := body.new_register(type), c))
            c = negated
        return [*steps, make(at, ".".join(("fma.rn", *at.modifiers)), result, a, b, c, guarded=True)]
    return [at]
