import numpy as np
import pytest

from tests.support import run

from .common import levels, module, operands, triples

N = 64


@levels
def test_integer_operations(level):
    source = """
    kernel void k(global atomic_int *s, global atomic_uint *u, global atomic_long *l) {
        int i = get_global_id(0), x = i * 7 - 100;
        atomic_fetch_add(s, x);
        atomic_fetch_sub_explicit(s + 1, x, memory_order_relaxed);
        atomic_fetch_min_explicit(s + 2, x, memory_order_acq_rel, memory_scope_device);
        atomic_fetch_max(s + 3, x);
        atomic_fetch_min(u, (uint)x);
        atomic_fetch_max(u + 1, (uint)x);
        atomic_fetch_or(u + 2, 1u << i % 20);
        atomic_fetch_and(u + 3, ~(1u << i % 20));
        atomic_fetch_xor(u + 4, (uint)x);
        atomic_fetch_add(l, (long)x << 33);
    }"""
    s, u, wide = np.zeros(4, np.int32), np.uint32([999, 0, 0, 2**32 - 1, 0]), np.zeros(1, np.int64)
    run(module(source, level), "k", [s, u, wide], N)
    x = np.arange(N, dtype=np.int32) * 7 - 100
    bits = x.view(np.uint32)
    assert list(s) == [x.sum(), -x.sum(), x.min(), x.max()]
    assert list(u) == [
        bits.min(),
        bits.max(),
        2**20 - 1,
        2**32 - 2**20,
        np.bitwise_xor.reduce(bits),
    ]
    assert wide[0] == int(x.sum()) << 33


@levels
def test_functions_of_opencl_1(level):
    source = """
    kernel void k(global int *s, global uint *u, global float *f) {
        int x = get_global_id(0) - 9;
        atomic_add(s, x); atomic_sub(s + 1, x); atomic_inc(s + 2); atom_dec(s + 3);
        atomic_min(s + 4, x); atomic_max(u, (uint)x);
        if (x == 0) {
            s[7] = atomic_cmpxchg(s + 5, 0, 11) + atomic_cmpxchg(s + 6, 1, 12);
            f[1] = atomic_xchg(f, 2.5f);
        }
    }"""
    s, u, f = np.zeros(8, np.int32), np.zeros(1, np.uint32), np.float32([1.5, 0])
    run(module(source, level, "-cl-std=CL1.2"), "k", [s, u, f], N)
    total = sum(range(-9, N - 9))
    assert list(s) == [total, -total, N, -N, -9, 11, 0, 0]
    assert (u[0], *f) == (2**32 - 1, 2.5, 1.5)


@levels
def test_compare_exchange_compares_bits_and_reports_what_it_saw(level):
    source = """
    kernel void k(global atomic_float *a, global float *seen, global int *done) {
        float expected = 0.0f;
        done[0] = atomic_compare_exchange_strong(a, &expected, 5.0f);
        seen[0] = expected;
        expected = NAN;
        atomic_store(a + 1, expected);
        done[1] = atomic_compare_exchange_strong_explicit(
            a + 1, &expected, 6.0f, memory_order_relaxed, memory_order_acquire);
        atomic_init(a + 2, 3.0f);
        seen[1] = atomic_exchange(a + 2, 4.0f) + atomic_load(a + 2);
    }"""
    a, seen, done = np.float32([-0.0, 0, 0]), np.ones(2, np.float32), np.int32([7, 7])
    run(module(source, level), "k", [a, seen, done], 1)
    assert (list(done), list(a), list(seen)) == ([0, 1], [0, 6, 4], [0, 7])
    assert np.signbit(seen[0])


@levels
def test_float_arithmetic(level):
    source = """
    kernel void k(global atomic_float *f) {
        float x = get_global_id(0);
        atomic_fetch_add(f, x);
        atomic_fetch_sub_explicit(f + 1, x, memory_order_relaxed, memory_scope_device);
        atomic_fetch_min(f + 2, x - 5);
        atomic_fetch_max(f + 3, x - 5);
    }"""
    f = np.zeros(4, np.float32)
    run(module(source, level), "k", [f], N)
    assert list(f) == [sum(range(N)), -sum(range(N)), -5, N - 6]


def test_orders_and_scopes_may_be_variables():
    source = """
    kernel void k(global atomic_int *a, int order, int scope) {
        atomic_fetch_add_explicit(a, 2, order, scope);
        int old = atomic_load_explicit(a + 1, order, scope);
        while (!atomic_compare_exchange_weak_explicit(a + 1, &old, old + 3, order, order, scope));
    }"""
    spirv = module(source)
    for order in 0, 5:
        a = np.zeros(2, np.int32)
        run(spirv, "k", [a, np.int32(order), np.int32(2)], N)
        assert list(a) == [2 * N, 3 * N]


@triples
@pytest.mark.parametrize(
    ("call", "name", "expected"),
    [
        ("atomic_store(g, 1)", "OpAtomicStore", "1 528 1"),
        ("atomic_store_explicit(l, 1, REL, memory_scope_work_group)", "OpAtomicStore", "2 260 1"),
        ("atomic_store_explicit(g, 1, RLX, memory_scope_sub_group)", "OpAtomicStore", "3 0 1"),
        ("atomic_load_explicit(g, ACQ, memory_scope_all_svm_devices)", "OpAtomicLoad", "0 514"),
        ("atomic_load_explicit(g, memory_order_acq_rel)", "OpAtomicLoad", "1 514"),
        ("atomic_flag_test_and_set((global atomic_flag *)g)", "OpAtomicFlagTestAndSet", "1 528"),
        ("atomic_flag_clear_explicit((local atomic_flag *)l, REL)", "OpAtomicFlagClear", "1 260"),
        ("atomic_work_item_fence(3, ACQ, memory_scope_device)", "OpMemoryBarrier", "1 770"),
        ("mem_fence(CLK_LOCAL_MEM_FENCE)", "OpMemoryBarrier", "2 264"),
        ("barrier(CLK_GLOBAL_MEM_FENCE)", "OpControlBarrier", "2 2 528"),
        ("work_group_barrier(4, memory_scope_device)", "OpControlBarrier", "2 1 2064"),
        ("sub_group_barrier(CLK_LOCAL_MEM_FENCE)", "OpControlBarrier", "3 3 272"),
    ],
)
def test_scope_and_semantics(call, name, expected, triple):
    source = f"kernel void k(global atomic_int *g, local atomic_int *l) {{ {call}; }}"
    orders = {"REL": "release", "RLX": "relaxed", "ACQ": "acquire"}
    defines = [f"-D{short}=memory_order_{order}" for short, order in orders.items()]
    (found,) = operands(module(source, triple, *defines), name)
    assert found[-len(expected.split()) :] == expected.split()


def test_half_atomics():
    source = """
    #pragma OPENCL EXTENSION cl_khr_fp16 : enable
    kernel void k(global atomic_half *a, global half *e) {
        atomic_store(a, atomic_load(a + 1) + atomic_exchange(a + 2, e[0]));
        atomic_fetch_add(a, e[1]);
    }"""
    assert operands(module(source, "-cl-std=CL3.0"), "OpAtomicCompareExchange")
