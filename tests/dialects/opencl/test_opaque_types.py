"""Images, samplers and events as IR spelt them before it had target types."""

import re

import numpy as np
import pytest

import llspv
from tests.support import SPIR64, Image, Local, Sampler, compile_opencl, run, translate

from .common import imports, levels, operands
from .test_enqueue import ENQUEUES

PIXELS = np.arange(48, dtype=np.float32).reshape(3, 4, 4)
READ = "@_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i"
POINTERS = {"Image": "ptr addrspace(1)", "Pipe": "ptr addrspace(1)", "Sampler": "ptr addrspace(2)"}


def with_pointers(source, *flags):
    """What clang 15 and 16 make of OpenCL C."""
    ir = re.sub(r"bitcast \(i64 -1 to", "inttoptr (i64 -1 to", compile_opencl(source, *flags))
    ir = re.sub(r'target\("spirv\.(\w+)"[^)]*\)', lambda m: POINTERS.get(m[1], "ptr"), ir)
    spirv = translate(ir)
    assert imports(spirv) == set()
    return spirv


def kinds(spirv):
    return {
        name: operands(spirv, f"OpType{name}")
        for name in ("Image", "Sampler", "Event", "DeviceEvent", "Queue", "Pipe", "ReserveId")
        if operands(spirv, f"OpType{name}")
    }


@levels
def test_images_through_calls_and_slots(level):
    source = """
    __attribute__((noinline)) float4 at(image2d_t m, sampler_t s) {
        return read_imagef(m, s, (int2)(9, 1)); }
    kernel void k(image2d_t m, sampler_t s, write_only image2d_t to) {
        const sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
        write_imagef(to, (int2)(0, 0), at(m, s));
        write_imagef(to, (int2)(1, 0), at(m, border));
    }"""
    out = Image(np.ones((1, 2, 4), np.float32))
    run(with_pointers(source, level), "k", [Image(PIXELS), Sampler(), out], 1)
    assert out.pixels.tolist() == [[list(PIXELS[1, 3]), [0] * 4]]


@levels
def test_events_through_arrays_and_phis(level):
    source = """
    kernel void k(global int *g, local int *l, int n) {
        event_t e = 0, last[2];
        for (int i = 0; i < n; i++)
            e = async_work_group_copy(l + 2 * i, g + 2 * (n - 1 - i), 2, e);
        last[1] = e;
        wait_group_events(1, last + 1);
        for (int i = get_local_id(0); i < 2 * n; i += 2) g[i] = l[i];
    }"""
    g = np.arange(6, dtype=np.int32)
    run(with_pointers(source, level, "-cl-std=CL1.2"), "k", [g, Local(24), np.int32(3)], 2, 2)
    assert list(g) == [4, 5, 2, 3, 0, 1]


@levels
def test_handles_as_results_and_in_structs(level):
    source = """
    typedef struct { int n; clk_event_t event; } Job;
    __attribute__((noinline)) clk_event_t either(int n, clk_event_t a, clk_event_t b) {
        if (n) return a; return b; }
    __attribute__((noinline)) void finish(Job *job) { release_event(job->event); }
    kernel void k(int n) {
        Job job = {n, either(n, create_user_event(), CLK_NULL_EVENT)};
        finish(&job); }"""
    signatures = operands(with_pointers(source, level), "OpTypeFunction")
    assert ["%DeviceEvent", "%uint", "%DeviceEvent", "%DeviceEvent"] in signatures


def test_a_name_alone_makes_no_handle():
    source = """
    typedef struct { int size; } queue_t;
    global int *get_default_queue(void);
    kernel void k(queue_t q) { *get_default_queue() = q.size; }"""
    assert kinds(translate(compile_opencl(source, "-cl-std=CL1.2"))) == {}


@levels
def test_queues_device_events_and_pipes(level):
    assert kinds(with_pointers(ENQUEUES, level)).keys() == {"Queue", "DeviceEvent"}
    source = """kernel void k(read_only pipe int in, write_only pipe int unused, queue_t q, int x) {
        reserve_id_t id = reserve_read_pipe(in, 1);
        read_pipe(in, id, 0, &x);
        commit_read_pipe(in, id); }"""
    found = kinds(with_pointers(source, level))
    assert found == {"Pipe": [["ReadOnly"], ["WriteOnly"]], "Queue": [[]], "ReserveId": [[]]}


def test_integer_samplers():
    source = f"""{SPIR64}
    @border = addrspace(2) constant i32 20
    declare <4 x float> {READ}(ptr addrspace(1), i32, <2 x i32>)
    define spir_kernel void @k(ptr addrspace(1) %m, i32 %given, i32 %n, ptr addrspace(1) %out) {{
      %slot = alloca i32
      %fixed = load i32, ptr addrspace(2) @border
      %first = icmp eq i32 %n, 0
      %chosen = select i1 %first, i32 %given, i32 %fixed
      store i32 %chosen, ptr %slot
      %computes = icmp ugt i32 %n, 1
      br i1 %computes, label %compute, label %read
    compute:
      %flags = or i32 %n, 16
      store i32 %flags, ptr %slot
      br label %read
    read:
      %s = load i32, ptr %slot
      %texel = call <4 x float> {READ}(ptr addrspace(1) %m, i32 %s, <2 x i32> <i32 9, i32 1>)
      store <4 x float> %texel, ptr addrspace(1) %out
      ret void
    }}"""
    spirv = translate(source)
    for n, expected in enumerate([PIXELS[1, 3], [0] * 4, PIXELS[1, 3], None, [0] * 4]):
        if expected is not None:
            out = np.ones(4, np.float32)
            run(spirv, "k", [Image(PIXELS), Sampler(), np.int32(n), out], 1)
            assert list(out) == list(expected)


