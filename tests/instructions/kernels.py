"""Packs forms into PTX kernels, and unpacks what those kernels write."""

import re
from dataclasses import dataclass

import numpy as np
from instructions import forms, fusion
from instructions.operands import CASES, WIDTHS, column

FORMS_PER_KERNEL = 40
THREADS = 64
ROW_BYTES = CASES * 8
SLOT_ROWS = 2  # the output starts with each thread's sixteen bytes for atomics

PROLOGUE = """.version 8.8
.target sm_90
.address_size 64
.visible .entry forms(.param .u64 inputs, .param .u64 outputs)
{{
.shared .align 16 .b8 slots[{shared_bytes}];
.reg .pred %p, %q, %r;
.reg .b32 %case, %thread, %flag, %shared;
.reg .b64 %in, %out, %global, %in16, %in32, %in64, %out16, %out32, %out64;
ld.param.u64 %in, [inputs];
ld.param.u64 %out, [outputs];
cvta.to.global.u64 %in, %in;
cvta.to.global.u64 %out, %out;
mov.u32 %thread, %tid.x;
mov.u32 %case, %ctaid.x;
{find_case}
mov.u32 %shared, slots;
mad.lo.u32 %shared, %thread, 16, %shared;
mad.wide.u32 %global, %case, 16, %out;"""


def results_of(form):
    """The result registers that a form names, each with the number of bits that are stored for it."""
    names = sorted(set(re.findall(r"%(?:[d-h](?:16|32|64)|[pq])\b", form)))
    return [(name, int(name[2:] or 32)) for name in names]


def columns_of(form):
    return list(dict.fromkeys(re.findall(r"%(\w+_[0-3u])\b", form)))


@dataclass(frozen=True)
class Batch:
    """The forms of one kernel. A uniform kernel has one thread to a block, so no operand varies within a warp."""

    chapter: str
    number: int
    forms: tuple[str, ...]

    @property
    def name(self):
        return f"{self.chapter}-{self.number}"

    @property
    def columns(self):
        return columns_of(" ".join(self.forms))

    @property
    def output_bytes(self):
        return ROW_BYTES * (SLOT_ROWS + sum(len(results_of(form)) for form in self.forms))

    def inputs(self):
        return b"".join(column(name).tobytes().ljust(ROW_BYTES, b"\0") for name in self.columns)

    def ptx(self, uniform=False):
        find_case = "" if uniform else f"mad.lo.u32 %case, %case, {THREADS}, %thread;"
        lines = [PROLOGUE.format(shared_bytes=16 * THREADS, find_case=find_case)]
        for bits in (16, 32, 64):
            lines.append(f".reg .b{bits} " + ", ".join(f"%{letter}{bits}" for letter in "defghtuvw") + ";")
            lines += [f"mad.wide.u32 %{side}{bits}, %case, {bits // 8}, %{side};" for side in ("in", "out")]
        for row, name in enumerate(self.columns):
            lines += load(name, row * ROW_BYTES)
        row = SLOT_ROWS
        for form in self.forms:
            lines.append(f"{form};")
            for register, bits in results_of(form):
                lines += store(register, bits, row * ROW_BYTES)
                row += 1
        return "\n".join([*lines, "ret;", "}", ""])

    def run(self, gpu, uniform=False):
        """Each form's results, as one array for each register."""
        threads = 1 if uniform else THREADS
        output = gpu.run(self.ptx(uniform), CASES // threads, threads, self.inputs(), self.output_bytes)
        offsets = iter(range(SLOT_ROWS * ROW_BYTES, len(output), ROW_BYTES))
        return {
            form: [np.frombuffer(output, f"u{bits // 8}", CASES, next(offsets)) for _, bits in results_of(form)]
            for form in self.forms
        }


def load(name, offset):
    kind = name.split("_")[0]
    if kind == "pred":
        return [f".reg .pred %{name};", f"ld.global.b32 %flag, [%in32+{offset}];", f"setp.ne.u32 %{name}, %flag, 0;"]
    bits = WIDTHS[kind]
    return [f".reg .b{bits} %{name};", f"ld.global.b{bits} %{name}, [%in{bits}+{offset}];"]


def store(register, bits, offset):
    if register in ("%p", "%q"):
        return [f"selp.u32 %flag, 1, 0, {register};", f"st.global.b32 [%out32+{offset}], %flag;"]
    return [f"st.global.b{bits} [%out{bits}+{offset}], {register};"]


def batches():
    for chapter in [*forms.CHAPTERS, fusion.fusion]:
        unique = tuple(dict.fromkeys(chapter()))
        size = 1 if chapter is fusion.fusion else FORMS_PER_KERNEL
        for number, start in enumerate(range(0, len(unique), size)):
            yield Batch(chapter.__name__, number, unique[start : start + size])
