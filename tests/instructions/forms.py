"""Every form of every instruction that is compared with the hardware, by chapter of the PTX manual.

A form is a line of PTX. It reads the columns of `operands.py`, and its results are whichever of `%d16`, `%d32`,
`%d64`, `%e16` to `%h64`, `%p` and `%q` it names. `%t16` to `%w64` and `%r` are scratch.
"""

import itertools
import random

from instructions.operands import below

INTEGERS = ["u16", "s16", "u32", "s32", "u64", "s64"]
BITS = ["b16", "b32", "b64"]
HALVES = ["f16", "f16x2", "bf16", "bf16x2"]
ROUNDINGS = [".rn", ".rz", ".rm", ".rp"]
INTEGER_ROUNDINGS = [".rni", ".rzi", ".rmi", ".rpi"]
ORDERED = ["eq", "ne", "lt", "le", "gt", "ge"]
FLOAT_TESTS = [*ORDERED, "equ", "neu", "ltu", "leu", "gtu", "geu", "num", "nan"]
FTZ, SAT, RELU = ["", ".ftz"], ["", ".sat"], ["", ".relu"]


def width(type_):
    """Of the narrowest register that holds the type."""
    if type_ in ("e4m3x2", "e5m2x2"):
        return 16
    return 32 if type_.endswith("x2") else max(int(type_.lstrip("bfstu")), 16)


def source(type_, position):
    kind = type_ if type_.startswith(("f", "bf")) or type_ in ("count", "pred") else f"i{width(type_)}"
    return f"%{kind}_{position}"


def form(name, result, *types):
    positions = "u" if len(types) == 1 else range(len(types))
    destination = "%p" if result == "pred" else f"%d{width(result)}"
    return f"{name} {destination}, " + ", ".join(map(source, types, positions))


def spellings(*parts):
    choices = [[part] if isinstance(part, str) else part for part in parts]
    return ["".join(words) for words in itertools.product(*choices)]


def alike(names, types, count):
    """Forms whose result and `count` operands all have one type."""
    return [form(f"{name}.{type_}", type_, *[type_] * count) for name in names for type_ in types]


def integer():
    yield from alike(["add", "sub", "mul.lo", "mul.hi", "div", "rem", "min", "max"], INTEGERS, 2)
    yield from alike(["add.sat", "sub.sat", "min.relu", "max.relu"], ["s32"], 2)
    yield from alike(["add", "min", "max"], ["u16x2", "s16x2"], 2)
    yield from alike(["min.relu", "max.relu"], ["s16x2"], 2)
    yield from alike(["mad.lo", "mad.hi", "sad"], INTEGERS, 3)
    yield from alike(["mad.hi.sat", "mad24.hi.sat"], ["s32"], 3)
    yield from alike(["mul24.lo", "mul24.hi"], ["u32", "s32"], 2)
    yield from alike(["mad24.lo", "mad24.hi"], ["u32", "s32"], 3)
    yield from alike(["abs", "neg"], ["s16", "s32", "s64"], 1)
    yield from alike(["brev"], ["b32", "b64"], 1)
    for type_ in INTEGERS[:4]:
        wide = f"b{2 * width(type_)}"
        yield form(f"mul.wide.{type_}", wide, type_, type_)
        yield form(f"mad.wide.{type_}", wide, type_, type_, wide)
    for type_ in ["b32", "b64"]:
        yield form(f"popc.{type_}", "u32", type_)
        yield form(f"clz.{type_}", "u32", type_)
        yield form(f"bfi.{type_}", type_, type_, type_, "count", "count")
        yield form(f"bfi.{type_}", type_, type_, type_) + ", 5, 9"
    for type_ in INTEGERS[2:]:
        yield form(f"bfind.{type_}", "u32", type_)
        yield form(f"bfind.shiftamt.{type_}", "u32", type_)
        yield form(f"bfe.{type_}", type_, type_, "count", "count")
        yield form(f"bfe.{type_}", type_, type_) + ", 5, 9"
        for name, constant in itertools.product(["div", "rem", "mul.hi"], [1, 7, 16, -1, -10]):
            yield form(f"{name}.{type_}", type_, type_) + f", {constant}"
    yield "and.b32 %t32, %count_1, 31; rem.s32 %u32, %i32_2, 9; fns.b32 %d32, %i32_u, %t32, %u32"
    for mode in ["clamp", "wrap"]:
        yield form(f"bmsk.{mode}.b32", "b32", "count", "count")
        yield from (form(f"szext.{mode}.{type_}", type_, type_, "count") for type_ in ["u32", "s32"])
    yield from alike(spellings(["dp4a", "dp2a.lo", "dp2a.hi"], [".u32", ".s32"]), ["u32", "s32"], 3)


