"""The intrinsics that random programs do not reach, against values worked out in Python."""

import math

import numpy as np
import pytest

import llspv
from tests.support import disassemble, translate

from .kernels import F32, F64, I16, I32, I64, G, mapped, module, results

STRICT = 'metadata !"round.dynamic", metadata !"fpexcept.strict"'
NUMBERS = [0.5, -1.25, 2.5, 3.0]


@pytest.mark.parametrize(
    ("code", "function"),
    [
        ("%y = call double @llvm.powi.f64.i32(double %x, i32 -3)", lambda x: x**-3),
        ("%y = call double @llvm.powi.f64.i16(double %x, i16 -2)", lambda x: x**-2),
        ("%y = call double @llvm.ldexp.f64.i64(double %x, i64 -4294967296)", lambda x: 0),
        ("%y = call double @llvm.exp10.f64(double %x)", lambda x: 10**x),
        ("%y = call double @llvm.atan2.f64(double %x, double 2.0)", lambda x: math.atan2(x, 2)),
        ("%y = call double @llvm.canonicalize.f64(double %x)", float),
        ("%y = call double @llvm.arithmetic.fence.f64(double %x)", float),
        ("%p = call {double, double} @llvm.sincos.f64(double %x)\n%y = extractvalue {double, double} %p, 1", math.cos),
        ("%p = call {double, double} @llvm.modf.f64(double %x)\n%y = extractvalue {double, double} %p, 1", math.trunc),
        ("%n = call i64 @llvm.llround.i64.f64(double %x)\n%y = sitofp i64 %n to double", lambda x: math.copysign(math.floor(abs(x) + 0.5), x)),
        ("%n = call i32 @llvm.lrint.i32.f64(double %x)\n%y = sitofp i32 %n to double", round),
        (f"%y = call double @llvm.experimental.constrained.fdiv.f64(double 1.0, double %x, {STRICT})", lambda x: 1 / x),
        (f"%y = call double @llvm.experimental.constrained.fma.f64(double %x, double %x, double 1.0, {STRICT})", lambda x: x * x + 1),
        ('%c = call i1 @llvm.experimental.constrained.fcmps.f64(double %x, double 1.0, metadata !"olt", metadata !"fpexcept.strict")\n%y = uitofp i1 %c to double', lambda x: x < 1),
    ],
)  # fmt: skip
def test_floats(code, function):
    expected = [float(function(x)) for x in NUMBERS]
    assert mapped(F64, F64, code, NUMBERS) == pytest.approx(expected, rel=1e-14)


@pytest.mark.parametrize(
    "call",
    [
        '@llvm.fptrunc.round.f32.f64(double %x, metadata !"round.upward")',
        '@llvm.experimental.constrained.fptrunc.f32.f64(double %x, metadata !"round.upward", metadata !"fpexcept.ignore")',
    ],
)
def test_a_conversion_honours_its_rounding_mode(call):
    assert mapped(F64, F32, f"%y = call float {call}", [1 + 2**-40]) == [1 + 2**-23]


def test_bfloat_rounds_once():
    """Each value lies just above a tie, by less than a float can tell."""
    to_bits = "%y = bitcast bfloat %b to i16"
    code = f"%b = fptrunc double %x to bfloat\n{to_bits}"
    assert mapped(F64, I16, code, [1 + 2**-8 + 2**-40, 1 + 2**-8, 1e300]) == [
        0x3F81,
        0x3F80,
        0x7F80,
    ]
    code = f"%b = sitofp i64 %x to bfloat\n{to_bits}"
    assert mapped(I64, I16, code, [2**40 + 2**32 + 1, -(2**40 + 2**32)]) == [0x5381, 0xD380]


def test_a_fused_bfloat_product_rounds_once():
    """1.5 * (1 + 3/128) is a tie, which the tiny addend must break either way."""
    code = """%z = bitcast i16 %x to bfloat
  %b = call bfloat @llvm.fma.bf16(bfloat 0xR3FC0, bfloat 0xR3F83, bfloat %z)
  %y = bitcast bfloat %b to i16"""
    assert mapped(I16, I16, code, [0x0D80, 0x8D80, 0]) == [0x3FC5, 0x3FC4, 0x3FC4]


def test_canonicalize_quiets_a_nan():
    code = """%f = bitcast i32 %x to float
  %c = call float @llvm.canonicalize.f32(float %f)
  %y = bitcast float %c to i32"""
    assert mapped(I32, I32, code, [0x7F800001, 0x3F800000]) == [0x7FC00001, 0x3F800000]


