import functools

import numpy as np
import pytest

from tests.support import compile_opencl, translate, vulkan

from .harness import assert_same, evaluate

WORKGROUP, SUBGROUP = 2, 3
INTEGER = {
    "IAdd": np.add, "IMulKHR": np.multiply, "SMin": np.minimum, "SMax": np.maximum,
    "BitwiseXorKHR": np.bitwise_xor,
}  # fmt: skip
UNSIGNED = {
    "UMin": np.minimum, "UMax": np.maximum, "BitwiseAndKHR": np.bitwise_and,
    "BitwiseOrKHR": np.bitwise_or,
}  # fmt: skip
FLOAT = {"FAdd": np.add, "FMin": np.fmin, "FMax": np.fmax}


@functools.cache
def sub_group_size():
    (sizes,) = evaluate([("i4", "BuiltInSubgroupMaxSize()")], np.zeros(128, "i4"), local=(128,))
    return int(sizes[0])


def identity(name, dtype):
    if dtype[0] == "f":
        return {"FAdd": 0, "FMin": np.inf, "FMax": -np.inf}[name]
    info = np.iinfo(dtype)
    return (
        info.max if "Min" in name or "And" in name else info.min if "Max" in name else "Mul" in name
    )


def check_arithmetic(scope, size, local, dtype, names, lanes=0):
    table = {"i": INTEGER, "u": UNSIGNED, "f": FLOAT}[dtype[0]]
    shape = (2 * int(np.prod(local)) // size, size, lanes or 1)
    values = (np.random.default_rng(1).integers(-40, 40, shape) | 1).astype(dtype)
    cases = [(name, kind) for name in names or table for kind in range(3)]
    calls = [(dtype, f"Group{name}(i32 {scope}, i32 {kind}, $0)") for name, kind in cases]
    results = evaluate(calls, values.ravel(), lanes=lanes, local=local)
    for (name, kind), got in zip(cases, results, strict=True):
        scan = table[name].accumulate(values, 1, dtype)
        first = np.full_like(scan[:, :1], identity(name, dtype))
        expected = np.broadcast_to(scan[:, -1:], shape), scan, np.hstack([first, scan[:, :-1]])
        assert_same(got, expected[kind].ravel(), f"{name} {kind}")


@pytest.mark.parametrize(
    ("local", "dtype", "names", "lanes"),
    [
        ((1,), "i4", ["IAdd"], 0),
        ((17,), "i1", ["SMin", "SMax", "IMulKHR"], 0),
        ((256,), "i8", ["IAdd", "BitwiseXorKHR"], 0),
        ((5, 7, 17), "f4", None, 0),
        ((33,), "f2", ["FMax"], 2),
        ((1024,), "f8", ["FAdd"], 0),
        ((40,), "u2", None, 0),
    ],
)
def test_work_group_arithmetic(local, dtype, names, lanes):
    check_arithmetic(WORKGROUP, int(np.prod(local)), local, dtype, names, lanes)


@pytest.mark.parametrize(("dtype", "lanes"), [("i4", 5), ("u8", 0), ("f4", 0)])
def test_sub_group_arithmetic(dtype, lanes):
    check_arithmetic(SUBGROUP, sub_group_size(), (128,), dtype, None, lanes)


def test_votes_and_broadcasts():
    size, local = 60, (5, 4, 3)
    truths = np.zeros((4, size), "i4")
    truths[1], truths[2, 59], truths[3, 1:] = 7, 2, 1
    values = np.arange(4 * size, dtype="f8")
    calls = [("i4", f"Group{name}(i32 2, $0)") for name in ("Any", "All")]
    calls += [("f8", "GroupBroadcast(i32 2, $1, <3 x i64> <i64 3, i64 1, i64 2>)")]
    calls += [("f8", "GroupBroadcast(i32 2, $1, i64 4)")]
    some, every, far, near = evaluate(calls, truths.ravel(), values, local=local)
    assert_same(some, truths.any(1).repeat(size))
    assert_same(every, truths.all(1).repeat(size))
    assert_same(far, values[3 + 5 + 40 :: size].repeat(size))
    assert_same(near, values[4::size].repeat(size))


@pytest.mark.parametrize(("dtype", "lanes"), [("i2", 0), ("f4", 8)])
def test_moves_within_a_sub_group(dtype, lanes):
    size = sub_group_size()
    x = np.arange(128 * (lanes or 1), dtype=dtype).reshape(-1, size, lanes or 1)
    lane, both = np.arange(size), np.hstack([x, -x])
    moves = {
        "GroupBroadcast(i32 3, $0, i64 2)": x[:, [2] * size],
        "GroupNonUniformShuffleXor(i32 3, $0, i32 1)": x[:, lane ^ 1],
        "GroupNonUniformRotateKHR(i32 3, $0, i32 3)": x[:, (lane + 3) % size],
        "GroupNonUniformRotateKHR(i32 3, $0, i32 3, i32 4)": x[:, lane & ~3 | (lane + 3) & 3],
        "SubgroupShuffleINTEL($0, i32 3)": x[:, [3] * size],
        "SubgroupShuffleXorINTEL($0, i32 2)": x[:, lane ^ 2],
        "SubgroupShuffleDownINTEL($0, $1, i32 3)": both[:, lane + 3],
        "SubgroupShuffleUpINTEL($0, $1, i32 3)": both[:, size + lane - 3],
    }
    calls = [(dtype, text) for text in moves]
    calls += [("i4", "GroupNonUniformAllEqual(i32 3, $2)", 0)]
    alike = np.zeros_like(x)
    alike[0, 1, -1] = 1
    *results, equal = evaluate(
        calls, x.ravel(), -x.ravel(), alike.ravel(), lanes=lanes, local=(128,)
    )
    for (text, expected), got in zip(moves.items(), results, strict=True):
        assert_same(got, expected.ravel(), text)
    assert_same(equal, np.arange(128) >= size)


def test_work_items():
    source = """kernel void k(global ulong *out, uint axis) {
      out += 20 * get_global_linear_id();
      *out++ = get_global_id(axis); *out++ = get_local_id(axis); *out++ = get_group_id(axis);
      *out++ = get_global_size(axis); *out++ = get_local_size(axis);
      *out++ = get_enqueued_local_size(axis); *out++ = get_num_groups(axis);
      *out++ = get_global_offset(axis); *out++ = get_local_linear_id(); *out++ = get_work_dim();
      *out++ = get_sub_group_size(); *out++ = get_max_sub_group_size();
      *out++ = get_num_sub_groups(); *out++ = get_enqueued_num_sub_groups();
      *out++ = get_sub_group_id(); *out++ = get_sub_group_local_id();
      *out++ = get_sub_group_eq_mask().x; *out++ = get_sub_group_lt_mask().x;
      *out++ = sub_group_reduce_add(1); *out++ = sub_group_any(get_sub_group_id() == 1);
    }"""
    spirv, lanes = translate(compile_opencl(source), target="vulkan"), sub_group_size()
    whole, local = (10, 9, 12), (5, 3, 3)
    for axis in range(4):
        out = np.zeros((*whole[::-1], 20), "u8")
        vulkan.run(spirv, "k", whole, local, [out, np.uint32(axis)])
        for z, y, x in np.ndindex(whole[::-1]):
            id, count, size = (x, y, z, 0)[axis], (*whole, 1)[axis], (*local, 1)[axis]
            index = x % 5 + 5 * (y % 3 + 3 * (z % 3))
            group, lane = divmod(index, lanes)
            present, groups = min(lanes, 45 - group * lanes), -(-45 // lanes)
            assert out[z, y, x].tolist() == [
                id, id % size, id // size, count, size, size, count // size, 0, index, 3, present,
                lanes, groups, groups, group, lane, (1 << lane) % 2**32, ((1 << lane) - 1) % 2**32,
                present, group == 1,
            ]  # fmt: skip


def test_non_uniform_functions_see_only_the_lanes_that_are_there():
    source = """kernel void k(global int *out, uint from) {
      int lane = get_sub_group_local_id();
      out += 7 * lane;
      if (lane & 1) {
        uint4 ballot = sub_group_ballot(lane > 1);
        out[0] = ballot.x;
        out[1] = sub_group_ballot_exclusive_scan(ballot);
        out[2] = sub_group_elect();
        out[3] = sub_group_non_uniform_broadcast(lane * 5, from);
        out[4] = sub_group_non_uniform_scan_inclusive_mul(lane + 1);
        out[5] = sub_group_non_uniform_reduce_logical_and(lane);
        out[6] = sub_group_clustered_reduce_add(lane, 2);
      }
    }"""
    out = np.zeros((4, 7), "i4")
    vulkan.run(translate(compile_opencl(source), target="vulkan"), "k", 4, 4, [out, np.uint32(3)])
    assert out[1::2].tolist() == [[8, 0, 1, 15, 2, 1, 1], [8, 0, 0, 15, 8, 1, 3]]