def carry():
    """Each form runs between one instruction that sets the flag and one that reads it."""
    for type_ in INTEGERS[2:]:
        bits = width(type_)
        adds = alike(["add.cc", "addc", "addc.cc"], [type_], 2)
        adds += alike([*spellings(["mad", "madc"], [".lo.cc", ".hi.cc"]), "madc.lo", "madc.hi"], [type_], 3)
        subtracts = alike(["sub.cc", "subc", "subc.cc"], [type_], 2)
        for before, after in itertools.product(["add", "sub"], repeat=2):
            for middle in adds + subtracts:
                if before == after == ("add" if middle in adds else "sub") or type_ == "u32":
                    first = f"{before}.cc.{type_} %f{bits}, %i{bits}_3, %i{bits}_u"
                    yield f"{first}; {middle}; {after}c.{type_} %e{bits}, 0, 0"


def logic():
    yield from alike(["and", "or", "xor"], [*BITS, "pred"], 2)
    yield from alike(["not"], BITS, 1)
    yield from alike(["cnot"], BITS, 1)
    yield "not.pred %p, %pred_0"
    yield from (form(f"shl.{type_}", type_, type_, "count") for type_ in BITS)
    yield from (form(f"shr.{type_}", type_, type_, "count") for type_ in BITS + INTEGERS)
    for name, amount in itertools.product(["shl.b32", "shr.u32", "shr.s32", "shl.b64", "shr.s64"], [0, 5, 32, 70]):
        yield form(name, name[-3:], name[-3:]) + f", {amount}"
    for name in spellings("shf", [".l", ".r"], [".clamp", ".wrap"], ".b32"):
        yield form(name, "b32", "b32", "b32", "count")
    for table in [0x00, 0x1A, 0x40, 0x80, 0x96, 0xCA, 0xE8, 0xFE, 0xFF]:
        yield form("lop3.b32", "b32", "b32", "b32", "b32") + f", {table}"
    yield from (f"lop3.{op}.b32 %d32|%p, %i32_0, %i32_1, %i32_2, 0x80, %pred_0" for op in ["and", "or"])
    for mode in ["", ".f4e", ".b4e", ".rc8", ".ecl", ".ecr", ".rc16"]:
        yield form(f"prmt.b32{mode}", "b32", "b32", "b32", "b32")
    yield from (form("prmt.b32", "b32", "b32", "b32") + f", {selector}" for selector in [0x0123, 0x5410, 0x9F80])


def comparison():
    tests = [(f"{test}.{type_}", type_) for type_ in INTEGERS for test in ORDERED]
    tests += [(f"{test}.{type_}", type_) for type_ in INTEGERS[::2] for test in ["lo", "ls", "hi", "hs"]]
    tests += [(f"{test}.{type_}", type_) for type_ in BITS for test in ["eq", "ne"]]
    tests += [(f"{test}.{type_}", type_) for type_ in ["f32", "f64", "f16", "bf16"] for test in FLOAT_TESTS]
    tests += [(f"{test}.ftz.{type_}", type_) for type_ in ["f32", "f16"] for test in FLOAT_TESTS]
    yield from (form(f"setp.{name}", "pred", type_, type_) for name, type_ in tests)
    for name in spellings(FLOAT_TESTS, [".f16x2", ".ftz.f16x2", ".bf16x2"]):
        type_ = name.split(".")[-1]
        yield f"setp.{name} %p|%q, %{type_}_0, %{type_}_1"
    for type_ in ["s32", "f32", "f16x2"]:
        pair = f"{source(type_, 0)}, {source(type_, 1)}"
        yield f"setp.ge.{type_} %p|%q, {pair}"
        for op, negation in itertools.product(["and", "or", "xor"], ["", "!"]):
            yield f"setp.lt.{op}.{type_} %p|%q, {pair}, {negation}%pred_2"
            yield f"set.lt.{op}.u32.{type_} %d32, {pair}, {negation}%pred_2"
    pairs = list(itertools.product(["u32", "s32", "f32", "f16", "bf16"], [*INTEGERS, "f32", "f64"]))
    pairs += itertools.product(["u16", "s16", "u32", "s32"], ["f16", "bf16"])
    pairs += [(result, type_) for type_ in ["f16x2", "bf16x2"] for result in ["u32", "s32", type_]]
    pairs += [("f16", "f16"), ("bf16", "f16")]
    yield from (form(f"set.le.{result}.{type_}", result, type_, type_) for result, type_ in pairs)
    for result, type_ in [("u32", "f32"), ("f32", "f32"), ("f16", "f32"), ("f16", "f16"), ("f16x2", "f16x2")]:
        yield form(f"set.neu.ftz.{result}.{type_}", result, type_, type_)
    for type_ in [*BITS, *INTEGERS, "f32", "f64"]:
        yield form(f"selp.{type_}", type_, type_, type_, "pred")
        for name in [f"slct.{type_}.s32", f"slct.{type_}.f32", f"slct.ftz.{type_}.f32"]:
            yield form(name, type_, type_, type_, name[-3:])