def test_typed_pointers_tell_what_nothing_else_does():
    source = f"""{SPIR64}
    %opencl.image2d_array_depth_wo_t = type opaque
    %opencl.clk_event_t.3 = type opaque
    %spirv.Image._float_2_0_0_0_0_0_2 = type opaque
    %spirv.Pipe._1 = type opaque
    %holder = type {{ i32, %opencl.clk_event_t.3* }}
    declare void @use(%opencl.image2d_array_depth_wo_t addrspace(1)* nocapture, %opencl.clk_event_t.3*)
    define void @f(%opencl.image2d_array_depth_wo_t addrspace(1)* %m, %spirv.Pipe._1 addrspace(1)* %p,
                   %spirv.Image._float_2_0_0_0_0_0_2 addrspace(1)* %v, %holder* %h) {{
      call void @use(%opencl.image2d_array_depth_wo_t addrspace(1)* %m, %opencl.clk_event_t.3* null)
      ret void
    }}"""
    assert kinds(translate(source)) == {
        "Image": [
            ["%void", "2D", "1", "1", "0", "0", "Unknown", "WriteOnly"],
            ["%float", "3D", "0", "0", "0", "0", "Unknown", "ReadWrite"],
        ],
        "DeviceEvent": [[]],
        "Pipe": [["WriteOnly"]],
    }


def test_a_handle_that_is_also_treated_as_a_pointer():
    source = f"""{SPIR64}
    %opencl.queue_t = type opaque
    declare %opencl.queue_t* @_Z17get_default_queuev()
    define i1 @f() {{
      %q = call %opencl.queue_t* @_Z17get_default_queuev()
      %none = icmp eq %opencl.queue_t* %q, null
      ret i1 %none
    }}"""
    assert operands(translate(source), "OpGetDefaultQueue")


def test_access_follows_from_use_where_names_lack_it():
    source = f"""{SPIR64}
    declare i32 @_Z15get_image_width16ocl_image1darray(ptr addrspace(1))
    declare void @_Z12write_imagei16ocl_image1darrayDv2_iDv4_i(ptr addrspace(1), <2 x i32>, <4 x i32>)
    define i32 @f(ptr addrspace(1) %m) {{
      %width = call i32 @_Z15get_image_width16ocl_image1darray(ptr addrspace(1) %m)
      call void @_Z12write_imagei16ocl_image1darrayDv2_iDv4_i(
        ptr addrspace(1) %m, <2 x i32> zeroinitializer, <4 x i32> zeroinitializer)
      ret i32 %width
    }}"""
    (image,) = kinds(translate(source))["Image"]
    assert image == ["%void", "1D", "0", "1", "0", "0", "Unknown", "WriteOnly"]


def test_friendly_calls():
    image = "PU3AS133__spirv_Image__void_1_0_0_0_0_0_0"
    join = f"@_Z20__spirv_SampledImage{image}PU3AS215__spirv_Sampler"
    sample = "@_Z38__spirv_ImageSampleExplicitLod_Rfloat4PU3AS140__spirv_SampledImage__void_1_0_0_0_0_0_0Dv2_fif"
    source = f"""{SPIR64}
    declare ptr addrspace(1) {join}(ptr addrspace(1), ptr addrspace(2))
    declare <4 x float> {sample}(ptr addrspace(1), <2 x float>, i32, float)
    define spir_kernel void @k(ptr addrspace(1) %m, ptr addrspace(2) %s, ptr addrspace(1) %out) {{
      %both = call ptr addrspace(1) {join}(ptr addrspace(1) %m, ptr addrspace(2) %s)
      %texel = call <4 x float> {sample}(ptr addrspace(1) %both, <2 x float> splat (float 1.5), i32 2, float 0.0)
      store <4 x float> %texel, ptr addrspace(1) %out
      ret void
    }}"""
    out = np.zeros(4, np.float32)
    run(translate(source), "k", [Image(PIXELS), Sampler(), out], 1)
    assert list(out) == list(PIXELS[1, 1])


@pytest.mark.parametrize(
    ("parameters", "more", "words"),
    [
        ("ptr addrspace(1) %m, i32 %s", "%n = add i32 %s, 1", "is used as i32"),
        (
            "ptr addrspace(1) %m, i32 %s",
            "call void @_Z1g9ocl_event(ptr addrspace(1) %m)",
            "both as",
        ),
    ],
)
def test_contradictions_are_refused(parameters, more, words):
    source = f"""{SPIR64}
    declare <4 x float> {READ}(ptr addrspace(1), i32, <2 x i32>)
    declare void @_Z1g9ocl_event(ptr addrspace(1))
    define void @f({parameters}) {{
      call <4 x float> {READ}(ptr addrspace(1) %m, i32 %s, <2 x i32> zeroinitializer)
      {more}
      ret void
    }}"""
    with pytest.raises(llspv.UnsupportedError, match=words):
        translate(source)
