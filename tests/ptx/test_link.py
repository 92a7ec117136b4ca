import pytest

from warpglass.errors import PtxError
from warpglass.ptx.ir import Symbol
from warpglass.ptx.link import UndefinedSymbolsError, link, with_register_limit
from warpglass.ptx.module import Module


def linked(*units):
    texts = [f".version 8.0 .target sm_80 .address_size 64\n{unit}" for unit in units]
    return link(texts, [f"{letter}.cu" for letter in "abc"[: len(units)]])


def test_extern_finds_the_definition():
    module = linked(
        ".extern .func f(); .extern .global .u32 v[]; .visible .entry k() { call f; }",
        ".visible .func f() { trap; } .visible .global .u32 v[3];",
    )
    assert module.function("f").body[0].opcode == "trap"
    assert module.variables["v"].size == 12


def test_strong_beats_weak_and_the_largest_common_wins():
    module = linked(
        ".weak .func f() { trap; } .weak .func g() { exit; } .common .global .u32 v[2];",
        ".visible .func f() { ret; } .weak .func g() { trap; } .common .global .u32 v[5];",
    )
    assert [module.function(name).body[0].opcode for name in "fg"] == ["ret", "exit"]
    assert module.variables["v"].size == 20


def test_internal_symbols_and_files_stay_apart():
    unit = """.file 1 "{0}.cu"
        .global .u8 v = {0}; .global .u64 p = v;
        .entry k() {{ .reg .b64 a; .loc 1 1 1
        mov.u64 a, v; }}"""
    original = linked(unit.format(0), unit.format(1), ".visible .global .u8 v = 2;")
    for module in (original, Module(original.text)):
        assert module.variables["v"].initial == b"\2"
        for index in range(2):
            v, p, k = (module.name_in(index, name) for name in "vpk")
            (move,) = module.function(k).body
            assert module.variables[v].initial == bytes([index])
            assert module.variables[p].relocations[0].target == move.operands[1] == Symbol(v)
            assert move.source.file == f"{index}.cu"


def test_undefined_symbols_are_all_named():
    with pytest.raises(UndefinedSymbolsError, match=r"'f', declared at a.cu, line 2; to 'v', declared at b.cu"):
        linked(
            ".extern .func f(); .extern .func g(); .visible .entry k() { call f; call g; }",
            ".extern .global .u32 v; .visible .func g() { st.global.u32 [v], 1; }",
        )


def test_built_in_functions_dynamic_shared_memory_and_dead_code_need_no_definition():
    module = linked(
        """.extern .func free(.param .b64 p); .extern .func __cudaCDP2Peek(); .extern .shared .b8 s[];
        .extern .func absent(); .func unused() { call absent; }
        .entry k() { .param .b64 p; call free, (p); call __cudaCDP2Peek; st.shared.u8 [s], 0; }"""
    )
    assert len(module.function("k").body) == 3


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (".visible .func f() { ret; }", "'f' is defined twice, at a.cu, line 2 and b.cu, line 2"),
        (".extern .func f(.param .b32 x);", "'f' is declared differently"),
        (".extern .global .u32 f;", "'f' is declared differently"),
    ],
)
def test_clashes(second, message):
    with pytest.raises(PtxError, match=message):
        linked(".visible .func f() { ret; }", second)


def test_a_register_limit_reaches_kernels_without_bounds_of_their_own():
    text = linked(".entry a() {}\n.entry b() .maxntid 64 {}\n.func c() {}\n.entry d()\n{\nret; }").text
    module = Module(with_register_limit(text, 40))
    assert [header.directives.get("maxnreg") for header in module.headers.values()] == [(40,), None, None, (40,)]
    assert module.function("d").body == Module(text).function("d").body


def test_linking_nothing_gives_an_empty_module():
    assert not link([]).headers
