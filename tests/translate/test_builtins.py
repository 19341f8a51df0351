"""SPIR-V-friendly IR: `__spirv_*` calls and built-in variables."""

import numpy as np
import pytest

from tests.support import SPIR64, run, translate

from .helpers import GLOBAL, calling, i32, module, refusal, text

IMAGE = 'target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)'
SAMPLED = IMAGE.replace("Image", "SampledImage")
MATRIX = 'target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2)'
GENERIC = "ptr addrspace(4)"


@pytest.mark.parametrize(
    ("call", "shown"),
    [
        (("i8", "__spirv_ConvertFToU_Ruchar_sat_rtp", "float"), "FPRoundingMode RTP"),
        (("i8", "__spirv_SConvert_Rchar_sat", "i32"), "SaturatedConversion"),
        (("i1", "__spirv_LessOrGreater", "float", "float"), "OpFOrdNotEqual"),
        (("float", "__spirv_ocl_sqrt.1", "float"), " sqrt "),
        (("<4 x float>", "__spirv_ocl_vloadn_Rfloat4", "i64", GLOBAL), " vloadn "),
        ((GLOBAL, "__spirv_GenericCastToPtrExplicit_ToGlobal", GENERIC, i32(5)), "Explicit"),
        (("i64", "__spirv_AtomicIAdd", GLOBAL, i32(1), i32(0), "i64"), "Int64Atomics"),
        (("double", "__spirv_AtomicFMinEXT", GLOBAL, i32(1), i32(0), "double"), "Float64MinMax"),
        (("i32", "__spirv_SDotKHR", "i32", "i32", i32(0)), "DotProductInput4x8BitPacked"),
        (("i32", "__spirv_UDot", "<2 x i16>", "<2 x i16>"), "DotProductInputAll"),
        (("i32", "__spirv_GroupNonUniformIAdd", i32(3), i32(3), "i32", i32(4)), "Clustered"),
        (("i32", "__spirv_GroupNonUniformIAdd", i32(3), i32(0), "i32"), "Arithmetic"),
        (("i32", "__spirv_GroupNonUniformBroadcast", i32(3), "i32", "i32"), "Version: 1.5"),
        (("i32", "__spirv_CooperativeMatrixLengthKHR", MATRIX), "OpCooperativeMatrixLengthKHR"),
        (
            ("<4 x float>", "__spirv_ImageSampleExplicitLod", SAMPLED, "<2 x float>", i32(4))
            + ("<2 x float>",) * 2,
            "ImageMipmap",
        ),
    ],
)
def test_a_call_is_its_instruction(call, shown):
    assert shown in text(calling(*call), extensions="all")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (("i32", "__spirv_IAdd", "i32"), "takes more than 1 operands"),
        (("i32", "__spirv_IAdd", "i32", "i64"), "operand 2 of OpIAdd must be i32, not i64"),
        (("float", "__spirv_IAdd", "float", "float"), "must be an integer"),
        (("void", "__spirv_IAdd", "i32", "i32"), "has a result"),
        (("void", "__spirv_Return"), "cannot be written as a call"),
        (("float", "__spirv_ocl_ldexp", "float", "float"), "operand 2 of ldexp must be i32"),
        (("i32", "__spirv_GroupIAdd", i32(2), "i32", "i32"), "must be a constant integer"),
        (("i32", "__spirv_GroupIAdd", i32(2), i32(77), "i32"), "77, which is no GroupOperation"),
        (("i32", "__spirv_AtomicLoad", GLOBAL, i32(1), i32(4)), "no release ordering"),
        (("void", "__spirv_ControlBarrier", i32(9), i32(2), i32(0)), "a scope from 0 to 4"),
        (("<4 x float>", "__spirv_ImageRead", IMAGE, "i32"), "a coordinate of 2 components"),
        (("<4 x float>", "__spirv_ImageSampleImplicitLod", SAMPLED, "<2 x float>"), "Shader"),
        (("i32", "__spirv_SubgroupShuffleINTEL", "i32", "i32"), "+SPV_INTEL_subgroups"),
        (("i32", "__spirv_ocl_printf", GLOBAL), "+SPV_EXT_relaxed_printf_string_address_space"),
        (("float", "__spirv_BuiltInWorkDim"), "the built-in WorkDim is a i32"),
        (("i32", "__spirv_CompositeExtract", "<2 x i32>", i32(2)), "indices within"),
    ],
)
def test_a_malformed_call_is_refused(call, words):
    assert words in refusal(calling(*call))


def test_an_unknown_name_is_an_import():
    assert '"__spirv_Nothing" Import' in text(calling("i32", "__spirv_Nothing"))


