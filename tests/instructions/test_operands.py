"""Operands, guards and special registers that people write and compilers do not."""

import numpy as np
import pytest
from support import kernels

LANES = np.arange(32)
SQUARES = ".global .u16 squares[32] = {" + ", ".join(map(str, LANES**2)) + "};"
CHOICE = "targets: .branchtargets to<2>; setp.lt.u32 %p0, %r0, 8; and.b32 %r2, %r0, 1;"


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        ("ld.global.u16 %r1, squares[%r0];", LANES**2),
        ("neg.s32 %r2, %r0; mov.u64 %d2, squares[%r2 + 31]; ld.global.u16 %r1, [%d2].unified;", (31 - LANES) ** 2),
        (
            ".shared .u32 tile[32]; st.shared.u32 tile[%r0], %r0; bar.sync 0; ld.shared.u32 %r1, [tile + 12];",
            np.full(32, 3),
        ),
        (
            "{ .const .u32 inner[2] = {4, 5}; ld.const.u32 %r2, inner[1]; } .global .u32 inner = 7;"
            ".global .u64 link = inner; ld.global.u64 %d2, [link]; ld.u32 %r1, [%d2]; add.u32 %r1, %r1, %r2;",
            np.full(32, 12),
        ),
        (
            f"{CHOICE} mov.u32 %r1, 0; @!%p0 brx.idx %r2, targets; add.u32 %r1, %r1, 4;"
            "to0: add.u32 %r1, %r1, 2; to1: add.u32 %r1, %r1, 1;",
            np.where(LANES < 8, 7, 3 - 2 * (LANES & 1)),
        ),
        (
            "setp.lt.u32 %p0, %r0, 8; stacksave.u32 %r2; @%p0 alloca.u32 %r3, 32; stacksave.u32 %r3;"
            "sub.u32 %r1, %r3, %r2;",
            32 * (LANES < 8),
        ),
        (
            ".extern .func (.param .b64 to) malloc(.param .b64 size); .param .b64 a; .param .b64 b;"
            "st.param.b64 [a], 4; call (b), malloc, (a); ld.param.b64 %d2, [b]; st.u32 [%d2], %r0; ld.u32 %r1, [%d2];",
            LANES,
        ),
        ("mov.v4.u32 {%r2, %r3, %r4, %r5}, %ntid; mad.lo.u32 %r1, %r5, 1000, %r2;", np.full(32, 32)),
        ("mov.u64 %d2, %current_graph_exec; popc.b64 %r1, %d2;", np.zeros(32)),
        (".shared .b8 some[130]; st.shared.b8 [some], 0; mov.u32 %r1, %total_smem_size;", np.full(32, 256)),
    ],
)
def test_each_lane_computes(statements, expected):
    body = f"mov.u32 %r0, %tid.x; {statements} mad.wide.u32 %d1, %r0, 4, %d0; st.global.u32 [%d1], %r1;"
    (results,) = kernels.run(kernels.kernel(body, SQUARES), 1, 32, np.full(32, -1, "i4"))
    assert results.tolist() == expected.tolist()
