"""Initializers, constant expressions, foreign layouts, and what is too long for an instruction."""

import numpy as np
import pytest

from tests.support import SPIR64, run, translate

from .kernels import I32, I64, G, mapped, module, results

RING = """
%node = type {{ i32, {p} }}
@a = internal addrspace({space}) {kind} %node {{ i32 10, {p} @b }}
@b = internal addrspace({space}) {kind} %node {{ i32 20, {p} @c }}
@c = internal addrspace({space}) {kind} %node {{ i32 30, {p} @a }}
@start = internal addrspace({space}) {kind} {p} @a
"""
WALK = """%first = load {p}, {p} @start
  br label %walk
walk:
  %n = phi i32 [ 0, %entry ], [ %m, %walk ]
  %at = phi {p} [ %first, %entry ], [ %next, %walk ]
  %link = getelementptr %node, {p} %at, i32 0, i32 1
  %next = load {p}, {p} %link
  %m = add i32 %n, 1
  %again = icmp ult i32 %n, %x
  br i1 %again, label %walk, label %done
done:
  %y = load i32, {p} %at"""


@pytest.mark.parametrize(("space", "kind"), [(1, "global"), (1, "constant"), (2, "constant")])
def test_globals_that_point_at_each_other(space, kind):
    p = f"ptr addrspace({space})"
    ring = RING.format(p=p, space=space, kind=kind)
    assert mapped(I32, I32, WALK.format(p=p), range(5), ring) == [10, 20, 30, 10, 20]


def test_a_later_launch_keeps_what_an_earlier_one_stored_over_a_cycle():
    body = f"""%was = load {G}, {G} @self
  %same = icmp eq {G} %was, @self
  %r = zext i1 %same to i32
  store i32 %r, {G} %out
  store {G} null, {G} @self"""
    spirv = translate(module(body, f"@self = internal addrspace(1) global {G} @self"))
    seen = []
    for _ in range(2):
        out = np.array([7], np.int32)
        run(spirv, "k", [out, None], 1)
        seen.append(int(out[0]))
    assert seen == [1, 0]


def test_a_workgroup_variable_gets_its_initializer():
    code = (
        "%at = getelementptr i32, ptr addrspace(3) @s, i32 %x\n %y = load i32, ptr addrspace(3) %at"
    )
    rest = "@s = internal addrspace(3) global [3 x i32] [i32 5, i32 6, i32 7]"
    assert mapped(I32, I32, code, [2, 0, 1], rest) == [7, 5, 6]


@pytest.mark.parametrize("through", [0, 2, 3, 4])
def test_an_address_survives_a_cast_to_any_space_and_back(through):
    code = f"""%there = addrspacecast {G} %from to ptr addrspace({through})
  %back = addrspacecast ptr addrspace({through}) %there to {G}
  %y = load i32, {G} %back"""
    assert mapped(I32, I32, code, [3, 4]) == [3, 4]


def test_expressions_in_initializers_phis_and_aggregates():
    second = f"getelementptr (i32, {G} @t, i64 1)"
    rest = f"""@t = internal addrspace(1) global [3 x i32] [i32 1, i32 2, i32 3]
@mixed = internal addrspace(1) global {{ i24, ptr addrspace(4), i64 }}
  {{ i24 -1, ptr addrspace(4) addrspacecast ({G} {second} to ptr addrspace(4)), i64 ptrtoint ({G} @t to i64) }}"""
    code = f"""%held = load {{ i24, ptr addrspace(4), i64 }}, {G} @mixed
  %generic = extractvalue {{ i24, ptr addrspace(4), i64 }} %held, 1
  %stored = addrspacecast ptr addrspace(4) %generic to {G}
  %number = extractvalue {{ i24, ptr addrspace(4), i64 }} %held, 2
  %first = inttoptr i64 %number to {G}
  %listed = extractelement <2 x {G}> <{G} @t, {G} getelementptr (i8, {G} @t, i64 8)>, i32 1
  switch i32 %x, label %join [ i32 1, label %one  i32 2, label %two  i32 3, label %three ]
one:
  br label %join
two:
  br label %join
three:
  br label %join
join:
  %p = phi {G} [ {second}, %entry ], [ %stored, %one ], [ %first, %two ], [ %listed, %three ]
  %y = load i32, {G} %p"""
    assert mapped(I32, I32, code, range(4), rest) == [2, 2, 1, 3]