def floating():
    yield from alike(spellings(["add", "sub", "mul"], ["", *ROUNDINGS], FTZ, SAT), ["f32"], 2)
    yield from alike(spellings(["add", "sub", "mul"], ["", *ROUNDINGS]), ["f64"], 2)
    yield from alike(spellings(["fma", "mad"], ROUNDINGS, FTZ, SAT), ["f32"], 3)
    yield from alike(spellings(["fma", "mad"], ROUNDINGS), ["f64"], 3)
    for type_, flushes in [("f32", FTZ), ("f64", [""])]:
        yield from alike(spellings("div", ROUNDINGS, flushes), [type_], 2)
        yield from alike(spellings(["rcp", "sqrt"], ROUNDINGS, flushes), [type_], 1)
        yield from alike(spellings(["abs", "neg"], flushes), [type_], 1)
        yield from alike(["copysign", "min", "max"], [type_], 2)
        for test in ["finite", "infinite", "number", "notanumber", "normal", "subnormal"]:
            yield form(f"testp.{test}.{type_}", "pred", type_)
    yield from alike(spellings(["min", "max"], FTZ, ["", ".NaN"], ["", ".xorsign.abs"]), ["f32"], 2)
    yield from alike(spellings("rcp", ROUNDINGS, ".ftz"), ["f64"], 1)


def approximate():
    yield from alike(spellings(["rcp", "sqrt", "rsqrt", "sin", "cos", "lg2", "ex2"], ".approx", FTZ), ["f32"], 1)
    yield from alike(spellings("div", [".approx", ".full"], FTZ), ["f32"], 2)
    yield from alike(["rcp.approx.ftz", "rsqrt.approx", "rsqrt.approx.ftz"], ["f64"], 1)
    yield from alike(["tanh.approx"], ["f32", *HALVES], 1)
    yield from alike(["ex2.approx"], HALVES[:2], 1)
    yield from alike(["ex2.approx.ftz"], HALVES[2:], 1)
    for name, constant in itertools.product(["div.approx.f32", "div.full.f32"], ["0f40400000", "0f42C60000"]):
        yield f"{name} %d32, %f32_u, {constant}"
        yield f"{name} %d32, {constant}, %f32_u"


def half():
    yield from alike(spellings(["add", "sub", "mul"], ["", ".rn"], FTZ, SAT), HALVES[:2], 2)
    yield from alike(spellings(["add", "sub", "mul"], ["", ".rn"]), HALVES[2:], 2)
    yield from alike(spellings("fma.rn", FTZ, ["", ".sat", ".relu"]), HALVES[:2], 3)
    yield from alike(spellings("fma.rn", RELU), HALVES[2:], 3)
    yield from alike(spellings("fma.rn.oob", RELU), HALVES, 3)
    for types, flushes in [(HALVES[:2], FTZ), (HALVES[2:], [""])]:
        yield from alike(spellings(["abs", "neg"], flushes), types, 1)
        yield from alike(spellings(["min", "max"], flushes, ["", ".NaN"], ["", ".xorsign.abs"]), types, 2)


def holds(outer, inner):
    """Whether every value of one integer type is a value of another."""
    if outer[0] == inner[0]:
        return int(outer[1:]) >= int(inner[1:])
    return outer[0] == "s" and int(outer[1:]) > int(inner[1:])


def conversion_modifiers(to, of):
    flushes = FTZ if "f32" in (to, of) else [""]
    saturations = [""] if "bf16" in (to, of) else SAT
    if "f" not in to + of:
        return [""] if holds(to, of) else SAT
    if "f" not in to:
        return spellings(INTEGER_ROUNDINGS, flushes) + ([".rzi.sat"] if of != "bf16" else [])
    if "f" not in of:
        return ROUNDINGS + ([".rn.sat"] if to != "bf16" else [])
    if to == of:
        return spellings(["", *INTEGER_ROUNDINGS], flushes, saturations)
    return spellings([""] if width(to) > width(of) else ROUNDINGS, flushes, saturations)


