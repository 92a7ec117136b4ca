"""Every form of the matrix instructions, as a kernel with seeded operands.

Each warp reads its registers from a table of shape (register, lane) and writes its results the same way.
"""

import itertools
from dataclasses import dataclass

import numpy as np
from support.bare_driver import PTX_HEADER, seeded
from support.recordings import checksum

BITS = {"f64": 64, "f32": 32, "tf32": 32, "s32": 32, "f16": 16, "bf16": 16, "e4m3": 8, "e5m2": 8}
BITS |= {"s8": 8, "u8": 8, "s4": 4, "u4": 4, "b1": 1}
EXPONENT_BITS = {"f64": 11, "f32": 8, "tf32": 8, "bf16": 8, "f16": 5, "e5m2": 5, "e4m3": 4}
LAYOUTS = ("row", "col")
STYLES = ("integers", "narrow", "wide", "positive", "tiny", "sparse", "corners", "extreme")
TILE_BYTES = 4096


def float_bits(random, kind, style, count):
    exponent_bits = EXPONENT_BITS[kind]
    fraction_bits = BITS[kind] - 1 - exponent_bits
    top = (1 << exponent_bits) - 1
    bias = top >> 1
    sign = random.randint(0, 2, count)
    fraction = random.randint(0, 1 << fraction_bits, count, dtype=np.int64)
    exponent = bias + random.randint(-2, 2, count)
    if style == "integers":
        fraction &= 1 << (fraction_bits - 1)
        exponent = bias + random.randint(0, 2, count)
    elif style == "wide":
        exponent = bias + random.randint(-min(bias, 12), 5, count)
    elif style == "positive":
        sign[:] = 0
    elif style == "tiny":
        exponent = random.choice([0, 0, 1, 2, bias // 2 - 4 if bias > 15 else 3], count)
        fraction >>= random.randint(0, fraction_bits, count)
    elif style == "extreme":
        exponent = np.clip(random.choice([0, bias // 2 - 4, bias, bias * 3 // 2]) + exponent - bias, 0, top - 1)
    elif style == "corners":
        rare = random.randint(0, 24, count) == 0
        exponent = np.where(rare, random.choice([0, top - 1, top], count), exponent)
        fraction = np.where(rare, random.choice([0, 0, 1, (1 << fraction_bits) - 1], count), fraction)
    elif style == "sparse":
        kept = random.randint(0, 3, count) == 0
        exponent = kept * random.randint(0, min(top - 1, bias + 8), count)
        fraction *= kept
    return ((sign << exponent_bits | exponent) << fraction_bits | fraction).astype(np.uint64)


def register_words(random, kind, style, registers):
    """One warp's registers as 32-bit words. A 64-bit register takes two rows' worth."""
    if kind in EXPONENT_BITS:
        count = registers * 32 * max(1, 32 // BITS[kind])
        return float_bits(random, kind, style, count).astype(f"u{BITS[kind] // 8}").view(np.uint32)
    words = random.randint(0, 1 << 32, registers * 32, dtype=np.uint32)
    if kind == "s32" and style in ("corners", "extreme"):
        return (words >> (15 if style == "corners" else 22)) + np.uint32(2**31 - (2**16 if style == "corners" else 512))
    return words


def metadata_words(random, kind):
    choices = [0b0100, 0b1110] if kind == "tf32" else [0b0100, 0b1000, 0b1100, 0b1001, 0b1101, 0b1110]
    nibbles = random.choice(choices, (32, 8)) << np.arange(0, 32, 4)
    return nibbles.sum(axis=1).astype(np.uint32)


def group(prefix, first, count):
    return "{" + ", ".join(f"%{prefix}{first + index}" for index in range(count)) + "}"


def kernel(body, inputs, outputs, input_bytes, output_bytes, width=32):
    size = width // 8
    loads = "".join(f"ld.global.b{width} %i{index}, [%mine + {index * 32 * size}];\n" for index in range(inputs))
    stores = "".join(f"st.global.b{width} [%mine + {index * 32 * size}], %o{index};\n" for index in range(outputs))
    return f"""{PTX_HEADER}.visible .entry probe(.param .u64 inputs, .param .u64 outputs) {{
.reg .b{width} %i<32>, %o<8>;
.reg .b32 %lane, %warp, %row, %word;
.reg .b64 %in, %out, %mine, %generic;
.shared .align 32 .b8 tile[1024];
ld.param.u64 %in, [inputs];
ld.param.u64 %out, [outputs];
mov.u32 %lane, %tid.x;
mov.u32 %warp, %ctaid.x;
mad.wide.u32 %in, %warp, {input_bytes}, %in;
mad.wide.u32 %out, %warp, {output_bytes}, %out;
mad.wide.u32 %mine, %lane, {size}, %in;
{loads}{body}
mad.wide.u32 %mine, %lane, {size}, %out;
{stores}ret;
}}
"""


@dataclass(frozen=True)
class Product:
    """An mma or wmma.mma. `kinds` and `registers` are those of a, b, c and d."""

    instruction: str
    kinds: tuple
    registers: tuple
    selector: int | None = None

    @property
    def name(self):
        return self.instruction if self.selector is None else f"{self.instruction} {self.selector}"

    @property
    def width(self):
        return 64 if self.kinds[0] == "f64" else 32

    @property
    def output_bytes(self):
        return self.registers[3] * 4 * self.width

    @property
    def ptx(self):
        a, b, c, d = self.registers
        operands = [group("o", 0, d), group("i", 0, a), group("i", a, b), group("i", a + b, c)]
        inputs = a + b + c
        if self.selector is not None:
            operands += [f"%i{inputs}", str(self.selector)]
            inputs += 1
        body = f"{self.instruction} {', '.join(operands)};"
        return kernel(body, inputs, d, inputs * 4 * self.width, self.output_bytes, self.width)

    def inputs(self, warps):
        random = seeded(self.name)
        rows = []
        for warp in range(warps):
            style = STYLES[warp % len(STYLES)]
            parts = [register_words(random, self.kinds[which], style, self.registers[which]) for which in range(3)]
            if self.selector is not None:
                parts.append(metadata_words(random, self.kinds[0]))
            rows.append(np.concatenate(parts))
        return np.array(rows)


@dataclass(frozen=True)
class Transfer:
    """An instruction that only moves data. The first two warps' bytes spell their own offsets."""

    name: str
    ptx: str
    output_bytes: int

    def inputs(self, warps):
        table = seeded(self.name).randint(0, 256, (warps, TILE_BYTES)).astype(np.uint8)
        table[0] = np.arange(TILE_BYTES) & 255
        table[1] = np.arange(TILE_BYTES) >> 8
        return table


def fragment_registers(rows, columns, kind):
    return rows * columns * BITS[kind] // (32 * max(32, BITS[kind]))


def mma(shape, a, b, c, d, options="", layouts="row.col", suffix="", selector=None):
    m, n, k = shape
    copies = 4 if (m, a) == (8, "f16") else 1
    stored_k = k if selector is None else k // 2
    sizes = [(m, stored_k, a), (k, n, b), (m, n, c), (m, n, d)]
    registers = tuple(fragment_registers(rows * copies, columns, kind) for rows, columns, kind in sizes)
    opcode = "mma" if selector is None else "mma.sp::ordered_metadata"
    instruction = f"{opcode}.sync.aligned.m{m}n{n}k{k}.{layouts}{options}.{d}.{a}.{b}.{c}{suffix}"
    return Product(instruction, (a, b, c, d), registers, selector)


def integer_mma(shape, bits, selector=None):
    signed, unsigned = f"s{bits}", f"u{bits}"
    yield mma(shape, signed, signed, "s32", "s32", selector=selector)
    yield mma(shape, unsigned, signed, "s32", "s32", ".satfinite", selector=selector)
    yield mma(shape, signed, unsigned, "s32", "s32", selector=selector)


def dense_cases():
    for a_layout, b_layout in itertools.product(LAYOUTS, LAYOUTS):
        for c, d in [("f16", "f16"), ("f16", "f32"), ("f32", "f32")]:
            yield mma((8, 8, 4), "f16", "f16", c, d, layouts=f"{a_layout}.{b_layout}")
    for k in (8, 16):
        for kind, total in [("f16", "f16"), ("f16", "f32"), ("bf16", "f32")]:
            yield mma((16, 8, k), kind, kind, total, total)
        yield mma((16, 8, k // 2), "tf32", "tf32", "f32", "f32")
    for shape in [(8, 8, 4), (16, 8, 4), (16, 8, 8), (16, 8, 16)]:
        for rounding in ("", ".rz", ".rm", ".rp"):
            yield mma(shape, "f64", "f64", "f64", "f64", suffix=rounding)
    for k, total in itertools.product((16, 32), ("f32", "f16")):
        for a, b in [("e4m3", "e4m3"), ("e5m2", "e5m2"), ("e4m3", "e5m2")]:
            yield mma((16, 8, k), a, b, total, total)
    for m, k in [(8, 128), (16, 128), (16, 256)]:
        yield from integer_mma((m, 8, k // 8), 8)
        yield from integer_mma((m, 8, k // 4), 4)
        for operation in ("and", "xor"):
            yield mma((m, 8, k), "b1", "b1", "s32", "s32", suffix=f".{operation}.popc")


def sparse_cases():
    for k, selectors in [(16, (0, 3)), (32, (0, 1))]:
        for selector in selectors:
            for kind, total in [("f16", "f16"), ("f16", "f32"), ("bf16", "f32")]:
                yield mma((16, 8, k), kind, kind, total, total, selector=selector)
            yield mma((16, 8, k // 2), "tf32", "tf32", "f32", "f32", selector=selector)
    for k, selector in [(32, 0), (32, 1), (64, 0)]:
        yield from integer_mma((16, 8, k), 8, selector)
        yield from integer_mma((16, 8, k * 2), 4, selector)
    for a, b in [("e4m3", "e4m3"), ("e5m2", "e4m3")]:
        yield mma((16, 8, 64), a, b, "f32", "f32", selector=0)


def wmma_families():
    """Each shape with a type of its multiplicands, and the types of its accumulators."""
    for shape in [(16, 16, 16), (8, 32, 16), (32, 8, 16)]:
        yield shape, "f16", ("f16", "f32")
        yield shape, "bf16", ("f32",)
        yield shape, "s8", ("s32",)
        yield shape, "u8", ("s32",)
    yield (16, 16, 8), "tf32", ("f32",)
    yield (8, 8, 4), "f64", ("f64",)
    yield (8, 8, 32), "s4", ("s32",)
    yield (8, 8, 32), "u4", ("s32",)
    yield (8, 8, 128), "b1", ("s32",)


def wmma_registers(shape, matrix, kind):
    m, n, k = shape
    rows, columns = {"a": (m, k), "b": (k, n)}.get(matrix, (m, n))
    return 8 if kind == "f16" and matrix in "ab" else fragment_registers(rows, columns, kind)


def wmma_products():
    for shape, kind, totals in wmma_families():
        layouts = ["row.col"] if BITS[kind] < 8 else ["row.col", "col.row", "row.row", "col.col"]
        for layout, c, d in itertools.product(layouts, totals, totals):
            kinds = (kind, kind, c, d)
            registers = tuple(wmma_registers(shape, matrix, each) for matrix, each in zip("abcd", kinds, strict=True))
            middle = "sync.aligned.{}.m{}n{}k{}".format(layout, *shape)
            types = f"{d}.{c}" if kind == "f16" else f"{d}.{kind}.{kind}.{c}"
            if kind == "b1":
                yield Product(f"wmma.mma.xor.popc.{middle}.{types}", kinds, registers)
                yield Product(f"wmma.mma.and.popc.{middle}.{types}", kinds, registers)
            elif kind == "f64":
                rounding = {"row.col": "rn", "col.row": "rz", "row.row": "rm", "col.col": "rp"}[layout]
                yield Product(f"wmma.mma.{middle}.{rounding}.{types}", kinds, registers)
            else:
                saturate = ".satfinite" if c == "s32" and (layout == "col.row" or kind == "s4") else ""
                yield Product(f"wmma.mma.{middle}.{types}{saturate}", kinds, registers)


def wmma_transfer(shape, matrix, layout, kind, padded):
    m, n, k = shape
    rows, columns = {"a": (m, k), "b": (k, n)}.get(matrix, (m, n))
    stride = f", {(columns if layout == 'row' else rows) + 256 // BITS[kind]}" if padded else ""
    count = wmma_registers(shape, matrix, kind)
    width = max(32, BITS[kind])
    tail = f"{matrix}.sync.aligned.{layout}.m{m}n{n}k{k}{'.global' if padded else ''}.{kind}"
    if matrix == "d":
        body = f"wmma.store.{tail} [%out], {group('i', 0, count)}{stride};"
        return Transfer(f"wmma.store.{tail}", kernel(body, count, 0, TILE_BYTES, TILE_BYTES, width), TILE_BYTES)
    body = f"wmma.load.{tail} {group('o', 0, count)}, [%in]{stride};"
    output_bytes = count * 4 * width
    return Transfer(f"wmma.load.{tail}", kernel(body, 0, count, TILE_BYTES, output_bytes, width), output_bytes)


def wmma_transfers():
    for (shape, kind, totals), layout, padded in itertools.product(wmma_families(), LAYOUTS, (False, True)):
        for matrix, natural_layout in [("a", "row"), ("b", "col")]:
            if BITS[kind] >= 8 or layout == natural_layout:
                yield wmma_transfer(shape, matrix, layout, kind, padded)
        for matrix, total in itertools.product("cd", totals):
            yield wmma_transfer(shape, matrix, layout, total, padded)


def shared_tile(access):
    """Eight registers of each lane as a tile in shared memory, with `%row` at a scrambled row of 16 bytes."""
    own_words = "mov.u32 %word, tile;\nmad.lo.u32 %word, %lane, 4, %word;\n"
    fill = "".join(f"st.shared.b32 [%word + {index * 128}], %i{index};\n" for index in range(8))
    row = "mul.lo.u32 %row, %lane, 11;\nand.b32 %row, %row, 63;\nmov.u32 %warp, tile;\n"
    row += "mad.lo.u32 %row, %row, 16, %warp;\ncvt.u64.u32 %generic, %row;\ncvta.shared.u64 %generic, %generic;\n"
    return f"{own_words}{fill}{row}bar.sync 0;\n{access}\nbar.sync 0;\n"


def shared_transfers():
    for count, transpose in itertools.product((1, 2, 4), ("", ".trans")):
        space, address = ("", "%generic") if count == 2 else (".shared", "%row")
        tail = f"sync.aligned.m8n8.x{count}{transpose}{space}.b16"
        body = shared_tile(f"ldmatrix.{tail} {group('o', 0, count)}, [{address}];")
        yield Transfer(f"ldmatrix.{tail}", kernel(body, 8, count, TILE_BYTES, count * 128), count * 128)
        body = shared_tile(f"stmatrix.{tail} [{address}], {group('i', 8, count)};")
        body += "".join(f"ld.shared.b32 %o{index}, [%word + {index * 128}];\n" for index in range(8))
        yield Transfer(f"stmatrix.{tail}", kernel(body, 12, 8, TILE_BYTES, 1024), 1024)
    name = "movmatrix.sync.aligned.m8n8.trans.b16"
    yield Transfer(name, kernel(f"{name} %o0, %i0;", 1, 1, TILE_BYTES, 128), 128)


def all_cases():
    cases = itertools.chain(dense_cases(), sparse_cases(), wmma_products(), wmma_transfers(), shared_transfers())
    return {case.name: case for case in cases}


def run(driver, case):
    warps = 64 if isinstance(case, Product) else 3
    return driver.run(case.ptx, warps, case.inputs(warps), warps * case.output_bytes).reshape(warps, -1)


def answer(driver, case):
    words = run(driver, case)
    if isinstance(case, Product) and case.width == 64:  # which NaN's payload survives is up to the CPU
        doubles = words.view(np.float64)
        words = np.where(np.isnan(doubles), np.nan, doubles)
    return checksum(words)