@pytest.mark.parametrize("type", ["i8", "i32"])
def test_a_table_too_long_for_one_instruction(type):
    count = 70_001
    listed = ", ".join(f"{type} {n % 113}" for n in range(count))
    rest = f"@t = internal addrspace(2) constant [{count} x {type}] [{listed}]"
    code = f"""%at = getelementptr [{count} x {type}], ptr addrspace(2) @t, i32 0, i32 %x
  %v = load {type}, ptr addrspace(2) %at
  %y = zext {type} %v to i64"""
    picks = [0, 65_531, 65_532, 70_000]
    assert mapped(I32, I64, code, picks, rest) == [n % 113 for n in picks]


def test_a_struct_with_more_fields_than_spirv_allows():
    count = 17_000
    fields = ", ".join(f"i16 {n}" for n in range(count))
    rest = f"%wide = type {{ {', '.join(['i16'] * count)} }}\n@t = internal addrspace(1) global %wide {{ {fields} }}"
    code = f"""%at = getelementptr %wide, {G} @t, i32 %x, i32 16999
  %v = load i16, {G} %at
  %y = zext i16 %v to i32"""
    assert mapped(I32, I32, code, [0], rest) == [16_999]


def test_storing_huge_constants():
    count = 66_000
    text = "".join(chr(97 + n % 26) for n in range(count))
    body = f"""store [{count} x i8] c"{text}", {G} %out
  %rest = getelementptr i8, {G} %out, i32 {count}
  store [{count} x i8] zeroinitializer, {G} %rest"""
    out = np.full(2 * count + 1, 1, np.uint8)
    assert bytes(results(module(body), out)) == text.encode() + bytes(count) + b"\1"


def test_a_huge_constant_as_a_phi_operand():
    type = "[66000 x i8]"
    body = f"""br label %next
next:
  %all = phi {type} [ c"{"ab" * 33_000}", %entry ]
  %last = extractvalue {type} %all, 65999
  store i8 %last, {G} %out"""
    assert b"abab" in translate(module(body))


def test_the_modules_own_layout_decides_offsets():
    code = f"""%at = getelementptr {{ i32, i64 }}, {G} %in, i32 1, i32 1
  %v = load i32, {G} %at
  store i32 %v, {G} %out"""
    natural = module(code)
    packed = natural.replace("e-i64:64", "e-i64:32")
    assert packed != natural
    assert [results(text, [0], range(8)) for text in (natural, packed)] == [[6], [4]]


def test_empty_things_take_no_room():
    rest = """@nothing = addrspace(1) global {} zeroinitializer
define internal { [0 x i32], i32, {} } @wrap({} %e, i32 %x) {
  %a = insertvalue { [0 x i32], i32, {} } poison, i32 %x, 1
  %b = insertvalue { [0 x i32], i32, {} } %a, {} %e, 2
  ret { [0 x i32], i32, {} } %b
}"""
    code = f"""%slot = alloca {{ [0 x i32], i32, {{}} }}
  %e = load {{}}, {G} @nothing
  %w = call {{ [0 x i32], i32, {{}} }} @wrap({{}} %e, i32 %x)
  store {{ [0 x i32], i32, {{}} }} %w, ptr %slot
  %y = load i32, ptr %slot"""
    assert mapped(I32, I32, code, [8], rest) == [8]


def test_a_long_chain_of_initializers_needs_no_recursion():
    links = [f"@g{n} = addrspace(1) global {G} @g{n + 1}" for n in range(3000)]
    spirv = translate("\n".join([SPIR64, *links, "@g3000 = addrspace(1) global i8 0"]))
    assert b"g3000" in spirv
