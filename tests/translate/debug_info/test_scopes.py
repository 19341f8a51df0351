"""Lines and scopes say what the IR says."""

import re

import numpy as np
import pytest

import llspv
from llspv.libspirv import op
from tests.support import SPIR64, compile_opencl, run, translate

from .support import (
    PROGRAM,
    SHADER,
    Info,
    both_sets,
    kernel,
    kind,
    operands,
)


def lines_of(info, opcode):
    return [e.line and e.line.operands[1] for e in info.code if e.opcode == opcode]


@both_sets
def test_lines(version):
    body = """
        %a = add i32 %n, 1, !dbg @5
        %b = mul i32 %a, %a
        store i32 %b, ptr addrspace(1) %p, !dbg @0
        ret void, !dbg @7"""
    info = Info(kernel(body), version)
    opcodes = op.IAdd, op.IMul, op.Store, op.Return
    assert [lines_of(info, opcode) for opcode in opcodes] == [[5], [None], [0], [7]]
    assert [line[1] for line in info.all("DebugLine")] == ([5, 7] if version == SHADER else [])
    (source,) = [entry for entry in info.module if entry.opcode == op.Source]
    assert source.operands[2].text == info.all("DebugSource")[0][0] == "/src/k.c"


@pytest.mark.parametrize(
    ("name", "folder", "path"),
    [("/a/k.c", "/src", "/a/k.c"), ("k.c", "", "k.c"), ("k.c", r"C:\\src", r"C:\src\k.c")],
)
def test_paths(name, folder, path):
    source = kernel("ret void").replace('"k.c"', f'"{name}"').replace('"/src"', f'"{folder}"')
    assert Info(source).all("DebugSource")[0][0] == path


@both_sets
@pytest.mark.parametrize(
    "operation",
    [
        "%r = mul i128 %wide, %wide, !dbg @5",
        "%r = udiv i128 %wide, %wide, !dbg @5",
        "%r = call i128 @llvm.ctpop.i128(i128 %wide), !dbg @5",
        "%r = atomicrmw nand ptr addrspace(1) %p, i32 %n seq_cst, !dbg @5",
        "%r = sdiv i24 %odd, %odd, !dbg @5",
        "%r = add <5 x i32> %lanes, %lanes, !dbg @5",
        "%r = fmul bfloat %brain, %brain, !dbg @5",
    ],
)
def test_locations_survive_lowering(operation, version):
    type = re.search(r"i128|i24|<5 x i32>|bfloat|i32", operation)[0]
    body = f"""
        %wide = load i128, ptr addrspace(1) %p, !dbg @4
        %odd = load i24, ptr addrspace(1) %p, !dbg @4
        %lanes = load <5 x i32>, ptr addrspace(1) %p, !dbg @4
        %brain = load bfloat, ptr addrspace(1) %p, !dbg @4
        {operation}
        #dbg_value({type} %r, !6, !DIExpression(), @5)
        store {type} %r, ptr addrspace(1) %p, !dbg @6
        ret void, !dbg @7"""
    info = Info(kernel(body), version)
    (function,) = [f for f in info.module.functions if f.name == "k"]
    plumbing = op.Line, op.NoLine, op.Variable, op.Phi
    code = [e for b in function.blocks for e in b.instructions if not kind(e)]
    lines = {e.line and e.line.operands[1] for e in code if e.opcode not in plumbing}
    assert lines - {4} == {5, 6, 7}


@both_sets
def test_inlined_scopes(version):
    info = Info(compile_opencl(PROGRAM, "-g", "-O2"), version)
    inlined = {(operands(s[0])[0], operands(s[1])[0]) for s in info.all("DebugScope") if s[1:]}
    call = PROGRAM.split("\n").index("        int term = weigh(in[i], i);") + 1
    assert inlined == {("weigh", call)}
    block = info.named("DebugLocalVariable", "term")[5]
    while kind(block) == "DebugLexicalBlock":
        block = operands(block)[3]
    assert operands(block)[0] == "sum"