def test_saturating_conversion_to_a_very_wide_integer():
    code = """%w = call i256 @llvm.fptosi.sat.i256.f64(double %x)
  %top = ashr i256 %w, 192
  %y = trunc i256 %top to i64"""
    values = [5 * 2.0**192, -1.0, 1e300, -1e300, math.nan]
    assert mapped(F64, I64, code, values) == [5, -1, 2**63 - 1, -(2**63), 0]


def test_division_of_a_very_wide_integer():
    code = """%w = sext i64 %x to i256
  %big = shl i256 %w, 150
  %q = sdiv i256 %big, 1000000000000000000000000000000000000000007
  %y = trunc i256 %q to i64"""
    quotient = (12345 << 150) // (10**42 + 7)
    assert mapped(I64, I64, code, [12345, -12345, 0]) == [quotient, -quotient, 0]


def _clamp(value):
    return max(-(2**31), min(value, 2**31 - 1))


@pytest.mark.parametrize(
    ("call", "function"),
    [
        ("@llvm.smul.fix.sat.i32(i32 %x, i32 1048576, i32 4)", lambda x: _clamp(x << 16)),
        ("@llvm.sdiv.fix.i32(i32 %x, i32 32, i32 4)", lambda x: x // 2),
        ("@llvm.expect.i32(i32 %x, i32 1)", int),
        ("@llvm.objectsize.i32.p1(ptr addrspace(1) %in, i1 false, i1 true, i1 false)", lambda x: -1),
        ("@llvm.experimental.cttz.elts.i32.v3i1(<3 x i1> <i1 0, i1 0, i1 1>, i1 false)", lambda x: 2),
    ],
)  # fmt: skip
def test_integers(call, function):
    values = [0, 6, -100_000, 100_000]
    assert mapped(I32, I32, f"%y = call i32 {call}", values) == [function(x) for x in values]


V = "<4 x i32>"
MASK = "<4 x i1> <i1 0, i1 1, i1 0, i1 1>"


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (f"@llvm.vector.reverse({V} %v)", [4, 3, 2, 1]),
        (f"@llvm.vector.splice.left({V} %v, {V} zeroinitializer, i32 1)", [2, 3, 4, 0]),
        (f"@llvm.vector.splice.right({V} zeroinitializer, {V} %v, i32 1)", [0, 1, 2, 3]),
        (f"@llvm.vector.insert({V} %v, <2 x i32> <i32 8, i32 9>, i64 2)", [1, 2, 8, 9]),
        ("@llvm.vector.interleave2(<2 x i32> <i32 1, i32 2>, <2 x i32> <i32 8, i32 9>)", [1, 8, 2, 9]),
        (f"@llvm.matrix.transpose({V} %v, i32 2, i32 2)", [1, 3, 2, 4]),
        (f"@llvm.matrix.multiply({V} %v, {V} %v, i32 2, i32 2, i32 2)", [7, 10, 15, 22]),
        ("@llvm.matrix.column.major.load(ptr %slot, i64 2, i1 false, i32 2, i32 2)", [1, 2, 3, 4]),
        (f"@llvm.vector.partial.reduce.add({V} %v, <8 x i32> splat (i32 5))", [11, 12, 13, 14]),
        ("@llvm.stepvector()", [0, 1, 2, 3]),
        (f"@llvm.experimental.vector.compress({V} %v, {MASK}, {V} zeroinitializer)", [2, 4, 0, 0]),
        (f"@llvm.masked.expandload.v4i32(ptr %slot, {MASK}, {V} zeroinitializer)", [0, 1, 0, 2]),
    ],
)  # fmt: skip
def test_lanes(call, expected):
    body = f"""%v = load {V}, {G} %in
  %slot = alloca {V}
  store {V} %v, ptr %slot
  %r = call {V} {call}
  store {V} %r, {G} %out"""
    assert results(module(body), [0] * 4, [1, 2, 3, 4]) == expected


def test_compressed_store_and_pattern_fill():
    body = f"""%v = load {V}, {G} %in
  %slot = alloca {V}
  call void @llvm.experimental.memset.pattern(ptr %slot, i32 7, i64 4, i1 false)
  call void @llvm.masked.compressstore.v4i32({V} %v, ptr %slot, {MASK})
  %r = load {V}, ptr %slot
  store {V} %r, {G} %out"""
    assert results(module(body), [0] * 4, [1, 2, 3, 4]) == [2, 4, 7, 7]


