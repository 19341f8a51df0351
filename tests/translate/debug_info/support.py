"""Programs with debug info, and a reader for what llspv makes of it."""

import re
import subprocess

import pytest

import llspv
from llspv.libspirv import SPIRVEntry, grammar, op
from tests.support import SPIR64, tool, translate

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
