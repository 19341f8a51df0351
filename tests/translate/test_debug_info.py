"""Debug info is valid, says what the IR says, and leaves the code alone."""

import random
import re
import subprocess
import sys

import networkx
import numpy as np
import pytest

import llspv
from llspv.libspirv import SPIRVEntry, grammar, op
from tests.support import SPIR64, compile_opencl, disassemble, run, tool, translate, validate

OPENCL, SHADER = "ocl-100", "nonsemantic-shader-100"
both_sets = pytest.mark.parametrize("version", [OPENCL, SHADER])

PROGRAM = """
#pragma OPENCL EXTENSION __cl_clang_bitfields : enable
typedef unsigned int count_t;
typedef struct { float x, y; } point;
struct list { struct list *next; point at; short grid[2][3]; int low : 3, high : 5; };
union bits { float real; int whole; };
enum mode { SLOW = -1, FAST = 7 };
constant int weights[4] = {3, 1, 4, 1};

static int weigh(int value, count_t index) {
    int weight = weights[index % 4];
    return value * weight;
}

kernel void sum(global int *out, global const int *in, count_t n) {
    local int shared[4];
    struct list node = {&node, {1, 2}, {{0}}, 1, 2};
    union bits one = {1.0f};
    enum mode mode = n > 2 ? FAST : SLOW;
    float8 wide = (float8)(n);
    int3 narrow = (int3)(n, 2, 3);
    int total = 0;
    for (count_t i = 0; i < n; i++) {
        int term = weigh(in[i], i);
        total += term > 10 ? term : -term;
    }
    shared[get_local_id(0)] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = shared[0] + mode + node.next->at.y + wide.s7 + narrow.z
        + (one.whole >> 23);
}
"""
CLASSES = """
namespace geometry {
struct Base { int id; };
template <class T, int N, class... Rest> struct Box : Base {
    static constexpr int size = N;
    T item;
    T get() const { return item; }
};
}
using namespace geometry;
template <class T> T twice(const T &value) { return value + value; }
kernel void boxes(global int *out) {
    Box<int, 3, float> box;
    box.id = 1;
    box.item = out[0];
    struct Local { int n; } inner = {box.size};
    auto add = [&](int more) { return inner.n + more; };
    out[0] = add(twice(box.get())) + box.id;
}
"""
HEAD = """
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug)
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "k.c", directory: "/src")
!3 = distinct !DISubprogram(name: "k", file: !2, line: 1, type: !4, unit: !0,
                            spFlags: DISPFlagDefinition)
!4 = !DISubroutineType(types: !{null})
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!6 = !DILocalVariable(name: "v", scope: !3, file: !2, line: 2, type: !5)
"""


def kernel(body, metadata="", parameters="ptr addrspace(1) %p, i32 %n"):
    """A kernel with debug info. `@7` in the body is a location on line 7."""
    lines = sorted(set(re.findall(r"@(\d+)", body)))
    locations = [f"!9{n} = !DILocation(line: {n}, column: 1, scope: !3)\n" for n in lines]
    body = re.sub(r"@(\d+)", r"!9\1", body)
    header = f"define spir_kernel void @k({parameters}) !dbg !3"
    return f"{SPIR64}{header} {{\n{body}\n}}\n{HEAD}{''.join(locations)}{metadata}"


def with_type(metadata):
    """A kernel whose variable has the type !10."""
    body = "%v = alloca i32\n#dbg_declare(ptr %v, !6, !DIExpression(), @2)\nret void, !dbg @3"
    return kernel(body, metadata).replace("line: 2, type: !5", "line: 2, type: !10")


class Info:
    """A validated module. An operand shows as a string, a number or an instruction."""

    def __init__(self, source, version=OPENCL, **options):
        self.spirv = translate(source, debug_info_version=version, **options)
        self.module = llspv.read_spirv(self.spirv)
        self.code = [e for f in self.module.functions for b in f.blocks for e in b.instructions]

    def all(self, name):
        return [operands(entry) for entry in [*self.module, *self.code] if kind(entry) == name]

    def named(self, name, text):
        (found,) = [each for each in self.all(name) if each[0] == text]
        return found

    def values(self):
        """Each DebugValue, as its value's opcode and its expression."""
        return [(self.what(value), steps(how)) for _, value, how in self.all("DebugValue")]

    @staticmethod
    def what(value):
        return value.opname if isinstance(value, SPIRVEntry) else value

    def read_back(self, folder):
        """Drivers embed llvm-spirv, which must make LLVM IR of it that verifies."""
        (folder / "m.spv").write_bytes(self.spirv)
        done = subprocess.run([tool("llvm-spirv-19"), "-r", folder / "m.spv"], capture_output=True)
        assert (done.returncode, done.stderr) == (0, b"")


def kind(entry):
    if entry.opcode != op.ExtInst or "DebugInfo" not in entry.operands[0].text:
        return ""
    return grammar.extended_instructions(entry.operands[0].text)[entry.operands[1]].name