def conversion():
    types = ["u8", "s8", *INTEGERS, "f16", "bf16", "f32", "f64"]
    for to, of in itertools.product(types, repeat=2):
        if {to, of} not in ({"bf16", "u8"}, {"bf16", "s8"}):
            yield from (form(f"cvt{modifiers}.{to}.{of}", to, of) for modifiers in conversion_modifiers(to, of))
    for name in ["cvt.s8.s32", "cvt.u8.s32", "cvt.s16.u32", "cvt.s32.s8", "cvt.u32.u16", "cvt.sat.s8.s32"]:
        yield form(name, "b32", "b32")
    yield from (form(f"cvt.rzi.{to}.f32", "b32", "f32") for to in ["s8", "u8", "s16", "u16"])
    yield from (form(name, "b64", "b64") for name in ["cvt.s64.s32", "cvt.s32.s16", "cvt.u32.s8"])
    for name in spellings("cvt", [".rn", ".rz"], RELU, ["", ".satfinite"]):
        yield from (form(f"{name}.{to}.f32", to, "f32") for to in ["f16", "bf16"])
        yield from (f"{name}.{to}.f32 %d32, %f32_u, %f32_1" for to in ["f16x2", "bf16x2"])
    for name in spellings("cvt", [".rna", ".rna.satfinite", ".rn", ".rz", ".rn.relu", ".rz.relu"]):
        yield form(f"{name}.tf32.f32", "b32", "f32")
    for relu, small in itertools.product(RELU, ["e4m3x2", "e5m2x2"]):
        yield f"cvt.rn.satfinite{relu}.{small}.f32 %d16, %f32_u, %f32_1"
        yield form(f"cvt.rn.satfinite{relu}.{small}.f16x2", small, "f16x2")
        yield form(f"cvt.rn{relu}.f16x2.{small}", "f16x2", small)
    yield from (form(f"cvt.pack.sat.{to}.s32", "b32", "s32", "s32") for to in ["u16", "s16"])
    for to in ["u8", "s8", "u4", "s4", "u2", "s2"]:
        yield form(f"cvt.pack.sat.{to}.s32.b32", "b32", "s32", "s32", "b32")


def video(seed="video"):
    """There are millions of these forms, so each instruction gets a seeded sample of its modifiers and selectors."""
    rng = random.Random(seed)

    def pick(*choices):
        return choices[below(rng, len(choices))]

    def signs(count):
        return "".join(pick(".u32", ".s32") for _ in range(count))

    def part():
        return pick("", "", "", ".b0", ".b1", ".b2", ".b3", ".h0", ".h1")

    def scalar(name, second="%i32_1"):
        sources = f"%i32_0{part()}, {second}{part()}"
        plain = f"{name} %d32, {sources}"
        combined = f"{name}{pick('.add', '.min', '.max')} %d32, {sources}, %i32_2"
        merged = f"{name} %d32{pick('.b0', '.b1', '.b2', '.b3', '.h0', '.h1')}, {sources}, %i32_2"
        return pick(plain, combined, merged)

    def packed(name, lanes, saturation):
        letter, masks = ("h", ["0", "1", "10"]) if lanes == 2 else ("b", ["0", "2", "31", "210", "320", "3210"])
        first, second = (
            pick("", f".{letter}" + "".join(str(below(rng, 2 * lanes)) for _ in range(lanes))) for _ in range(2)
        )
        mask = pick("", f".{letter}{pick(*masks)}")
        return f"{name}{pick('', saturation, '.add')} %d32{mask}, %i32_0{first}, %i32_1{second}, %i32_2"

    for _ in range(16):
        for opcode in ["vadd", "vsub", "vabsdiff", "vmin", "vmax"]:
            yield scalar(f"{opcode}{signs(3)}{pick(*SAT)}")
        for opcode in ["vshl", "vshr"]:
            yield scalar(f"{opcode}{signs(2)}.u32{pick(*SAT)}{pick('.clamp', '.wrap')}", "%count_1")
        yield scalar(f"vset{signs(2)}.{pick(*ORDERED)}")
    for _ in range(40):
        plus_one, a, b, c = pick(*[(".po", "", "", "")] * 2, *[("", *signs_) for signs_ in VMAD_NEGATIONS])
        name = f"vmad{signs(3)}{plus_one}{pick(*SAT)}{pick('', '.shr7', '.shr15')}"
        yield f"{name} %d32, {a}%i32_0{part()}, {b}%i32_1{part()}, {c}%i32_2"
    for _, lanes in itertools.product(range(8), [2, 4]):
        for opcode in ["vadd", "vsub", "vavrg", "vabsdiff", "vmin", "vmax"]:
            yield packed(f"{opcode}{lanes}{signs(3)}", lanes, ".sat")
        yield packed(f"vset{lanes}{signs(2)}.{pick(*ORDERED)}", lanes, "")


