"""CUDA's warps of 32, on a driver whose sub-groups have 8 lanes."""

import numpy as np
import pytest

import llspv
from tests.support import translate, vulkan


def kernel(body):
    return f"""
    target triple = "nvptx64-nvidia-cuda"
    @flag = addrspace(3) global i32 undef
    declare void @llvm.trap()
    declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
    declare i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
    declare i32 @llvm.nvvm.shfl.sync.bfly.i32(i32, i32, i32, i32)
    declare i32 @llvm.nvvm.vote.ballot.sync(i32, i1)
    declare i32 @llvm.nvvm.match.any.sync.i64(i32, i64)
    define i32 @exchange(i32 %x, i32 %by) noinline {{
      %y = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 -1, i32 %x, i32 %by, i32 31)
      ret i32 %y
    }}
    define ptx_kernel void @k(ptr %data, i32 %n) {{
    entry:
      %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
      %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
      %at = getelementptr i32, ptr %data, i32 %i
      %x = load i32, ptr %at
      {body}
      store i32 %result, ptr %at
      ret void
    }}"""


def run(body, values, n=0):
    spirv, data = translate(kernel(body), target="vulkan"), np.array(values, np.uint32)
    assert llspv.read_spirv(spirv).kernels[0].sub_group_size is None
    vulkan.run(spirv, "k", len(values), len(values), [data, np.int32(n)])
    return list(data)


def summing(start):
    """A butterfly sum after a branch that the work-items take differently."""
    return f"""
      %odd = trunc i32 %i to i1
      br i1 %odd, label %double, label %join
    double:
      %twice = shl i32 %x, 1
      br label %join
    join:
      %first = phi i32 [%x, %entry], [%twice, %double]
      %picked = phi i32 [16, %entry], [8, %double]
      br label %loop
    loop:
      %by = phi i32 [{start}, %join], [%half, %loop]
      %sum = phi i32 [%first, %join], [%result, %loop]
      %other = call i32 @exchange(i32 %sum, i32 %by)
      %result = add i32 %sum, %other
      %half = lshr i32 %by, 1
      %again = icmp ne i32 %half, 0
      br i1 %again, label %loop, label %done
    done:"""


def test_a_sum_over_each_warp():
    sums = [sum(i << i % 2 for i in range(start, start + 32)) for start in (0, 32)]
    assert run(summing("%n"), range(64), 16) == [sums[0]] * 32 + [sums[1]] * 32


def test_a_ballot_in_a_warp_that_is_not_full():
    body = """%big = icmp ugt i32 %x, 2
      %result = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 %big)"""
    assert run(body, range(40)) == [0xFFFFFFF8] * 32 + [0xFF] * 8


def test_a_match_of_64_bits():
    body = """%wide = zext i32 %x to i64
      %high = shl i64 %wide, 32
      %result = call i32 @llvm.nvvm.match.any.sync.i64(i32 -1, i64 %high)"""
    assert run(body, [0, 1] * 16) == [0x55555555, 0xAAAAAAAA] * 16


EARLY_EXIT = """%past = icmp uge i32 %i, %n
      br i1 %past, label %leave, label %stay
    leave:
      ret void
    stay:
      %result = call i32 @exchange(i32 %x, i32 1)"""


@pytest.mark.parametrize("body", [EARLY_EXIT, summing("%x"), summing("%picked")])
def test_a_divergent_warp_operation_needs_real_sub_groups(body):
    with pytest.raises(llspv.UnsupportedError, match="--sub-group-size=32"):
        llspv.to_spirv(kernel(body), target="vulkan")
    module = llspv.read_spirv(translate(kernel(body), target="vulkan", sub_group_size=32))
    assert module.kernels[0].sub_group_size == 32
    assert "GroupNonUniformShuffle" in module.capabilities


def test_a_whole_block_may_leave_early():
    assert run(EARLY_EXIT.replace("%i,", "%block,"), range(32), 1) == [i ^ 1 for i in range(32)]


def test_a_work_item_that_may_trap_is_no_obstacle():
    body = """%bad = icmp eq i32 %x, %n
      br i1 %bad, label %fail, label %stay
    fail:
      call void @llvm.trap()
      unreachable
    stay:
      %result = call i32 @exchange(i32 %x, i32 1)"""
    assert run(body, range(32), -1) == [i ^ 1 for i in range(32)]
    assert run(body, range(32), 0)[2:] == [i ^ 1 for i in range(2, 32)]


def test_a_flag_in_shared_memory_is_the_same_for_all():
    body = """store i32 %n, ptr addrspace(3) @flag
      %flag = load i32, ptr addrspace(3) @flag
      """
    assert run(body + EARLY_EXIT.replace("%i,", "%flag,").replace("uge", "ne"), range(32), 3) == [
        i ^ 1 for i in range(32)
    ]
