import numpy as np
import pytest

import llspv
from tests.support import Local, run

from .common import FULL_HEADER, levels, module, operands, triples

X = np.int32([5, -3, 8, 0, -7, 2, 9, 1, 4, 4, -1, 6, -2, 3, 7, -9])


def evaluate(expressions, *flags, **options):
    """Each expression of `x` in one work-group, then each work-item's sub-group and lane."""
    rows = [*expressions, "get_sub_group_id()", "get_sub_group_local_id()"]
    stores = "".join(f"out[{n} * 16 + i] = {row};" for n, row in enumerate(rows))
    source = f"""kernel void k(global int *in, global int *out) {{
        int i = get_local_id(0), x = in[i]; uint lane = get_sub_group_local_id(); {stores} }}"""
    out = np.zeros((len(rows), 16), np.int32)
    run(module(source, *flags, **options), "k", [X, out], 16, 16)
    return out


def collectives(prefix):
    return {
        f"{prefix}_reduce_add(x)": lambda x: [x.sum()] * len(x),
        f"{prefix}_reduce_min(x)": lambda x: [x.min()] * len(x),
        f"{prefix}_reduce_max((uint)x)": lambda x: [x[x.view(np.uint32).argmax()]] * len(x),
        f"{prefix}_reduce_max((float)x)": lambda x: [x.max()] * len(x),
        f"{prefix}_scan_inclusive_add(x)": np.cumsum,
        f"{prefix}_scan_exclusive_add(x)": lambda x: np.cumsum(x) - x,
        f"{prefix}_scan_inclusive_max(x)": np.maximum.accumulate,
        f"{prefix}_broadcast(x, 1)": lambda x: [x[1]] * len(x),
        f"!!{prefix}_all(x + 7)": lambda x: [(x + 7).all()] * len(x),
        f"!!{prefix}_any(x & 8)": lambda x: [(x & 8).any()] * len(x),
    }


@levels
def test_work_group_functions(level):
    models = collectives("work_group")
    for (text, model), got in zip(models.items(), evaluate(models, level), strict=False):
        assert list(got) == list(model(X)), text


def check_sub_groups(models, *flags, **options):
    *results, groups, _ = evaluate(models, *flags, **options)
    for group in set(groups):
        for (text, model), got in zip(models.items(), results, strict=True):
            assert list(got[groups == group]) == list(model(X[groups == group])), text


@levels
def test_sub_group_functions(level):
    check_sub_groups(collectives("sub_group"), level)


def test_shuffles_ballots_and_rotations():
    check_sub_groups(
        {
            "sub_group_shuffle(x, get_sub_group_size() - 1 - lane)": lambda x: x[::-1],
            "sub_group_shuffle_xor(x, 1)": lambda x: x[np.arange(len(x)) ^ 1],
            "sub_group_ballot(x > 0).x": lambda x: [(x > 0) @ (1 << np.arange(len(x)))] * len(x),
            "sub_group_rotate(x, 1)": lambda x: np.roll(x, -1),
            "sub_group_clustered_rotate(x, -1, 4)": lambda x: np.roll(x.reshape(-1, 4), 1, 1).flat,
        }
    )


def test_logical_collectives_from_core_instructions():
    names = [f"work_group_scan_inclusive_logical_{name}" for name in ("and", "or", "xor")]
    declared = "".join(f"int __attribute__((overloadable, convergent)) {n}(int);" for n in names)
    calls = "".join(f"x[{16 * n} + i] = {name}(v);" for n, name in enumerate(names))
    source = (
        f"{declared} kernel void k(global int *x) {{ int i = get_local_id(0), v = x[i]; {calls}}}"
    )
    x = np.tile(X, 3)
    run(module(source), "k", [x], 16, 16)
    models = np.logical_and, np.logical_or, np.logical_xor
    assert list(x) == [bit for model in models for bit in model.accumulate(X != 0)]
    native = module(source, extensions=["SPV_KHR_uniform_group_instructions"])
    assert operands(native, "OpGroupLogicalXorKHR")[0][1:3] == ["2", "InclusiveScan"]


def test_broadcast_in_two_dimensions():
    source = """kernel void k(global int *x) {
        int i = get_local_linear_id(); x[i] = work_group_broadcast(x[i], 1, 2); }"""
    x = X.copy()
    run(module(source), "k", [x], (4, 4), (4, 4))
    assert list(x) == [X[9]] * 16


@levels
@pytest.mark.parametrize("standard", ["CL1.2", "CL2.0"])
def test_async_copies(level, standard):
    source = """
    kernel void k(global int *in, global int *out, local int *l, global float3 *v, local float3 *w) {
        event_t e[2];
        e[0] = async_work_group_strided_copy(l, in, 8, 2, 0);
        e[1] = async_work_group_copy(w, v, 2, 0);
        wait_group_events(2, e);
        l[get_local_id(0)] += 100;
        barrier(CLK_LOCAL_MEM_FENCE);
        prefetch(in, 4);
        event_t back = async_work_group_copy(out, l, 8, 0);
        back = async_work_group_copy(v + 2, w, 2, back);
        wait_group_events(1, &back);
    }"""
    out, v = np.zeros(8, np.int32), np.arange(16, dtype=np.float32).reshape(4, 4)
    spirv = module(source, level, f"-cl-std={standard}")
    run(spirv, "k", [X, out, Local(32), v, Local(32)], 8, 8)
    assert list(out) == list(X[::2] + 100)
    assert (v[2:, :3] == v[:2, :3]).all()


