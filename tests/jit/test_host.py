"""Named kernels, address-space inference and libm, on IR for a CPU."""

import math

import numpy as np
import pytest

import llspv
from tests.support import SPIR64, run, run_native, translate

X86 = 'target triple = "x86_64-unknown-linux-gnu"\n'

# Each kernel takes six numbers, and is compared with the host's run. True if a space must vary.
PROGRAMS = {
    "callee for each space": (False, """
        define internal ptr @next(ptr %p) { %q = getelementptr i64, ptr %p, i64 1
          ret ptr %q }
        @table = internal constant [2 x i64] [i64 7, i64 11]
        define void @k(ptr %x) { %s = alloca [2 x i64]
          %a = call ptr @next(ptr %s)   %b = call ptr @next(ptr %x)   %c = call ptr @next(ptr @table)
          %t = load i64, ptr %c   store i64 %t, ptr %a   %v = load i64, ptr %a   store i64 %v, ptr %b
          ret void }"""),
    "select of three spaces": (True, """
        @table = internal constant i64 77
        define void @k(ptr %x) { %s = alloca i64   store i64 5, ptr %s
          %n = load i64, ptr %x   %c = icmp eq i64 %n, 1   %d = icmp eq i64 %n, 9
          %p = select i1 %c, ptr @table, ptr %s   %q = select i1 %d, ptr %x, ptr %p
          %v = load i64, ptr %q   store i64 %v, ptr %x   ret void }"""),
    "pointers in a struct that a callee reads": (False, """
        define internal void @copy(ptr %pair) { %from = load ptr, ptr %pair
          %at = getelementptr ptr, ptr %pair, i64 1   %to = load ptr, ptr %at
          %v = load i64, ptr %from   store i64 %v, ptr %to   ret void }
        declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
        define void @k(ptr %x) { %s = alloca i64   %a = alloca {ptr, ptr}   %b = alloca {ptr, ptr}
          store i64 42, ptr %s
          %one = insertvalue {ptr, ptr} undef, ptr %s, 0   %two = insertvalue {ptr, ptr} %one, ptr %x, 1
          store {ptr, ptr} %two, ptr %a
          call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 16, i1 false)
          call void @copy(ptr %b)   ret void }"""),
    "array of pointers to two spaces": (True, """
        @table = internal constant i64 77
        define void @k(ptr %x) { %s = alloca i64   %a = alloca [3 x ptr]   store i64 42, ptr %s
          %a1 = getelementptr ptr, ptr %a, i64 1   %a2 = getelementptr ptr, ptr %a, i64 2
          store ptr %x, ptr %a   store ptr %s, ptr %a1   store ptr @table, ptr %a2
          %n = load i64, ptr %x   %at = getelementptr ptr, ptr %a, i64 %n   %p = load ptr, ptr %at
          %v = load i64, ptr %p   store i64 %v, ptr %x   ret void }"""),
    "through an integer": (False, """
        define void @k(ptr %x) { %s = alloca [2 x i64]   store [2 x i64] [i64 8, i64 9], ptr %s
          %n = load i64, ptr %x   %step = mul i64 %n, 8   %base = ptrtoint ptr %s to i64
          %sum = add i64 %base, %step   %p = inttoptr i64 %sum to ptr
          %v = load i64, ptr %p   store i64 %v, ptr %x   ret void }"""),
    "integers from two spaces": (True, """
        define void @k(ptr %x) { %s = alloca i64   store i64 8, ptr %s
          %n = load i64, ptr %x   %c = icmp eq i64 %n, 1
          %a = ptrtoint ptr %s to i64   %b = ptrtoint ptr %x to i64   %i = select i1 %c, i64 %a, i64 %b
          %p = inttoptr i64 %i to ptr   %v = load i64, ptr %p   store i64 %v, ptr %x   ret void }"""),
    "table of tables": (False, """
        @a = internal constant [2 x i64] [i64 3, i64 4]
        @both = internal constant [2 x ptr] [ptr @a, ptr getelementptr (i64, ptr @a, i64 1)]
        define void @k(ptr %x) { %n = load i64, ptr %x   %at = getelementptr ptr, ptr @both, i64 %n
          %p = load ptr, ptr %at   %v = load i64, ptr %p   store i64 %v, ptr %x   ret void }"""),
    "by value from global memory": (False, """
        define internal i64 @spoil(ptr byval({i64, i64}) %p) { %q = getelementptr i64, ptr %p, i64 1
          %v = load i64, ptr %q   store i64 0, ptr %q   ret i64 %v }
        define void @k(ptr %x) { %v = call i64 @spoil(ptr byval({i64, i64}) %x)
          store i64 %v, ptr %x   ret void }"""),
    "slots in a loop, with null and punning": (False, """
        define void @k(ptr %x) {
        entry: %p = alloca ptr   %sum = alloca double   store ptr null, ptr %p   store i64 0, ptr %sum
          br label %loop
        loop: %old = load ptr, ptr %p   %first = icmp eq ptr %old, null
          %after = getelementptr i64, ptr %old, i64 1   %new = select i1 %first, ptr %x, ptr %after
          store ptr %new, ptr %p   %v = load i64, ptr %new   %f = sitofp i64 %v to double
          %s = load double, ptr %sum   %t = fadd double %s, %f   store double %t, ptr %sum
          %more = icmp ult i64 %v, 5   br i1 %more, label %loop, label %done
        done: %bits = load i64, ptr %sum   store i64 %bits, ptr %x   ret void }"""),
    "slot read in parts": (False, """
        define void @k(ptr %x) { %s = alloca i64   store i64 u0x500000006, ptr %s
          %h = getelementptr i8, ptr %s, i64 4   %v = load i32, ptr %h   store i32 %v, ptr %x   ret void }"""),
}  # fmt: skip


