"""Types say what the IR says, and stay valid where the sets cannot."""

import numpy as np
import pytest

from llspv.libspirv import grammar, op
from tests.support import compile_opencl, run, translate

from .support import (
    CLASSES,
    SHADER,
    Info,
    both_sets,
    code_of,
    kernel,
    kind,
    operands,
    with_type,
)


@both_sets
def test_types(unoptimized, version):
    info = Info(unoptimized, version)

    def type_of(variable):
        return info.named("DebugLocalVariable", variable)[1]

    name, base, *_ = operands(type_of("n"))
    assert (name, operands(base)[:2]) == ("count_t", ["unsigned int", 32])
    assert (kind(type_of("narrow")), operands(type_of("narrow"))[1]) == ("DebugTypeVector", 3)
    assert (kind(type_of("wide")), operands(type_of("wide"))[1]) == ("DebugTypeArray", 8)
    assert operands(type_of("mode"))[8:] == [2**32 - 1, "SLOW", 7, "FAST"]
    assert operands(type_of("out"))[1] == grammar.number("StorageClass", "CrossWorkgroup")
    members = [operands(member) for member in operands(type_of("node"))[9:]]
    assert [(m[0], *m[-3:-1]) for m in members] == [
        ("next", 0, 64), ("at", 64, 64), ("grid", 128, 96), ("low", 224, 3), ("high", 227, 5),
    ]  # fmt: skip
    assert operands(operands(members[0][1])[0])[0] == "list"
    assert operands(members[1][1])[0] == "point"
    row, rows = operands(members[2][1])
    assert (rows, operands(row)[1]) == (2, 3)
    assert info.named("DebugGlobalVariable", "weights")[7].name == "weights"
    assert info.named("DebugGlobalVariable", "shared")[7].name == "sum.shared"


def test_member_names(unoptimized):
    names = [e.operands for e in Info(unoptimized).module if e.opcode == op.MemberName]
    assert sorted((struct.name, index, name) for struct, index, name in names) == [
        ("struct.list", 0, "next"), ("struct.list", 1, "at"), ("struct.list", 2, "grid"),
        ("struct.point", 0, "x"), ("struct.point", 1, "y"),
    ]  # fmt: skip


def test_member_names_of_a_struct_behind_a_pointer():
    source = "struct s { int a; float b; };\nkernel void k(global struct s *p) { p[1].b = 1; }"
    module = Info(compile_opencl(source, "-g", "-O0")).module
    assert [e.operands[1:] for e in module if e.opcode == op.MemberName] == [[0, "a"], [1, "b"]]


@both_sets
def test_classes_and_templates(version, tmp_path):
    info = Info(compile_opencl(CLASSES, "-g", "-O0", "-cl-std=clc++2021"), version)
    info.read_back(tmp_path)
    out = np.array([10], np.int32)
    run(info.spirv, "boxes", [out], 1)
    assert out[0] == 3 + 20 + 1
    box = operands(info.named("DebugLocalVariable", "box")[1])
    assert operands(box[5])[4] == "geometry"
    base, size, item = box[9:]
    assert "Base" in (operands(base)[0], operands(operands(base)[1])[0])
    assert (operands(size)[0], operands(size)[-1], operands(item)[0]) == ("size", 3, "item")
    assert info.named("DebugTypeTemplateParameter", "N")[2] == 3
    assert operands(info.named("DebugFunction", "get")[-1])[0] == "get"
    assert kind(info.named("DebugTypeComposite", "Local")[5]) == "DebugFunction"
    assert len(info.all("DebugImportedEntity")) == (version == SHADER)


@both_sets
def test_structs_that_point_to_each_other(version, tmp_path):
    metadata = """
        !10 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !11, size: 64)
        !11 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "A", elements: !{!12})
        !12 = !DIDerivedType(tag: DW_TAG_member, name: "b", scope: !11, baseType: !13)
        !13 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !14, size: 64)
        !14 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "B", elements: !{!15})
        !15 = !DIDerivedType(tag: DW_TAG_member, name: "a", scope: !14, baseType: !10)"""
    info = Info(with_type(metadata), version)
    info.read_back(tmp_path)
    pointer, names = info.named("DebugLocalVariable", "v")[1], []
    for _ in range(2):
        struct = operands(operands(pointer)[0])
        names.append(struct[0])
        pointer = operands(struct[9])[1]
    assert [*names, operands(operands(pointer)[0])[0]] == ["A", "B", "A"]