def test_pointers_compare_as_addresses_before_1_4():
    source = calling("i1", "__spirv_PtrEqual", GLOBAL, GLOBAL)
    assert "OpPtrEqual" in text(source)
    assert module(source, max_version="1.2").version == (1, 0)


def test_a_struct_is_returned_through_sret():
    assembly = text("""
        declare void @_Z17__spirv_IAddCarryii(ptr sret({ i32, i32 }), i32, i32)
        define void @f(ptr %out, i32 %a) {
          call void @_Z17__spirv_IAddCarryii(ptr sret({ i32, i32 }) %out, i32 %a, i32 1)
          ret void
        }""")
    assert assembly.index("OpIAddCarry") < assembly.index("OpStore")


def test_a_function_operand_takes_bytes():
    assert "OpGetKernelWorkGroupSize" in text(f"""
        declare i32 @__spirv_GetKernelWorkGroupSize({GENERIC}, {GENERIC}, i32, i32)
        define internal void @child({GENERIC} %block) {{
          store float 1.0, {GENERIC} %block
          ret void
        }}
        define i32 @f({GENERIC} %block) {{
          %n = call i32 @__spirv_GetKernelWorkGroupSize(
            {GENERIC} addrspacecast (ptr @child to {GENERIC}), {GENERIC} %block, i32 4, i32 4)
          ret i32 %n
        }}""")


def test_a_bool_may_be_wanted_as_an_integer():
    source = f"""
        declare <2 x i32> @__spirv_IsNan(<2 x float>)
        declare i32 @__spirv_Any(<2 x i32>)
        define spir_kernel void @k({GLOBAL} %in, {GLOBAL} %out) {{
          %x = load <2 x float>, {GLOBAL} %in
          %nan = call <2 x i32> @__spirv_IsNan(<2 x float> %x)
          %any = call i32 @__spirv_Any(<2 x i32> %nan)
          store <2 x i32> %nan, {GLOBAL} %out
          %last = getelementptr i32, {GLOBAL} %out, i64 2
          store i32 %any, {GLOBAL} %last
          ret void
        }}"""
    out = np.zeros(3, np.int32)
    run(translate(SPIR64 + source), "k", [np.float32([1, np.nan]), out], 1)
    assert out.tolist() == [0, -1, 1]


READS = {
    "whole": "%v = load <3 x i64>, PTR @SIZE\n %r = extractelement <3 x i64> %v, i32 1",
    "offset": "%r = load i64, PTR getelementptr (i8, PTR @SIZE, i64 8)",
    "computed": "%p = getelementptr i64, PTR @SIZE, i64 %one\n %r = load i64, PTR %p",
    "narrow": "%n = load i32, PTR getelementptr (i64, PTR @SIZE, i64 1)\n %r = zext i32 %n to i64",
    "chosen": """%c = icmp eq i64 %one, 1
        %p = select i1 %c, PTR getelementptr (i64, PTR @SIZE, i64 1), PTR @__spirv_BuiltInGlobalOffset
        %r = load i64, PTR %p""",
    "copied": """%slot = alloca [3 x i64]
        call void @llvm.memcpy(ptr %slot, PTR @SIZE, i64 24, i1 false)
        %p = getelementptr i64, ptr %slot, i64 1
        %r = load i64, ptr %p""",
}  # fmt: skip


@pytest.mark.parametrize(
    ("read", "space"), [*((name, 1) for name in READS), ("offset", 0), ("computed", 7)]
)
def test_a_built_in_global_is_read(read, space):
    source = f"""
        @SIZE = external addrspace({space}) constant <3 x i64>
        @__spirv_BuiltInGlobalOffset = external addrspace({space}) constant <3 x i64>
        define spir_kernel void @k({GLOBAL} %out, i64 %one) {{
          {READS[read]}
          store i64 %r, {GLOBAL} %out
          ret void
        }}"""
    source = source.replace("SIZE", "__spirv_BuiltInGlobalSize")
    spirv = translate(SPIR64 + source.replace("PTR", f"ptr addrspace({space})"), strip_debug=True)
    out = np.zeros(1, np.int64)
    run(spirv, "k", [out, np.int64(1)], (2, 5))
    assert out[0] == 5


def test_a_built_in_global_cannot_be_written():
    assert "a built-in variable can be read" in refusal(f"""
        @__spirv_BuiltInWorkDim = external addrspace(1) global i32
        define void @f() {{
          store i32 1, {GLOBAL} @__spirv_BuiltInWorkDim
          ret void
        }}""")