def test_a_load_through_a_masked_pointer():
    code = f"%p = call {G} @llvm.ptrmask.p1.i64({G} %from, i64 -8)\n %y = load i32, {G} %p"
    assert mapped(I32, I32, code, [1, 2, 3, 4]) == [1, 1, 3, 3]


@pytest.mark.parametrize("length", ["0", "%n"])
@pytest.mark.parametrize("name", ["memcpy", "memmove"])
def test_copying_nothing(name, length):
    body = f"""%n = load i32, {G} %in
  call void @llvm.{name}.p1.p1.i32({G} %out, {G} %in, i32 {length}, i1 false)"""
    assert results(module(body), [5], [0]) == [5]


def test_atomics_on_pointers():
    body = f"""%cell = getelementptr i64, {G} %out, i32 1
  store atomic {G} %in, {G} %cell release, align 8
  %pair = cmpxchg {G} %cell, {G} %in, {G} %out monotonic acquire
  %swapped = atomicrmw xchg {G} %cell, {G} null acq_rel
  %was = extractvalue {{ {G}, i1 }} %pair, 0
  %v = load i32, {G} %was
  store i32 %v, {G} %swapped"""
    assert results(module(body), [0, 0, 9, 9], [6]) == [6, 0, 0, 0]


def test_racing_atomics_on_neighbouring_bytes_of_a_small_variable():
    body = f"""%which = urem i64 %id, 3
  %p = getelementptr i8, {G} @counts, i64 %which
  %old = atomicrmw add {G} %p, i8 1 monotonic
  %wide = zext i8 %old to i32
  %sum = atomicrmw add {G} %out, i32 %wide monotonic"""
    text = module(body, "@counts = internal addrspace(1) global [3 x i8] zeroinitializer")
    assert results(text, [0], items=600) == [3 * sum(range(200))]


@pytest.mark.parametrize(
    "source", ["add nsw i32 %x, 2147483647", "shl i32 1, %x", "add i32 undef, %x", "fptosi float 1.0e10 to i32"]
)  # fmt: skip
def test_freeze_gives_one_value(source):
    code = f"""%poison = {source}
  %fixed = freeze i32 %poison
  %odd = or i32 %fixed, 1
  %other = and i32 %fixed, -2
  %y = sub i32 %odd, %other"""
    assert mapped(I32, I32, code, [40, 50]) == [1, 1]


def test_products_and_sums_are_fused_only_where_the_flags_allow():
    code = "%square = fmul {0} float %x, %x\n %y = fsub {0} float %square, 0x3FF0020000000000"
    assert mapped(F32, F32, code.format(""), [1 + 2**-12]) == [0]  # fused, it would be 2**-24
    body = f"%x = load float, {G} %in\n{code.format('contract')}"
    assert "ContractionOff" not in disassemble(translate(module(body)))


@pytest.mark.parametrize("version", ["1.0", "1.4"])
def test_selecting_an_aggregate(version):
    type = "{ i32, [1 x <2 x i32>] }"
    body = f"""%c = trunc i64 %id to i1
  %s = select i1 %c, {type} {{ i32 1, [1 x <2 x i32>] [<2 x i32> <i32 2, i32 3>] }}, {type} zeroinitializer
  %v = extractvalue {type} %s, 1, 0
  %to = getelementptr <2 x i32>, {G} %out, i64 %id
  store <2 x i32> %v, {G} %to"""
    assert results(module(body), np.full(4, 9, np.int32), items=2, max_version=version) == [
        0,
        0,
        2,
        3,
    ]


def test_reciprocal_square_root():
    call, rest = "%y = call float @llvm.spv.rsqrt(float %x)", "declare float @llvm.spv.rsqrt(float)"
    assert mapped(F32, F32, call, [4, 0.25], rest) == pytest.approx([0.5, 2])


@pytest.mark.parametrize("value", ["i64 %id", "i32 7", f"{G} %out"])
def test_an_unknown_intrinsic_that_takes_a_value_as_metadata_is_refused(value):
    text = module(f"call void @llvm.mark(metadata {value})", "declare void @llvm.mark(metadata)")
    for target in ("opencl", "vulkan"):
        with pytest.raises(llspv.UnsupportedError, match=r"llvm\.mark"):
            llspv.to_spirv(text, target=target)
