import struct
from pathlib import Path

import pytest

from warpglass.errors import PtxError, UnsupportedError
from warpglass.ptx import limits
from warpglass.ptx.ir import (
    Address,
    Decorated,
    FloatImm,
    Group,
    Imm,
    Instruction,
    Label,
    Reg,
    Relocation,
    Sink,
    SourceLine,
    Special,
    Symbol,
)
from warpglass.ptx.module import Module

GRAMMAR = (Path(__file__).parent / "grammar.ptx").read_text()
HEAD = ".version 8.0\n.target sm_90\n.address_size 64\n"


def body_of(statements):
    """The statements start on line 5."""
    return Module(f"{HEAD}.entry k() {{ .reg .b64 %r<4>; .reg .pred p;\n{statements}\n}}", "k.ptx").function("k").body


def instructions(name):
    body = Module(GRAMMAR).function("everything").body
    return [item for item in body if isinstance(item, Instruction) and item.name.startswith(name)]


def r(number):
    return Reg(f"%r{number}", "b32")


def test_headers():
    module = Module(GRAMMAR)
    entry = module.headers["everything"]
    assert (module.target, module.version, module.debug) == (90, (8, 0), False)
    assert (entry.is_entry, entry.linkage) == (True, "visible")
    assert entry.directives == {"maxntid": (64, 2, 1), "minnctapersm": (1,)}
    assert [(p.name, p.size, p.align) for p in entry.signature.params] == [("output", 8, 8), ("record", 24, 8)]
    assert not module.headers["vprintf"].defined
    assert module.address_taken == {"twice"}
    assert module.function("doubled").body == module.function("twice").body


def test_initial_values():
    variables = Module(GRAMMAR).variables
    assert (variables["counter"].initial, variables["other"].initial) == (struct.pack("I", 7), b"")
    assert (variables["weights"].size, variables["weights"].initial) == (24, struct.pack("4f", 1.5, -2, 0, 1))
    assert (variables["pairs"].size, variables["pairs"].initial) == (8, struct.pack("4h", 1, -1, 2, -2))
    assert (variables["table"].size, variables["table"].initial) == (80, struct.pack("21H", *range(1, 21), 65535))
    assert (variables["dynamic"].size, variables["dynamic"].align) == (0, 16)
    assert variables["shared_with_host"].managed
    assert (variables["picture"].type, variables["picture"].size) == ("texref", 8)


def test_addresses_in_initial_values():
    variables = Module(GRAMMAR).variables
    assert variables["pointers"].relocations == (Relocation(0, Symbol("weights", 4)), Relocation(16, Symbol("twice")))
    counter = Symbol("counter")
    assert variables["packed"].relocations == (Relocation(1, counter, 1, 0), Relocation(2, counter, 1, 1))
    assert variables["packed"].initial == b"\1\0\0\x12"


VECTOR = Group("{", tuple(Reg(f"%v.{part}", "f32") for part in "xyzw"))
PREDICATES = Group("|", (Reg("%p1", "pred"), Reg("%p2", "pred")))
COORDINATES = Group("{", (Reg("%f0", "f32"), Reg("%f1", "f32")))


@pytest.mark.parametrize(
    ("name", "operands"),
    [
        ("mov.u32", (r(1), Special("%tid.x"))),
        ("ld.global.v4", (VECTOR, Address(Reg("%rd1", "b64"), -16))),
        ("ld.global.L1::evict_last", (r(2), Address(Reg("%rd1", "b64")))),
        ("setp", (PREDICATES, r(1), Imm(15), Decorated(Reg("done", "pred"), negated=True))),
        ("mov.b64", (Group("{", (r(3), Sink())), Reg("%rd1", "b64"))),
        ("mov.u32", (r(4), Symbol("tile", 12))),
        ("vadd", (r(5), Decorated(r(1), selector="b0"), Decorated(r(2), selector="h1"))),
        ("tex", (VECTOR, Group("[", (Symbol("picture"), COORDINATES)))),
        ("brx", (r(1), Group("{", (Symbol("$first"), Symbol("$second"))))),
        ("st.shared", (Address(Symbol("dynamic"), 8), r(1))),
    ],
)
def test_operands(name, operands):
    assert operands in [instruction.operands for instruction in instructions(name)]