@both_sets
@pytest.mark.parametrize(
    "node",
    [
        "distinct !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !10)",
        'distinct !DIDerivedType(tag: DW_TAG_typedef, name: "t", baseType: !10, size: 32)',
        "distinct !DICompositeType(tag: DW_TAG_array_type, baseType: !10)",
        'distinct !DICompositeType(tag: DW_TAG_class_type, name: "c", scope: !10)',
        'distinct !DICompositeType(tag: DW_TAG_enumeration_type, name: "e", scope: !10)',
        "!DIDerivedType(tag: DW_TAG_const_type, baseType: null)",
        '!DIBasicType(name: "complex", size: 64, encoding: DW_ATE_complex_float)',
        '!DIStringType(name: "text", size: 80)',
        "!DICompositeType(tag: DW_TAG_structure_type, size: 68719476736)",
        "!DICompositeType(tag: DW_TAG_array_type, baseType: !5, elements: !{!DISubrange(count: -1)})",
        "!DICompositeType(tag: DW_TAG_array_type, baseType: !5, elements: !{!DISubrange(count: !6)})",
        "!DICompositeType(tag: DW_TAG_enumeration_type, size: 64, elements: !{"
        '!DIEnumerator(name: "far", value: 68719476736)})',
        "!DICompositeType(tag: DW_TAG_variant_part)",
    ],
)  # fmt: skip
def test_odd_types_stay_valid_and_ask_for_nothing(node, version):
    source = with_type(f"!10 = {node}")
    info = Info(source, version)
    assert len(info.all("DebugDeclare")) == 1
    assert code_of(info.spirv) == code_of(translate(source, strip_debug=True))


@both_sets
@pytest.mark.parametrize("parameters", ["", "i64 %n"])
@pytest.mark.parametrize("number", [2**32, 2**32 + 8, 2**63 - 1])
def test_numbers_of_more_than_32_bits(number, parameters, version):
    metadata = f"""
        !10 = !DICompositeType(tag: DW_TAG_class_type, size: {number}, elements: !{{!11, !12, !13}})
        !11 = !DIDerivedType(tag: DW_TAG_member, baseType: !14, size: {number}, offset: {number})
        !12 = !DIDerivedType(tag: DW_TAG_member, baseType: !15)
        !13 = !DIDerivedType(tag: DW_TAG_member, baseType: !16)
        !14 = !DIBasicType(name: "b", size: {number})
        !15 = !DICompositeType(tag: DW_TAG_array_type, baseType: !14, elements: !{{!17}})
        !16 = !DICompositeType(tag: DW_TAG_enumeration_type, size: {number}, elements: !{{!18}})
        !17 = !DISubrange(count: {number})
        !18 = !DIEnumerator(name: "far", value: {number})"""
    info = Info(with_type(metadata).replace("ptr addrspace(1) %p, i32 %n", parameters), version)
    assert info.all("DebugTypeEnum")[0][8:] == ([number, "far"] if parameters else [])
    assert ("Int64" in info.module.capabilities) == bool(parameters)


@both_sets
def test_a_function_whose_type_is_local_to_it(version, tmp_path):
    metadata = """
        !10 = !DICompositeType(tag: DW_TAG_structure_type, name: "R", scope: !11)
        !11 = distinct !DILexicalBlock(scope: !3, file: !2, line: 1)
        !12 = !DILocation(line: 4, scope: !11)"""
    info = Info(kernel("ret void, !dbg !12", metadata).replace("!{null}", "!{!10}"), version)
    info.read_back(tmp_path)
    ((block,),) = info.all("DebugScope")
    assert operands(operands(block)[3])[0] == "k"


@both_sets
def test_long_chains(version):
    count = 1500  # past Python's limit for recursion
    metadata = "!10 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !21500)\n"
    metadata += '!20000 = !DIBasicType(name: "b")\n'
    metadata += "!30000 = distinct !DILexicalBlock(scope: !3, file: !2, line: 1)\n"
    for n in range(count):
        metadata += (
            f"!{20001 + n} = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !{20000 + n})\n"
        )
        metadata += f"!{30001 + n} = distinct !DILexicalBlock(scope: !{30000 + n}, file: !2)\n"
    metadata += "!11 = !DILocation(line: 1, scope: !31500)"
    info = Info(with_type(metadata).replace("!dbg !93", "!dbg !11"), version)
    assert len(info.all("DebugTypePointer")) == count == len(info.all("DebugLexicalBlock")) - 1


@both_sets
def test_lists_and_names_too_long_for_an_instruction(version):
    enumerators, long = ", ".join(["!11"] * 40_000), "😀" * 70_000
    metadata = f"""
        !11 = !DIEnumerator(name: "e", value: 1)
        !10 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "{long}", size: 32,
                               elements: !{{{enumerators}}})"""
    ((name, *rest),) = Info(with_type(metadata), version).all("DebugTypeEnum")
    assert set(name) == {"😀"}
    assert len(rest) > 65_000
