import numpy as np
import pytest

from tests.support import SPIR64, compile_opencl, translate, vulkan

from .harness import assert_same, evaluate
from .test_groups import sub_group_size


def build(source, *flags):
    return translate(compile_opencl(source, *flags), target="vulkan")


def test_vector_loads_and_stores_touch_only_their_elements():
    spirv = build("""kernel void k(global const short *in, global short *out, int n) {
      local short shared[16];
      short own[16];
      prefetch(in, 4);
      vstore3(vload3(n, in + 1), n, out);
      vstore16(vload16(n, in + 1), 0, own);
      vstore8(vload8(0, own + n), n, shared);
      vstore4(vload4(n + 1, shared + n), n + 1, out + 1);
    }""")
    values, out = np.arange(40, dtype="i2"), np.full(16, -1, "i2")
    vulkan.run(spirv, "k", 1, 1, [values, out, np.int32(1)])
    assert_same(out, [-1, -1, -1, 4, 5, 6, -1, -1, -1, 19, 20, 21, 22, -1, -1, -1])


def test_vectors_of_halves():
    spirv = build("""kernel void k(global const half *in, global half *out, int n) {
      vstorea_half3(vload_half3(n, in), n, out);
      vstore_half3_rtp(vloada_half3(n, in) + 1e-4f, 0, out);
      vstore_half8_rtz(vload_half8(n, in) + 1e-4f, n, out);
    }""")
    values, out = np.arange(16, dtype="f2"), np.full(17, -1, "f2")
    vulkan.run(spirv, "k", 1, 1, [values, out, np.int32(1)])
    assert_same(out, [*(values[4:7] + 2**-8), -1, 3, 4, 5, -1, *values[8:], -1])


@pytest.mark.parametrize(("dtype", "lanes"), [("u1", 16), ("f4", 2), ("f8", 8)])
def test_shuffles(dtype, lanes):
    x = np.arange(8 * lanes, dtype=dtype).reshape(8, lanes)
    mask = np.random.default_rng(0).integers(0, 256, x.shape).astype(f"u{dtype[1]}")
    integer = f"i{8 * x.itemsize}"
    known = f"<2 x {integer}> <{integer} -1, {integer} 64>"
    calls = [(dtype, "ocl_shuffle($0, $2)"), (dtype, "ocl_shuffle2($0, $1, $2)")]
    calls += [(dtype, f"ocl_shuffle2($0, $1, {known})", 2)]
    one, two, fixed = evaluate(calls, x.ravel(), x.ravel() + 128, mask.ravel(), lanes=lanes)
    both, mask = np.hstack([x, x + 128]), mask.astype(int)
    assert_same(one, np.take_along_axis(x, mask % lanes, 1).ravel())
    assert_same(two, np.take_along_axis(both, mask % (2 * lanes), 1).ravel())
    assert_same(fixed, both[:, [-1, 0]].ravel())


@pytest.mark.parametrize(
    ("level", "type", "dtype"), [("-O0", "int3", "4i4"), ("-O2", "char", "i1")]
)
def test_asynchronous_copies(level, type, dtype):
    source = f"""
    __attribute__((noinline)) event_t fetch(local {type} *to, global {type} *from, int n, event_t e) {{
      return async_work_group_strided_copy(to, from, n, 2, e);
    }}
    kernel void k(global {type} *in, global {type} *out, int n, int count) {{
      local {type} shared[64];
      event_t events[2];
      events[count & 1] = fetch(shared, in, n, 0);
      events[1] = async_work_group_copy(shared + n, in, 3, events[0]);
      wait_group_events(count, events);
      event_t last = async_work_group_strided_copy(out, shared, n + 3, 3, 0);
      last = async_work_group_copy(out + 1, shared, 0, last);
      wait_group_events(1, &last);
    }}"""
    values, out = np.zeros((2, 120), dtype)
    values.flat = np.arange(values.size) + 1
    vulkan.run(build(source, level), "k", (4, 2), (4, 2), [values, out, np.int32(37), np.int32(2)])
    expected = np.zeros_like(out)
    expected[::3] = np.concatenate([values[:74:2], values[:3]])
    assert_same(out, expected)


def test_a_partial_sub_group_copies():
    copy = "_Z22__spirv_GroupAsyncCopyjPU3AS1iPU3AS3Kimm9ocl_event"
    event = 'target("spirv.Event")'
    text = f"""
    @shared = internal addrspace(3) global [9 x i32] [{", ".join(f"i32 {n}" for n in range(9))}]
    declare {event} @{copy}(i32, ptr addrspace(1), ptr addrspace(3), i64, i64, {event})
    declare void @__spirv_GroupWaitEvents(i32, i32, ptr)
    define spir_kernel void @k(ptr addrspace(1) %out) {{
      %slot = alloca {event}
      %done = call {event} @{copy}(
        i32 3, ptr addrspace(1) %out, ptr addrspace(3) @shared, i64 8, i64 1, {event} poison)
      store {event} %done, ptr %slot
      call void @__spirv_GroupWaitEvents(i32 3, i32 1, ptr %slot)
      ret void }}"""
    out = np.full(9, -1, "i4")
    vulkan.run(translate(SPIR64 + text, target="vulkan"), "k", 3, 3, [out])
    assert_same(out, [*range(8), -1])


def test_block_reads_and_writes():
    text = """
    declare <2 x i32> @__spirv_SubgroupBlockReadINTEL(ptr addrspace(1))
    declare void @__spirv_SubgroupBlockWriteINTEL(ptr addrspace(1), <2 x i32>)
    define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
      %rows = call <2 x i32> @__spirv_SubgroupBlockReadINTEL(ptr addrspace(1) %in)
      %turned = shufflevector <2 x i32> %rows, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
      call void @__spirv_SubgroupBlockWriteINTEL(ptr addrspace(1) %out, <2 x i32> %turned)
      ret void }"""
    size = sub_group_size()
    values, out = np.arange(2 * size, dtype="i4"), np.zeros(2 * size, "i4")
    vulkan.run(translate(SPIR64 + text, target="vulkan"), "k", size, size, [values, out])
    assert_same(out, np.roll(values, size))


def test_atomic_flags():
    spirv = build("""kernel void k(global atomic_flag *flags, global int *won) {
      won[get_global_id(0)] = !atomic_flag_test_and_set(flags);
      atomic_flag_clear(flags + 1);
    }""")
    flags, won = np.array([0, 1], "i4"), np.zeros(64, "i4")
    vulkan.run(spirv, "k", 64, 16, [flags, won])
    assert (won.sum(), flags.tolist()) == (1, [1, 0])
