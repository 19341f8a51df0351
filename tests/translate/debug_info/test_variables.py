"""Where variables are, and what they hold."""

import random

import networkx
import pytest

from .support import (
    Info,
    both_sets,
    kernel,
)


@both_sets
def test_values(version, tmp_path):
    body = """
        #dbg_value(i32 %n, !6, !DIExpression(DW_OP_plus_uconst, 4, DW_OP_stack_value), @2)
        #dbg_value(i32 %a, !6, !DIExpression(), @2)
        %a = add i32 %n, 1, !dbg @3
        #dbg_value(i32 %a, !6, !DIExpression(DW_OP_LLVM_fragment, 0, 16), @3)
        #dbg_value(i32 %a, !6, !DIExpression(DW_OP_not, DW_OP_LLVM_fragment, 16, 16), @3)
        #dbg_value(!DIArgList(i32 %a, i32 %n), !6,
                   !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus), @3)
        #dbg_value(i64 7, !6, !DIExpression(), @3)
        #dbg_value(float 1.5, !6, !DIExpression(), @3)
        #dbg_value(double 1.5, !6, !DIExpression(), @3)
        #dbg_value(<7 x i128> zeroinitializer, !6, !DIExpression(), @3)
        #dbg_value(i32 poison, !6, !DIExpression(), @3)
        store i32 %a, ptr addrspace(1) %p, !dbg @4
        ret void"""
    info = Info(kernel(body), version)
    info.read_back(tmp_path)
    unknown = "OpUndef", []
    assert info.values() == [
        ("OpFunctionParameter", [("PlusUconst", 4), ("StackValue",)]),
        unknown,
        ("OpIAdd", [("Fragment", 0, 16)]),
        ("OpUndef", [("Fragment", 16, 16)]),
        unknown,
        (7, []),
        (1.5, []),
        *[unknown] * 3,
    ]
    assert not {"Int64", "Float64"} & set(info.module.capabilities)


@both_sets
def test_a_declared_address_that_is_no_variable(version):
    body = """
        %q = getelementptr i32, ptr addrspace(1) %p, i32 1
        #dbg_declare(ptr addrspace(1) %q, !6, !DIExpression(DW_OP_LLVM_fragment, 0, 8), @2)
        #dbg_declare(ptr poison, !6, !DIExpression(), @2)
        store i32 0, ptr addrspace(1) %q
        ret void"""
    info = Info(kernel(body), version)
    assert info.values() == [("OpPtrAccessChain", [("Deref",), ("Fragment", 0, 8)])]
    assert not info.all("DebugDeclare")


@both_sets
def test_a_record_does_not_make_the_kernel_use_a_global(version):
    body = "#dbg_value(ptr addrspace(1) @g, !6, !DIExpression(), @2)\nret void"
    info = Info(kernel(body, "@g = addrspace(1) global i32 0"), version)
    assert info.values() == [("OpUndef", [])]


def test_a_sampled_image_is_not_named():
    image = 'target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)'
    sampled = image.replace("Image", "SampledImage")
    parameters = f'{image} %i, target("spirv.Sampler") %m'
    callee = f"spir_func {sampled} @__spirv_SampledImage({parameters})"
    body = f"%s = call {callee}\n#dbg_value({sampled} %s, !6, !DIExpression(), @2)\nret void"
    assert Info(kernel(body, f"declare {callee}", parameters)).values() == [("OpUndef", [])]


@pytest.mark.parametrize("seed", range(8))
def test_a_value_is_named_exactly_where_it_dominates(seed):
    choose, count = random.Random(seed), 12
    graph, body = networkx.DiGraph(), "%c = icmp eq i32 %n, 0\nbr label %b0\n"
    for block in range(count):
        body += f"b{block}:\n%v{block} = add i32 %n, {block}, !dbg @3\n"
        for value in range(count):
            how = f"!DIExpression(DW_OP_plus_uconst, {block * count + value})"
            body += f"#dbg_value(i32 %v{value}, !6, {how}, @2)\n"
        targets = [block + 1, choose.randrange(1, count)] if block + 1 < count else []
        graph.add_edges_from((block, target) for target in targets)
        body += "br i1 %c, label %b{}, label %b{}\n".format(*targets) if targets else "ret void"
    parents = networkx.immediate_dominators(graph, 0)
    expected = set()
    for block in range(count):
        above = block
        while above:
            expected.add(block * count + above)
            above = parents[above]
        expected.add(block * count)
    info = Info(kernel(body))
    assert {how[0][1] for what, how in info.values() if what == "OpIAdd"} == expected