VMAD_NEGATIONS = [("", "", ""), ("-", "", ""), ("", "-", ""), ("-", "-", ""), ("", "", "-"), ("-", "-", "-")]


def atomic():
    """Each thread has sixteen bytes of its own at `%global` and at `%shared`."""
    operations = [(op, type_) for op in ["and", "or", "xor", "exch", "cas"] for type_ in ["b32", "b64"]]
    operations += [("cas", "b16"), ("inc", "u32"), ("dec", "u32")]
    operations += [("add", type_) for type_ in ["u32", "s32", "u64", "f32", "f64"]]
    operations += [("add.noftz", type_) for type_ in HALVES]
    operations += [(op, type_) for op in ["min", "max"] for type_ in INTEGERS[2:]]
    for (op, type_), space in itertools.product(operations, ["global", "shared"]):
        bits = width(type_)
        before = f"st.{space}.b{bits} [%{space}], {source(type_, 0)}"
        after = f"ld.{space}.b{bits} %e{bits}, [%{space}]"
        values = source(type_, 1) + (f", {source(type_, 2)}" if op == "cas" else "")
        yield f"{before}; atom.{space}.{op}.{type_} %d{bits}, [%{space}], {values}; {after}"
        if op not in ("exch", "cas"):
            yield f"{before}; red.{space}.{op}.{type_} [%{space}], {values}; {after}"
    vectors = [("add", "f32"), *itertools.product(["add.noftz", "min.noftz", "max.noftz"], HALVES)]
    for op, type_ in vectors:
        bits = width(type_)
        a, b, c, d = (source(type_, position) for position in range(4))
        yield (
            f"st.global.v2.b{bits} [%global], {{{a}, {c}}}; "
            f"atom.global.{op}.v2.{type_} {{%d{bits}, %e{bits}}}, [%global], {{{b}, {d}}}; "
            f"ld.global.v2.b{bits} {{%f{bits}, %g{bits}}}, [%global]"
        )


def warp():
    for mode in ["up", "down", "bfly", "idx"]:
        for bounds in ["0", "31", "0x181F", "0x1800", "0x100F", "%i32_2"]:
            yield from (f"shfl.sync.{mode}.b32 %d32|%p, %i32_u, {lane}, {bounds}, -1" for lane in ["%count_1", "3"])
    for negation in ["", "!"]:
        yield from (f"vote.sync.{mode}.pred %p, {negation}%pred_0, -1" for mode in ["all", "any", "uni"])
        yield f"vote.sync.ballot.b32 %d32, {negation}%pred_0, -1"
    for setup, type_, value in [("", "b32", "%few_0"), ("mov.b64 %t64, {%few_0, %few_1}; ", "b64", "%t64")]:
        yield f"{setup}match.any.sync.{type_} %d32, {value}, -1"
        yield f"{setup}match.all.sync.{type_} %d32|%p, {value}, -1"
    reductions = spellings(["add", "min", "max"], [".u32", ".s32"]) + spellings(["and", "or", "xor"], ".b32")
    yield from (f"redux.sync.{name} %d32, %i32_u, -1" for name in reductions)
    yield "elect.sync %d32|%p, -1"
    some_lanes = "vote.sync.ballot.b32 %t32, %pred_0, -1; mov.b32 %d32, 0; @%pred_0"
    yield f"{some_lanes} redux.sync.add.u32 %d32, %i32_u, %t32"
    yield f"{some_lanes} vote.sync.ballot.b32 %d32, %pred_1, %t32"
    yield f"{some_lanes} match.any.sync.b32 %d32, %few_0, %t32"
    yield "match.any.sync.b32 %t32, %few_0, -1; redux.sync.max.s32 %d32, %i32_u, %t32"


CHAPTERS = [integer, carry, logic, comparison, floating, approximate, half, conversion, video, atomic, warp]