def test_scopes_keep_their_registers_and_labels_apart():
    first, second = (branch.operands[0].name for branch in instructions("bra"))
    body = Module(GRAMMAR).function("everything").body
    assert first != second
    assert body.index(Label(first)) < body.index(instructions("bra")[0])
    assert body.index(Label(second)) > body.index(instructions("bra")[1])
    inner, outer = instructions("mov.b32")[0].operands
    assert outer == r(2)
    assert len({r(1), inner, instructions("add")[0].operands[0]}) == 3


def test_calls():
    function = Module(GRAMMAR).function("everything")
    direct, by_prototype, by_list, in_registers = (call.operands for call in instructions("call"))
    argument, answer = (Symbol(variable.name) for variable in function.variables if variable.space == "param")
    assert direct == (Group("(", (answer,)), Symbol("doubled"), Group("(", (argument,)))
    for call in (by_prototype, by_list):
        assert [parameter.size for parameter in function.prototypes[call[3].name].params] == [4]
    assert in_registers[2].items == (Reg("%w.x", "f32"), Reg("%w.y", "f32"))
    callee = Module(GRAMMAR).function("add_parts")
    assert [operand.name for operand in callee.body[0].operands[1:]] == [p.name for p in callee.header.signature.params]


def test_source_lines_follow_inlining():
    user = SourceLine("/home/renée/a b.cu", 10, 3)
    outer = SourceLine("http://host/{header}.h", 100, 5, "outer", user)
    assert instructions("ld.param")[0].source == user
    assert instructions("ld.global.v4")[0].source == SourceLine(outer.file, 200, 7, "inner", outer)


def test_endless_inlining_keeps_the_outermost_line():
    steps = ".loc 1 1 1\n.loc 1 2 2, inlined_at 1 1 1\n" + ".loc 1 2 2, inlined_at 1 2 2\n" * 5000
    source = body_of(steps + "ret;")[0].source
    chain = []
    while source:
        chain.append(source.line)
        source = source.inlined_at
    assert len(chain) <= limits.MAX_INLINE_DEPTH + 1
    assert chain[-1] == 1


@pytest.mark.parametrize("text", [GRAMMAR, "\ufeff" + GRAMMAR.replace("\n", "\r\n") + "\0"])
def test_each_instruction_knows_its_line(text):
    lines = GRAMMAR.splitlines()
    for item in Module(text).function("everything").body:
        assert isinstance(item, Label) or item.name in lines[item.ptx_line - 1]


def test_sections_can_be_read():
    assert ".b8 111,117" in Module(GRAMMAR).section(".debug_str")
    assert Module(GRAMMAR).section(".debug_info") == ""


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("1 + 2 * 3", Imm(7)),
        ("0x10 | 0b11 ^ 010", Imm(27)),
        ("-7 / 2", Imm(-3)),
        ("-1 < 0U", Imm(0)),
        ("-8 >> 1", Imm(-4)),
        ("(.u64)-8 >> 60", Imm(15)),
        ("~0", Imm(2**64 - 1)),
        ("0x7FFFFFFFFFFFFFFF + 1", Imm(-(2**63))),
        ("!0 && 3 % 2 ? WARP_SZ : 1", Imm(32)),
        ("-0f3F800000", FloatImm(0xBF800000, 32)),
        ("0f7FA00001", FloatImm(0x7FA00001, 32)),
        ("1e1 / 4.", FloatImm(0x4004000000000000, 64)),
    ],
)
def test_constant_expressions(expression, value):
    assert body_of(f"mov.b64 %r1, {expression};")[0].operands[1] == value


