"""What clang 14 to 22 write, and what older LLVMs took."""

from pathlib import Path

import numpy as np
import pytest

import llspv
from tests.support import SPIR64, Image, Sampler, run, translate

ERAS = Path(__file__).parents[2] / "test_inputs" / "clang"


def interface(spirv):
    kernels = llspv.read_spirv(spirv).kernels
    return {kernel.name: [each.kind for each in kernel.parameters] for kernel in kernels}


@pytest.mark.parametrize("suffix", ["ll", "bc"])
@pytest.mark.parametrize("version", range(14, 23))
def test_each_clang_gives_the_same_kernels(version, suffix, capfd):
    spirv = translate(ERAS / f"{version}.{suffix}")
    assert interface(spirv) == {
        "pixel": ["image", "sampler", "pointer"],
        "callee": ["pointer"],
        "caller": ["pointer"],
    }
    assert "DebugFunction" in llspv.read_spirv(spirv).to_text()
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("name", ["14.ll", "14.bc", "16.ll", "20.ll", "22.bc"])
def test_each_era_runs(name):
    spirv = translate(ERAS / name, strip_debug=True)
    out, pixel = np.zeros(3, np.int64), np.zeros(4, np.float32)
    run(spirv, "caller", [out], 1)
    run(
        spirv,
        "pixel",
        [Image(np.arange(8, dtype=np.float32).reshape(1, 2, 4)), Sampler(), pixel],
        1,
    )
    assert (out.tolist(), pixel.tolist()) == ([5, 1, 7], [4, 5, 6, 7])


EXPRESSIONS = {
    "mul nsw (i64 6, i64 -7)": -42,
    "add (i64 zext (i8 -1 to i64), i64 sext (i8 -1 to i64))": 254,
    "sdiv exact (i64 -12, i64 shl nuw (i64 1, i64 2))": -3,
    "or (i64 and (i64 12, i64 10), i64 urem (i64 7, i64 4))": 11,
    "select (i1 icmp slt (i32 -1, i32 0), i64 ashr (i64 -8, i64 1), i64 9)": -4,
    "fptosi (double fmul (double sitofp (i32 3 to double), double 2.5e+00) to i64)": 7,
    "zext (i1 icmp eq (i32 addrspace(1)* @g, i32 addrspace(1)* null) to i64)": 0,
    "bitcast (<2 x i32> <i32 lshr (i32 8, i32 1), i32 1> to i64)": (1 << 32) + 4,
    "extractelement (<2 x i64> mul (<2 x i64> <i64 2, i64 3>, <2 x i64> <i64 5, i64 7>), i32 1)": 21,
    "extractvalue ({ i8, i64 } { i8 1, i64 33 }, 1)": 33,
}


@pytest.mark.parametrize("label", ["", "entry: ; a comment\r\n"])
def test_dropped_constant_expressions_are_computed(label):
    stores = "".join(
        f"  %p{at} = getelementptr i64, ptr addrspace(1) %out, i32 {at}\n"
        f"  store i64 {expression}, ptr addrspace(1) %p{at} ; mul (\n"
        for at, expression in enumerate([*EXPRESSIONS, "%constexpr.0"])
    )
    ir = f"""{SPIR64}@g = addrspace(1) global i32 0
define spir_kernel void @k(ptr addrspace(1) %out) {{ ; {{
{label}  br label %next
next:
  %constexpr.0 = phi i64 [ udiv (i64 9, i64 2), %{"entry" if label else 0} ]
{stores}  ret void
}}"""
    out = np.full(len(EXPRESSIONS) + 1, 99, np.int64)
    run(translate(ir), "k", [out], 1)
    assert out.tolist() == [*EXPRESSIONS.values(), 4]


def test_a_later_error_keeps_its_line():
    ir = "define i8 @f() {\n  %x = add i8 mul (i8 2, i8 3), 1\n  oops\n}"
    with pytest.raises(llspv.InvalidIRError, match="<input>:3:3: expected instruction"):
        llspv.to_spirv(ir)


def test_a_dropped_expression_in_an_initializer_is_explained():
    with pytest.raises(llspv.InvalidIRError, match="cannot in an initializer"):
        llspv.to_spirv("@g = global i64 mul (i64 ptrtoint (ptr @g to i64), i64 3)")


def test_a_second_parse_does_not_rename_types():
    ir = f"""{SPIR64}%struct.S = type {{ i32 }}
define spir_kernel void @a(ptr byval(%struct.S) %s) {{
  ret void
}}
define spir_kernel void @b(ptr byval(%struct.S) %s) {{
  call CONVENTION void @a(ptr byval(%struct.S) %s)
  ret void
}}"""
    assert translate(ir.replace("CONVENTION", "spir_kernel")) == translate(
        ir.replace("CONVENTION", "spir_func")
    )


@pytest.mark.parametrize("flag", ['"Other", i32 3', '"Debug Info Version", i32 1'])
def test_debug_info_without_the_current_version_is_dropped_in_silence(flag, capfd):
    text = (ERAS / "22.ll").read_text().replace('"Debug Info Version", i32 3', flag)
    listing = llspv.read_spirv(translate(text)).to_text()
    assert "OpImageSampleExplicitLod" in listing
    assert "Debug" not in listing
    assert capfd.readouterr() == ("", "")