@both_sets
def test_a_block_in_another_file(version, tmp_path):
    metadata = """
        !10 = !DIFile(filename: "part.h", directory: "/src")
        !11 = !DILexicalBlockFile(scope: !3, file: !10, discriminator: 0)
        !12 = !DILexicalBlockFile(scope: !11, file: !10, discriminator: 2)
        !13 = !DILocation(line: 4, scope: !12)"""
    info = Info(kernel("ret void, !dbg !13", metadata), version)
    info.read_back(tmp_path)
    ((source, *_),) = info.all("DebugLexicalBlock")
    assert operands(source)[0] == info.code[-1].line.operands[0].text == "/src/part.h"


@both_sets
def test_a_function_that_lost_its_attachment(version):
    info = Info(kernel("ret void, !dbg @2").replace(") !dbg !3", ")"), version)
    assert [operands(scope)[0] for (scope,) in info.all("DebugScope")] == ["k"]


def test_locations_need_a_compile_unit():
    with pytest.raises(llspv.InvalidIRError, match=r"not listed in llvm\.dbg\.cu"):
        translate(kernel("ret void, !dbg @2").replace("!llvm.dbg.cu = !{!0}", ""))
    assert not Info(SPIR64 + "!llvm.dbg.cu = !{}").module.sections["imports"]


@both_sets
def test_a_kernel_that_is_called(version, tmp_path):
    source = "kernel void a(global int *p) { *p += 2; }\nkernel void b(global int *p) { a(p); }"
    info = Info(compile_opencl(source, "-g", "-O0"), version)
    info.read_back(tmp_path)
    out = np.ones(1, np.int32)
    run(info.spirv, "a", [out], 1)
    run(info.spirv, "b", [out], 1)
    assert out[0] == 5


@both_sets
def test_each_copy_of_a_function_has_its_own_scopes(version, tmp_path):
    source = """
        __attribute__((noinline)) void add(int *to, int more) { int sum = *to + more; *to = sum; }
        void k(int *out) { int own = 1; add(&own, 2); add(out, own); }"""
    ir = compile_opencl(source, "-g", "-O1", "--target=x86_64")
    info = Info(ir, version, kernels=["k"])
    info.read_back(tmp_path)
    out = np.array([4], np.int32)
    run(info.spirv, "k", [out], 1)
    assert out[0] == 7
    owners = [each[5] for each in info.all("DebugLocalVariable") if each[0] == "sum"]
    assert [operands(owner)[0] for owner in set(owners)] == ["add", "add"]


@both_sets
def test_nothing_parts_a_merge_from_its_branch(version, tmp_path):
    body = """
        br label %loop, !dbg @2
    loop:
        %i = phi i32 [0, %0], [%next, %loop], !dbg @3
        %q = phi ptr addrspace(1) [%p, %0], [%r, %loop], !dbg @4
        #dbg_value(i32 %i, !6, !DIExpression(), @3)
        store i32 %i, ptr addrspace(1) %q, !dbg @5
        %r = getelementptr i8, ptr addrspace(1) %q, i32 4, !dbg @5
        %next = add i32 %i, 1, !dbg @6
        %more = icmp ult i32 %next, %n, !dbg @6
        #dbg_value(i32 %next, !6, !DIExpression(), @7)
        br i1 %more, label %loop, label %end, !dbg @8, !llvm.loop !10
    end:
        ret void, !dbg @9"""
    info = Info(kernel(body, '!10 = distinct !{!10, !{!"llvm.loop.unroll.disable"}}'), version)
    info.read_back(tmp_path)
    assert lines_of(info, op.LoopMerge) == [8]
    assert info.values() == [("OpPhi", []), ("OpIAdd", [])]
    out = np.zeros(3, np.int32)
    run(info.spirv, "k", [out, np.int32(3)], 1)
    assert list(out) == [0, 1, 2]