@triples
def test_non_uniform_instructions(triple):
    calls = {
        "elect()": "Elect",
        "non_uniform_all(x)": "All",
        "non_uniform_any(x)": "Any",
        "non_uniform_all_equal(1.f * x)": "AllEqual",
        "non_uniform_broadcast(x, 2)": "Broadcast",
        "broadcast_first(x)": "BroadcastFirst",
        "inverse_ballot(get_sub_group_lt_mask())": "InverseBallot",
        "ballot_bit_extract((uint4)x, 1)": "BallotBitExtract",
        "ballot_exclusive_scan((uint4)x)": "BallotBitCount ExclusiveScan",
        "ballot_find_lsb((uint4)x)": "BallotFindLSB",
        "ballot_find_msb((uint4)x)": "BallotFindMSB",
        "non_uniform_reduce_mul((char)x)": "IMul Reduce",
        "non_uniform_scan_inclusive_min((ushort)x)": "UMin InclusiveScan",
        "non_uniform_scan_exclusive_max((long)x)": "SMax ExclusiveScan",
        "non_uniform_reduce_add((double)x)": "FAdd Reduce",
        "non_uniform_reduce_logical_xor(x)": "LogicalXor Reduce",
        "clustered_reduce_and(x, 4)": "BitwiseAnd ClusteredReduce",
        "shuffle_up(x, 1)": "ShuffleUp",
        "shuffle_down(x, 1)": "ShuffleDown",
        "clustered_rotate(x, 1, 2)": "RotateKHR",
    }
    body = "".join(f"x = *p++ = sub_group_{call};" for call in calls)
    source = f"kernel void k(global int *p, int x) {{ {body} }}"
    spirv = module(source, triple, "-cl-std=CL3.0", extensions=["SPV_KHR_subgroup_rotate"])
    for name, *operation in map(str.split, calls.values()):
        (found,) = operands(spirv, f"OpGroupNonUniform{name}")
        assert found[1 : 2 + len(operation)] == ["3", *operation]


def test_a_variable_broadcast_is_a_shuffle_before_version_1_5():
    source = "kernel void k(global int *p, int x) { *p = sub_group_non_uniform_broadcast(*p, x); }"
    assert operands(module(source), "OpGroupNonUniformBroadcast")
    assert operands(module(source, max_version="1.4"), "OpGroupNonUniformShuffle")


@pytest.mark.parametrize("size", ["x", "3", "0"])
def test_a_cluster_has_a_constant_size(size):
    source = (
        f"kernel void k(global int *p, int x) {{ *p = sub_group_clustered_reduce_add(x, {size});}}"
    )
    with pytest.raises(llspv.UnsupportedError, match="constant power of two"):
        module(source)


def test_intel_sub_groups():
    block = "intel_sub_group_block_read((global uint *)in + i - lane)"
    models = {
        "intel_sub_group_shuffle(x, 2)": lambda x: [x[2]] * len(x),
        "intel_sub_group_shuffle_xor(x, 1)": lambda x: x[np.arange(len(x)) ^ 1],
        "intel_sub_group_shuffle_down(x, -x, 1)": lambda x: [*x[1:], -x[0]],
        "intel_sub_group_shuffle_up(-x, x, 1)": lambda x: [-x[-1], *x[:-1]],
        block: lambda x: x,
    }
    check_sub_groups(models, *FULL_HEADER, extensions=["SPV_INTEL_subgroups"])
    with pytest.raises(llspv.UnsupportedError, match=r"--spirv-ext=\+SPV_INTEL_subgroups"):
        evaluate(models, *FULL_HEADER)


def test_split_barriers_and_clocks():
    source = """
    void __attribute__((overloadable)) intel_work_group_barrier_arrive(uint);
    void __attribute__((overloadable)) intel_work_group_barrier_wait(uint, memory_scope);
    kernel void k(global ulong *t) {
        intel_work_group_barrier_arrive(CLK_LOCAL_MEM_FENCE);
        *t = clock_read_device() + clock_read_hilo_sub_group().y;
        intel_work_group_barrier_wait(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
    }"""
    allowed = ["SPV_INTEL_split_barrier", "SPV_KHR_shader_clock"]
    spirv = module(source, "-cl-std=CL3.0", extensions=allowed)
    assert operands(spirv, r"OpControlBarrierArrive\w+") == [["2", "2", "260"]]
    assert operands(spirv, r"OpControlBarrierWait\w+") == [["2", "1", "514"]]
    assert operands(spirv, "OpReadClockKHR") == [["%ulong", "1"], ["%v2uint", "3"]]
