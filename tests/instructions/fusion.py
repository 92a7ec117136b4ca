"""Sequences that show when ptxas fuses a `mul` with an `add` or `sub`. Each is a kernel of its own.

They read `A`, `B`, `C` and `D`, write `X`, `Y` and `Z`, and have `T`, `U` and `V` for scratch; `.F` is the type.
"""

import re

from instructions.forms import width

SKIP = "@%pred_0 bra SKIP; st.global.b32 [%global], %i32_0"
LOOP = "add.u32 %w32, %w32, 1; setp.le.u32 %r, %w32, %few_0; @%r bra LOOP"

ANY_TYPE = [
    "mul.F T, A, B; add.F X, T, C",
    "mul.F T, A, B; add.F X, C, T",
    "mul.F T, A, B; sub.F X, T, C",
    "mul.F T, A, B; sub.F X, C, T",
    "mul.rn.F T, A, B; add.F X, T, C",
    "mul.F T, A, B; add.rn.F X, T, C",
    "mul.F T, A, B; add.F X, T, C; add.F Y, T, D",
    "mul.F T, A, B; add.F X, T, C; sub.F Y, D, T; sub.F Z, T, A",
    "mul.F Y, A, B; add.F X, Y, C",
    "mul.F T, A, B; add.F X, T, C; mul.F Y, T, D",
    "mul.F T, A, B; add.F X, T, C; add.rn.F Y, T, D",
    "mul.F T, A, B; add.F X, T, T",
    "mul.F T, A, B; mul.F U, C, D; add.F X, T, U",
    "mul.F T, A, B; mul.F U, C, D; add.F X, U, T",
    "mul.F T, A, B; mul.F U, C, D; sub.F X, T, U",
    "mul.F T, A, B; mul.F U, C, D; sub.F X, U, T",
    "mul.F Y, A, B; mul.F U, C, D; add.F X, Y, U",
    "mul.F T, A, B; mul.F Y, C, D; add.F X, T, Y",
    "mul.F Y, A, B; mul.F Z, C, D; add.F X, Y, Z",
    "mul.F T, A, B; mul.F U, C, D; add.F X, T, U; sub.F Y, T, U",
    "mul.F T, A, B; mul.F U, C, D; sub.F X, T, U; add.F Y, T, D",
    "mul.F T, A, B; mul.F U, C, D; sub.F X, T, U; add.F Y, U, A",
    "mul.F T, A, B; neg.F U, T; add.F X, U, C",
    "mul.F T, A, B; abs.F U, T; add.F X, U, C",
    "mul.F T, A, B; mov.B U, T; add.F X, U, C",
    "mul.F T, A, B; mul.F U, T, C; add.F X, U, D",
    "mul.F T, A, B; add.F U, T, C; add.F X, U, D",
    "mul.F T, A, B; fma.rn.F X, C, D, T",
    "mul.F T, A, B; add.F X, T, C; fma.rn.F Y, C, D, T",
    "mov.B U, A; mul.F T, U, B; mov.B U, D; add.F X, T, C; add.F Y, U, C",
    "mul.F X, A, B; add.F X, X, C",
    f"mul.F T, A, B; {SKIP}; SKIP: add.F X, T, C",
    f"mul.F T, A, B; mov.B X, D; {SKIP}; add.F X, T, C; SKIP: mov.B Y, D",
    f"mul.F T, A, B; mov.B Y, D; {SKIP}; add.F Y, T, D; SKIP: add.F X, T, C",
    f"mov.B T, D; {SKIP}; mul.F T, A, B; SKIP: add.F X, T, C",
    f"mul.F T, A, B; mov.B X, C; mov.u32 %w32, 0; LOOP: add.F X, X, T; {LOOP}",
    f"mul.F T, A, B; mov.B Y, D; mov.u32 %w32, 0; LOOP: add.F Y, Y, A; {LOOP}; add.F X, T, C",
    f"mov.B X, C; mov.u32 %w32, 0; LOOP: mul.F T, A, B; add.F X, X, T; {LOOP}",
    "mul.F T, A, B; bar.sync 0; add.F X, T, C",
    "mul.F T, A, B; mov.B X, D; @%pred_0 add.F X, T, C",
    "mov.B T, D; @%pred_0 mul.F T, A, B; add.F X, T, C",
    "mov.B X, D; @%pred_0 mul.F T, A, B; @%pred_0 add.F X, T, C",
    "mul.F T, A, B; selp.B U, T, D, %pred_0; add.F X, U, C",
]

SINGLE_ONLY = [
    "mul.ftz.F T, A, B; add.ftz.F X, T, C",
    "mul.ftz.F T, A, B; add.F X, T, C",
    "mul.F T, A, B; add.ftz.F X, T, C",
    "mul.sat.F T, A, B; add.F X, T, C",
    "mul.F T, A, B; add.sat.F X, T, C",
    "mul.F T, A, B; add.rz.F X, T, C",
    "mul.ftz.F T, A, B; neg.ftz.F U, T; add.ftz.F X, U, C",
    "mul.F T, A, 0f40490FDB; add.F X, T, C",
    "mul.F T, A, 0f40000000; add.F X, T, C",
    "mul.F T, A, B; add.F X, T, 0f40490FDB",
    "mul.F T, A, 0f40490FDB; add.F X, T, 0f402DF854",
    "mul.F Y, A, 0f40490FDB; add.F X, Y, C",
    "mul.F T, A, 0f40490FDB; mul.F U, C, D; sub.F X, T, U",
    "mul.F T, A, B; mul.F U, C, 0f40490FDB; sub.F X, T, U",
    "mul.F T, A, 0f40490FDB; mul.F X, T, 0f402DF854",
    "mul.F T, A, B; add.F X, T, C; setp.lt.F %p, T, D",
    "mul.F T, A, B; sub.F X, T, C; sub.F Y, T, D; sub.F Z, T, A; sub.F H, T, B",
    "mul.F T, A, B; sub.F X, T, C; sub.F Y, T, D; sub.F Z, T, A; sub.F U, T, B; sub.F V, T, U; sub.F H, V, T",
    "div.approx.F T, A, B; add.F X, T, C",
    "div.approx.ftz.F T, A, B; add.ftz.F X, T, C",
    "div.full.F T, A, B; add.F X, T, C",
    "ex2.approx.F T, A; add.F X, T, C",
]


def instance(sequence, type_):
    bits = width(type_)
    registers = {letter: f"%{type_}_{position}" for position, letter in enumerate("ABCD")}
    registers |= {letter: f"%{name}{bits}" for letter, name in zip("XYZHTUV", "defhtuv", strict=True)}
    typed = sequence.replace(".F", f".{type_}").replace(".B", f".b{bits}")
    return re.sub(r"\b[A-Z]\b", lambda letter: registers[letter[0]], typed)


def fusion():
    for type_ in ["f32", "f64", "f16"]:
        yield from (instance(sequence, type_) for sequence in ANY_TYPE)
    for type_ in ["f16x2", "bf16", "bf16x2"]:
        yield from (instance(sequence, type_) for sequence in ANY_TYPE[:4])
    yield from (instance(sequence, "f32") for sequence in SINGLE_ONLY)
