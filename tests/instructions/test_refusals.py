"""What is not an instruction of PTX is refused by name."""

import pytest
from instructions.kernels import Batch
from instructions.virtual import Virtual

from warpglass.errors import PtxError, UnsupportedError


@pytest.mark.parametrize(
    ("form", "error", "named"),
    [
        ("add.sat.u32 %d32, %i32_0, %i32_1", UnsupportedError, ".sat"),
        ("mul.s32 %d32, %i32_0, %i32_1", UnsupportedError, "mul.s32"),
        ("mul.wide.s64 %d64, %i64_0, %i64_1", UnsupportedError, "mul.wide.s64"),
        ("sin.f32 %d32, %f32_0", UnsupportedError, "sin.f32"),
        ("setp.nan.s32 %p, %i32_0, %i32_1", UnsupportedError, "setp.nan.s32"),
        ("cvt.s32.f32 %d32, %f32_0", UnsupportedError, "cvt.s32.f32"),
        ("cvt.rs.f16x2.f32 %d32, %f32_0, %f32_1", UnsupportedError, ".rs"),
        ("cvt.rn.f32 %d32, %f32_0", UnsupportedError, "cvt.rn.f32"),
        ("fma.rn.f32 %d32, %f32_0, %f32_1", PtxError, "fma.rn.f32"),
        ("min.f32 %d32, %f32_0, %f32_1, %f32_2", PtxError, "min.f32"),
        ("lop3.b32 %d32, %i32_0, %i32_1, %i32_2, %i32_3", PtxError, "truth table"),
        ("cp.async.ca.shared.global [%shared], [%i32_0], 4", PtxError, "64 bits"),
        ("sust.p.1d.b8.trap [%i64_0, {%i32_0}], %i16_0", UnsupportedError, "sust.p.1d.b8"),
        ("vadd.u32.u32.u32 %d32, %i32_0.h10, %i32_1", PtxError, ".h10"),
    ],
)
def test_refused(form, error, named):
    with pytest.raises(error) as refusal:
        Batch("refused", 0, (form,)).run(Virtual())
    assert named in str(refusal.value)
    assert "PTX line" in str(refusal.value)
