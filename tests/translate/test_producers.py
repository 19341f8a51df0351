"""What SYCL, C++ for OpenCL and older compilers write for llvm-spirv."""

import numpy as np
import pytest

import llspv
from tests.support import compile_opencl, run, translate

from .helpers import GLOBAL, calling, refusal, text

READ = 'target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)'
WRITE = 'target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1)'
PLACE = "<2 x i32>"


@pytest.mark.parametrize(
    ("call", "shown"),
    [
        (calling("<4 x i32>", "__spirv_ImageRead_Ruint4", READ, PLACE), "ZeroExtend"),
        (calling("<4 x i32>", "__spirv_ImageRead_Rint4", READ, PLACE), "SignExtend"),
        (calling("void", "_Z18__spirv_ImageWrite14ocl_image2d_woDv2_iDv4_j", WRITE, PLACE, "<4 x i32>"), "ZeroExtend"),
    ],
)  # fmt: skip
def test_an_image_builtins_name_tells_the_sign_of_its_texels(call, shown):
    assert shown in text(call)
    assert shown not in text(call, max_version="1.2")


def test_image_operands_that_no_valid_module_has():
    def read(mask, *values):
        given = [("i32", number) for number in (mask, *values)]
        return calling("<4 x float>", "__spirv_ImageRead", READ, PLACE, *given)

    assert "Lod" not in text(read(2, 0))
    assert "level 0" in refusal(read(2, 1))
    assert "integer texels" in refusal(read(0x1000))


def test_a_typed_pointer_takes_its_access_from_the_metadata():
    source = """%opencl.image2d_t = type opaque
define spir_kernel void @k(%opencl.image2d_t addrspace(1)* %p) !kernel_arg_access_qual !0 !kernel_arg_type !1 {
  ret void
}
!0 = !{!"write_only"}
!1 = !{!"image2d_t"}"""
    assert "WriteOnly" in text(source)


def test_a_builtin_on_device_only_memory():
    source = "define void @f(ptr addrspace(5) %p) {\n atomicrmw add ptr addrspace(5) %p, i32 1 seq_cst\n ret void\n}"
    assert "CastToCrossWorkgroup" in text(source, extensions=["SPV_INTEL_usm_storage_classes"])


def test_a_generic_cast_that_names_its_storage_class():
    call = calling(GLOBAL, "__spirv_GenericCastToPtr_ToGlobal", "ptr addrspace(4)", ("i32", 5))
    assert "OpGenericCastToPtr " in text(call)


def test_builtins_with_a_stated_accuracy():
    source = """declare float @llvm.fpbuiltin.fdiv.f32(float, float)
declare void @llvm.fpbuiltin.sincos.f32(float, ptr, ptr)
define float @f(float %x, ptr %s, ptr %c) {
  %y = call float @llvm.fpbuiltin.fdiv.f32(float %x, float %x) "fpbuiltin-max-error"="2.5"
  call void @llvm.fpbuiltin.sincos.f32(float %y, ptr %s, ptr %c) "fpbuiltin-max-error"="4.0"
  ret float %y
}"""
    assert text(source, extensions=["SPV_INTEL_fp_max_error"]).count("MaxErrorDecoration") == 2
    assert "MaxError" not in text(source)


def test_a_rounding_mode_that_cannot_be_honoured():
    source = """define float @f(float %x) {
  %y = fdiv float 1.0, %x, !spirv.Decorations !{!{i32 39, i32 1}}
  ret float %y
}"""
    assert "round" in refusal(source)


def test_the_kernel_that_constructs_globals():
    source = """struct Seven { int n; Seven() : n(7) {} };
        int start() { volatile int n = 35; return n; }
        Seven seven;
        int more = start();
        kernel void k(global int *out) { out[0] = seven.n + more; }"""
    spirv = translate(compile_opencl(source, "-x", "clcpp", "-cl-std=clc++2021", "-O0"))
    module = llspv.read_spirv(spirv)
    (mode,) = [m for m in module.sections["execution_modes"] if m.mode == "Initializer"]
    assert mode.function.name.startswith("_GLOBAL__sub_I")


def test_a_template_template_parameter_in_debug_info():
    source = """template <class T> struct Box { T held; };
        template <template <class> class B> int open() { B<int> box{7}; return box.held; }
        kernel void k(global int *out) { out[0] = open<Box>(); }"""
    ir = compile_opencl(source, "-x", "clcpp", "-cl-std=clc++2021", "-O0", "-g")
    out = np.zeros(1, np.int32)
    run(translate(ir), "k", [out], 1)
    assert out[0] == 7


def test_a_block_takes_its_literal_and_local_memory_as_pointers():
    source = """kernel void k(global int *out) {
        enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^(local void *p) { *out = 1; }, 4u);
    }"""
    assembly = llspv.read_spirv(translate(compile_opencl(source))).to_text()
    assert "OpEnqueueKernel" in assembly
    assert "ByVal" not in assembly