@pytest.mark.parametrize("name", PROGRAMS)
def test_address_spaces(name):
    varies, ir = PROGRAMS[name]
    got, want = np.arange(1, 7), np.arange(1, 7)
    run_native(X86 + ir, "k", [want])
    spirv = translate(X86 + ir, kernels=["k"])
    run(spirv, "k", [got], 1)
    assert got.tolist() == want.tolist() != list(range(1, 7))
    assert ("GenericPointer" in llspv.read_spirv(spirv).capabilities) == varies


@pytest.mark.parametrize("space", ["", "addrspace(4)"])
def test_table_of_a_spir_module_gets_an_address_space(space):
    ir = f"""{SPIR64}
        @table = private {space} constant [2 x i64] [i64 3, i64 4]
        define spir_func i64 @read(ptr {space} %p) {{ %v = load i64, ptr {space} %p   ret i64 %v }}
        define spir_kernel void @k(ptr addrspace(1) %x) {{ %n = load i64, ptr addrspace(1) %x
          %at = getelementptr i64, ptr {space} @table, i64 %n   %v = call spir_func i64 @read(ptr {space} %at)
          store i64 %v, ptr addrspace(1) %x   ret void }}"""
    x = np.array([1])
    run(translate(ir), "k", [x], 1)
    assert x[0] == 4


@pytest.mark.parametrize("triple", [X86, 'target triple = "aarch64-linux-gnu"', "", SPIR64])
def test_named_kernels_and_their_status(triple):
    ir = f"""{triple}
        declare void @abort()
        declare void @unreached()
        define void @other() {{ call void @unreached()   ret void }}
        define void @check(i64 %v) {{ %bad = icmp eq i64 %v, 9   br i1 %bad, label %no, label %yes
          no: call void @abort()   unreachable
          yes: ret void }}
        define i64 @inner(ptr %x, i1 %fail) {{ %v = load i64, ptr %x   call void @check(i64 %v)
          store i64 8, ptr %x   %s = select i1 %fail, i64 %v, i64 0   ret i64 %s }}
        define double @outer(ptr %x) {{ call i64 @inner(ptr %x, i1 true)   ret double 1.0 }}"""
    spirv = translate(ir, kernels={"inner": "outer", "outer": "check"}, status_parameter=True)
    for kernel, given, flags, expected in [
        ("outer", 5, [np.uint8(0)], (8, 0)),
        ("outer", 5, [np.uint8(1)], (8, 5)),
        ("check", 5, [], (8, 0)),
        ("check", 9, [], (9, -1)),
    ]:
        x, status = np.array([given]), np.zeros(1, np.int32)
        run(spirv, kernel, [x, *flags, status], 1)
        assert (x[0], status[0]) == expected


NEEDY = f"""{X86}
    @outside = external global i32
    declare void @first(ptr)
    declare double @sqrt(i32)
    define void @helper(ptr %p) {{ call void @first(ptr %p)   ret void }}
    define void @k(ptr %p) {{ call void @helper(ptr @outside)   call double @sqrt(i32 1)   ret void }}"""


