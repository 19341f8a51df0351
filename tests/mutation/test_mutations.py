"""Short, seeded runs of scripts/mutate.py, and what its long runs have found."""

import pytest

import llspv
from llspv.ir.assertions import may_abort
from tests.support import SPIR64, InvalidModule, child, tool

from . import corpus
from .validator import validate


@pytest.mark.parametrize(
    ("kind", "count", "wanted"),
    [("text", 250, "translated"), ("binary", 150, "decoded"), ("name", 3000, "demangled")],
)
def test_mutations_give_valid_output_or_a_refusal(kind, count, wanted, tmp_path):
    tool("spirv-val")
    flags = "--count", count, "--inputs", corpus.ROOT / "test_inputs", "--failures", tmp_path
    done = child.run("scripts/mutate.py", kind, *flags, megabytes=4096)
    assert done.returncode == 0, done.stdout + done.stderr
    totals = dict(each.split(" ", 1)[::-1] for each in done.stdout.decode().strip().split(", "))
    assert int(totals[wanted]) > count // 5


def test_the_quick_validator_rejects_what_the_program_does():
    spirv = llspv.to_spirv(f"{SPIR64} define spir_kernel void @k() {{ ret void }}")
    validate(spirv, None)
    with pytest.raises(InvalidModule):
        validate(spirv, "vulkan1.2")


def test_a_campaign_outlives_an_abort():
    code = """if True:
        import os
        from tests.mutation.campaigns import Outcome, contained
        class Fragile:
            def judge(self, seed):
                return os.abort() if seed == 1 else Outcome("fine")
        print(*(outcome.kind for _, outcome in contained(Fragile(), range(3))))"""
    assert child.python(code) == "fine abort fine\n"


FLAG = '!llvm.module.flags = !{!0}\n!0 = !{i32 2, !"Debug Info Version", i32 3}\n'
UNIT = f"""{FLAG}!llvm.dbg.cu = !{{!1}}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, globals: !3)
!2 = !DIFile(filename: "a.c", directory: "")
"""
BRANCH = "define void @f(i1 %c) { br i1 %c, label %a, label %a, !prof !0\na: ret void }\n"
FATAL_TO_LLVM = [
    "define void @f(ptr %p) { cmpxchg ptr %p, i24 0, i24 1 monotonic monotonic   ret void }",
    "declare i32 @llvm.dbg.value()\ndefine i32 @f() { %r = call i32 @llvm.dbg.value() ret i32 %r }",
    BRANCH + '!0 = !{!"branch_weights", null, i32 1}',
    UNIT + "!3 = !{!4}\n!4 = !DIGlobalVariableExpression(var: !2, expr: !DIExpression())",
]


def test_text_that_fails_an_assertion_of_llvms_is_refused():
    code = """if True:
        import sys, llspv
        for text in sys.argv[1:]:
            try:
                llspv.to_spirv(text)
            except llspv.InvalidIRError as error:
                print("did not survive" in str(error))"""
    assert child.python(code, *FATAL_TO_LLVM).split() == ["True"] * len(FATAL_TO_LLVM)


def test_ordinary_text_needs_no_child_process():
    samples = corpus.from_paths([corpus.ROOT / "test_inputs"])
    assert samples
    assert not any(may_abort(sample.text) for sample in samples)


@pytest.mark.parametrize(
    ("result", "name", "parameters"),
    [
        ("double", "fpbuiltin.fadd.f64", ["double"]),
        ("void", "fpbuiltin.sincos.f32", ["float"]),
        ("<2 x i32>", "fptoui.sat.v2i32.f32", ["float"]),
        ("{<2 x float>, i32}", "frexp.v2f32.i32", ["<2 x float>"]),
        ("i32", "vector.reduce.fminimum.v2i32", ["<2 x i32>"]),
        ("double", "ldexp.f64.v1i32", ["double", "<1 x i32>"]),
        ("i32", "donothing.i32", []),
    ],
)
def test_an_intrinsic_that_llvm_lets_through_with_wrong_types_is_refused(result, name, parameters):
    arguments = ", ".join(f"{type} undef" for type in parameters)
    text = f"""{SPIR64} declare {result} @llvm.{name}({", ".join(parameters)})
      define void @f() {{ call {result} @llvm.{name}({arguments})   ret void }}"""
    with pytest.raises(llspv.InvalidIRError, match="cannot have these types"):
        llspv.to_spirv(text)


@pytest.mark.parametrize(
    "write", ["store i32 0, {}", "call void @llvm.memset({}, i8 0, i64 8, i1 0)"]
)
def test_a_write_to_constant_memory_is_refused(write):
    pointer = "ptr addrspace(2) %p"
    with pytest.raises(llspv.UnsupportedError, match="constant memory"):
        llspv.to_spirv(f"{SPIR64} define void @f({pointer}) {{ {write.format(pointer)} ret void }}")


def test_a_layout_with_padded_scalars_is_refused():
    with pytest.raises(llspv.UnsupportedError, match="aligns a scalar of 32 bits to 64"):
        llspv.to_spirv('target datalayout = "e-i32:64"\ndefine void @f() { ret void }')