def operands(entry):
    def plain(operand):
        opcode = operand.opcode if isinstance(operand, SPIRVEntry) else None
        if opcode == op.String:
            return operand.text
        return operand.value if opcode == op.Constant else operand

    return [plain(operand) for operand in entry.operands[2:]]


def steps(expression):
    table = grammar.enumerants("DebugOperation", "OpenCL.DebugInfo.100")
    return [(table[name].name, *rest) for name, *rest in map(operands, operands(expression))]


def code_of(spirv):
    """The functions and what they need, with ids in order of appearance."""
    module = llspv.read_spirv(spirv)
    numbers = {}

    def shape(entry):
        parts = [*entry.operands, *([entry.type] if getattr(entry, "type", None) else [])]
        return entry.opcode, [describe(part) for part in parts]

    def describe(part):
        if not isinstance(part, SPIRVEntry):
            return part
        is_global = part.opname.startswith(("OpType", "OpConstant"))
        return shape(part) if is_global else numbers.setdefault(part, len(numbers))

    entries = [e for f in module.functions for b in f.blocks for e in [b, *b.instructions]]
    code = [e for e in entries if not kind(e) and e.opcode not in (op.Line, op.NoLine)]
    return module.version, sorted(module.capabilities), [(describe(e), shape(e)) for e in code]


@pytest.fixture(scope="module", params=["-O0", "-O2"])
def program(request):
    return compile_opencl(PROGRAM, "-g", request.param)


@pytest.fixture(scope="module")
def unoptimized():
    return compile_opencl(PROGRAM, "-g", "-O0")


# The code


@both_sets
def test_a_kernel_runs(program, version, tmp_path):
    info = Info(program, version)
    info.read_back(tmp_path)
    data, out = np.array([5, 2, 7, 20, 1], np.int32), np.zeros(4, np.int32)
    run(info.spirv, "sum", [out, data, np.uint32(5)], 4, 4)
    assert list(out) == [(15 - 2 + 28 + 20 - 3) + 7 + 2 + 5 + 3 + 127] * 4


@both_sets
def test_the_code_is_the_same(program, version):
    bare = re.sub(r"(?m)^ +#dbg_.*\n", "", program)
    plain = code_of(translate(bare, strip_debug=True))
    assert code_of(translate(program, debug_info_version=version)) == plain
    assert code_of(translate(program, strip_debug=True)) == plain


def test_strip_debug_drops_lines_and_names(unoptimized):
    text = disassemble(translate(unoptimized, strip_debug=True))
    assert not re.findall(r"OpLine|OpString|OpName|OpMemberName|DebugInfo", text)


def test_the_output_is_deterministic(program):
    assert llspv.to_spirv(program) == llspv.to_spirv(program)


def test_a_plain_module_does_not_import_it():
    source = SPIR64 + "define spir_kernel void @k() { ret void }"
    script = f"import llspv, sys; llspv.to_spirv({source!r}); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    assert b"llspv.translate" in loaded
    assert not re.search(rb"llspv\S*debug", loaded)


@pytest.mark.parametrize(
    ("version", "name", "extensions"),
    [
        ("legacy", "OpenCL.DebugInfo.100", []),
        (OPENCL, "OpenCL.DebugInfo.100", []),
        (SHADER, "NonSemantic.Shader.DebugInfo.100", ["SPV_KHR_non_semantic_info"]),
        ("nonsemantic-shader-200", "NonSemantic.Shader.DebugInfo.100", ["SPV_KHR_non_semantic_info"]),
    ],
)  # fmt: skip
def test_the_choice_of_set(version, name, extensions):
    info = Info(kernel("ret void, !dbg @2"), version, max_version="1.0")
    validate(info.spirv, "spv1.0")
    assert [entry.text for entry in info.module.sections["imports"]] == [name]
    assert info.module.extensions == extensions


# Lines and scopes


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


# Types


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


# Embedded source


def embedding(text, line):
    return kernel(f"ret void, !dbg @{line}").replace('"/src"', f'"/src", source: "{text}"')


@both_sets
def test_embedded_source(version):
    assert Info(embedding(r"one\0Atwo", 2), version).all("DebugSource")[0][1] == "one\ntwo"


@pytest.mark.parametrize("line", [13_106, 13_107, 13_108, 60_000])  # about a cut, and the last
def test_long_source_is_continued(line):
    info = Info(embedding(r"line\0A" * 60_000, line).replace("column: 1", "column: 5"), SHADER)
    parts = [info.all("DebugSource")[0][1], *(part for (part,) in info.all("DebugSourceContinued"))]
    assert "".join(parts) == "line\n" * 60_000


@pytest.mark.parametrize("text", ["a", r"a\0A", r"a\0Ab", r"\0A\0A\0A", r"a\0D\0Ab\0D\0Ac"])
@pytest.mark.parametrize("column", [0, 1, 2, 3, 9])
def test_source_that_its_positions_may_not_fit(text, column):
    source = embedding(text, 2).replace("column: 1", f"column: {column}")
    assert Info(source, SHADER).all("DebugLine")[0][1:] == [2, 2, column, column]


# Variables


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