def test_one_error_lists_every_external_with_its_path():
    with pytest.raises(llspv.UnsupportedError) as refusal:
        llspv.to_spirv(NEEDY, kernels=["k"])
    for words in "@first\n    used by @k -> @helper", "@outside", "@sqrt", "imports=":
        assert words in str(refusal.value)


def test_chosen_externals_stay_as_imports():
    spirv = translate(NEEDY, kernels=["k"], imports=["first", "outside", "sqrt"])
    assert llspv.read_spirv(spirv).to_text().count(" Import") == 3


def test_wrong_name_lists_the_candidates():
    with pytest.raises(llspv.UnsupportedError, match="candidates are:\n  helper\n  k"):
        llspv.to_spirv(NEEDY, kernels=["helpr"])


def test_module_without_kernels_is_a_library_with_generic_pointers():
    library = X86 + "define void @put(ptr %p) { store i64 6, ptr %p   ret void }"
    user = (
        X86 + "declare void @put(ptr)  define void @k(ptr %p) { call void @put(ptr %p)  ret void }"
    )
    for spirv in (
        [translate(library), translate(user, kernels=["k"], imports=["put"])],
        translate([library, user], kernels=["k"]),
    ):
        x = np.zeros(1, np.int64)
        run(spirv, "k", [x], 1)
        assert x[0] == 6


def test_host_address_is_refused():
    ir = (
        X86 + "define void @k() { store i8 0, ptr inttoptr (i64 140737488355328 to ptr)  ret void }"
    )
    with pytest.raises(llspv.UnsupportedError, match="0x800000000000 is a host address"):
        llspv.to_spirv(ir, kernels=["k"])


def test_libm():
    calls = {
        "double @__exp10(double 2.0)": 100, "double @__log_finite(double 2.0)": math.log(2),
        "float @fdimf(float 5.0, float 3.0)": 2, "i64 @lround(double -2.5)": -3,
        "i64 @llrintf(float 2.5)": 2, "i32 @ilogb(double 40.0)": 5, "i32 @abs(i32 -4)": 4,
        "double @scalbn(double 3.0, i32 4)": 48, "i32 @isinf(double 0xFFF0000000000000)": -1,
        "double @__powidf2(double 2.0, i32 -2)": 0.25, "double @remainder(double 7.0, double 2.0)": -1,
    }  # fmt: skip
    np.testing.assert_allclose(results_of(X86, calls), list(calls.values()), rtol=1e-12)


def results_of(header, calls):
    """What each call returns, as a double."""
    body, declared = [], {}
    for n, call in enumerate(calls):
        type, (name, arguments) = call.split()[0], call.rstrip(")").split("(")
        declared[name] = f"declare {name}({', '.join(a.split()[0] for a in arguments.split(','))})"
        cast = {"double": "bitcast", "float": "fpext"}.get(type, "sitofp")
        body.append(f"""%r{n} = call {call}   %d{n} = {cast} {type} %r{n} to double
            %p{n} = getelementptr double, ptr %out, i64 {n}   store double %d{n}, ptr %p{n}""")
    lines = [header, *declared.values(), "define void @k(ptr %out) {", *body, "ret void }"]
    out = np.zeros(len(calls))
    run(translate("\n".join(lines), kernels=["k"]), "k", [out], 1)
    return out


def test_interleaved_accesses_of_aarch64():
    ir = """target triple = "aarch64-linux-gnu"
        declare {<2 x i64>, <2 x i64>} @llvm.aarch64.neon.ld2.v2i64.p0(ptr)
        declare void @llvm.aarch64.neon.st3.v2i64.p0(<2 x i64>, <2 x i64>, <2 x i64>, ptr)
        define void @k(ptr %x) { %v = call {<2 x i64>, <2 x i64>} @llvm.aarch64.neon.ld2.v2i64.p0(ptr %x)
          %a = extractvalue {<2 x i64>, <2 x i64>} %v, 0   %b = extractvalue {<2 x i64>, <2 x i64>} %v, 1
          call void @llvm.aarch64.neon.st3.v2i64.p0(<2 x i64> %b, <2 x i64> %a, <2 x i64> %a, ptr %x)
          ret void }"""
    x = np.arange(6)
    run(translate(ir, kernels=["k"]), "k", [x], 1)
    assert x.tolist() == [1, 0, 0, 3, 2, 2]