def test_modifiers_may_follow_a_space():
    assert body_of("add .s64 %r1, %r2, 1;")[0].name == "add.s64"


@pytest.mark.parametrize(
    ("statements", "message"),
    [
        ("mov.b64 %r4, 0;", "line 5: '%r4' is not declared"),
        ("\nadd.s64 %r1,\n%r2,\nmissing;", "line 8: 'missing' is not declared"),
        ("{ inner: }\nbra inner;", "line 6: 'inner' is not declared"),
        ("bra %r1;", "line 5: a branch must go to a label"),
        ("a:\na:", "line 6: 'a' is declared twice"),
        ("@%r1 ret;", "line 5: '%r1' is not a predicate"),
        ("ret", "line 5: this statement has no ';'"),
        ("mov.b64 %r1, 1/0;", "line 5: .* divides by zero"),
        ("mov.b64 %r1, 18446744073709551616;", "line 5: .* at most 64 bits"),
        ("mull.lo.s64 %r1, %r1, 2;", "line 5: PTX has no instruction 'mull'; did you mean 'mul'"),
        ("quux %r1;", "line 5: PTX has no instruction 'quux'$"),
        ("symbol %r1, 0, 0;", "line 5: PTX has no instruction 'symbol'"),
        (".reg .texref t;", "line 5: a register cannot be a .texref"),
        (".local .b8 a[2]; mov.b64 %r1, a[p];", "line 5: an array's index is an integer"),
        ("none: .branchtargets to<0>;", "line 5: a list of targets cannot be empty"),
        ("call %r1;", "line 5: a call names a function"),
        ("/* never closed", "line 5: the comment is never closed"),
        ("{", "line 4: the text ends inside the body of 'k'"),
        ("{" * 300 + "}" * 300, "line 4: .* limit of 256 levels"),
        ("mov.b64 %r1, " + "(" * 9999 + ";", "line 5: .* limit of 64 levels"),
        ("mov.b64 %r1, " + "-" * 9999 + "1;", "line 5: .* limit of 64 levels"),
        (".local .b8 huge[1 << 50];", "line 5: 'huge' is past the limit"),
        (".global .b8 sparse[2][1 << 30] = {{1}, {2}};", "line 5: an initial value is past the limit"),
        (".global .b8 two[2] = {1, 2, 3};", "line 5: 3 initial values for 2 elements"),
    ],
)
def test_mistakes_are_named_with_their_line(statements, message):
    with pytest.raises(PtxError, match=f"^k.ptx, {message}"):
        body_of(statements)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: expected a .version"),
        (".version 8.0\n.entry k() {}", "line 2: expected a .target"),
        (HEAD + ".global .u64 p = nowhere;", "line 4: 'nowhere' is not declared"),
        (HEAD + ".entry k() {}\n.entry k() {}", "line 5: 'k' is defined twice"),
        (HEAD + ".entry k(\n.param .u63 x) {}", "line 5: unexpected '.u63'"),
    ],
)
def test_mistakes_outside_functions(text, message):
    with pytest.raises(PtxError, match=message):
        Module(text)


def test_only_the_function_that_is_asked_for_is_parsed():
    module = Module(HEAD + ".entry good() { ret; }\n.entry bad() { ? }")
    assert module.function("good").body[0].opcode == "ret"
    with pytest.raises(PtxError, match="line 5"):
        module.function("bad")


def test_oversized_text_is_refused(monkeypatch):
    monkeypatch.setattr("warpglass.ptx.unit.MAX_TEXT_BYTES", 100)
    with pytest.raises(PtxError, match="past the limit"):
        Module(GRAMMAR)


def test_32_bit_addresses_are_refused():
    with pytest.raises(UnsupportedError, match="32-bit"):
        Module(HEAD.replace("64", "32"))
