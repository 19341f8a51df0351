"""Specialization constants, set on a driver."""

import numpy as np
import pytest

from tests.support import SPIR64, run, translate

from .helpers import GLOBAL, calling, i32, refusal, text

DECLARATIONS = """
    declare i32 @_Z20__spirv_SpecConstantii(i32, i32)
    declare i1 @_Z20__spirv_SpecConstantib(i32, i8)
    declare float @_Z20__spirv_SpecConstantif(i32, float)
    declare <2 x i32> @__spirv_SpecConstantComposite(i32, i32)
    declare i32 @__spirv_SpecConstantOp(i32, i32, i32)
"""
VALUES = f"""{DECLARATIONS}
    define spir_kernel void @k({GLOBAL} %pair, {GLOBAL} %number) {{
      %a = call i32 @_Z20__spirv_SpecConstantii(i32 7, i32 3)
      %again = call i32 @_Z20__spirv_SpecConstantii(i32 7, i32 3)
      %product = call i32 @__spirv_SpecConstantOp(i32 132, i32 %again, i32 10)
      %both = call <2 x i32> @__spirv_SpecConstantComposite(i32 %a, i32 %product)
      store <2 x i32> %both, {GLOBAL} %pair
      %on = call i1 @_Z20__spirv_SpecConstantib(i32 8, i8 0)
      %x = call float @_Z20__spirv_SpecConstantif(i32 9, float 1.5)
      %chosen = select i1 %on, float %x, float -1.0
      store float %chosen, {GLOBAL} %number
      ret void
    }}"""


@pytest.mark.parametrize(
    ("given", "pair", "number"),
    [
        ({}, [3, 30], -1),
        ({8: np.uint8(1)}, [3, 30], 1.5),
        ({7: np.int32(-4), 8: np.uint8(1), 9: np.float32(0.25)}, [-4, -40], 0.25),
    ],
)
def test_the_host_overrides_defaults(given, pair, number):
    results = np.zeros(2, np.int32), np.zeros(1, np.float32)
    run(translate(SPIR64 + VALUES), "k", list(results), 1, spec_constants=given)
    assert (results[0].tolist(), results[1][0]) == (pair, number)


def test_each_id_is_declared_once():
    assembly = text(VALUES)
    assert assembly.count("SpecId 7") == 1
    assert "OpSpecConstantComposite" in assembly and "OpSpecConstantOp" in assembly


def test_an_array_has_a_specialized_length():
    source = f"""{DECLARATIONS}
        define spir_kernel void @k({GLOBAL} %out) {{
        entry:
          %n = call i32 @_Z20__spirv_SpecConstantii(i32 0, i32 1)
          %a = alloca i32, i32 %n
          %b = alloca i32, i32 %n
          br label %fill
        fill:
          %i = phi i32 [ 0, %entry ], [ %next, %fill ]
          %p = getelementptr i32, ptr %a, i32 %i
          %q = getelementptr i32, ptr %b, i32 %i
          store volatile i32 %i, ptr %p
          store volatile i32 -1, ptr %q
          %next = add i32 %i, 1
          %more = icmp ult i32 %next, %n
          br i1 %more, label %fill, label %done
        done:
          %sixth = getelementptr i32, ptr %a, i32 5
          %v = load volatile i32, ptr %sixth
          store i32 %v, {GLOBAL} %out
          ret void
        }}"""
    out = np.zeros(1, np.int32)
    run(translate(SPIR64 + source), "k", [out], 1, spec_constants={0: np.int32(40)})
    assert out[0] == 5


def test_a_length_may_be_computed_from_spec_constants():
    assert "OpSpecConstantOp" in text(f"""{DECLARATIONS}
        define void @f() {{
          %n = call i32 @_Z20__spirv_SpecConstantii(i32 0, i32 1)
          %twice = mul i32 %n, 2
          %a = alloca i24, i32 %twice
          store i24 1, ptr %a
          ret void
        }}""")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (("i32", "__spirv_SpecConstant", "i32", i32(1)), "a constant id"),
        (("i64", "__spirv_SpecConstant", i32(0), i32(1)), "has a i32 default"),
        (("<3 x i32>", "__spirv_SpecConstantComposite", i32(0), i32(1)), "not the members"),
        (("i32", "__spirv_SpecConstantOp", i32(61), i32(1)), "an opcode that it allows"),
    ],
)
def test_a_malformed_one_is_refused(call, words):
    assert words in refusal(calling(*call))
