import numpy as np
import pytest

from tests.support import run

from .common import FULL_HEADER, levels, module, operands


def evaluate(rows, inputs, *flags, **options):
    """Checks expressions of the int4 `a` and `b` and the float4 `x`, each of which has four lanes."""
    stores = "".join(f"out[{n}] = convert_double4({row});" for n, row in enumerate(rows))
    source = f"""kernel void k(global int4 *p, global float4 *q, global double4 *out) {{
        int4 a = p[0], b = p[1], n; uint4 u = as_uint4(a); float4 x = *q, y; {stores} }}"""
    out = np.zeros((len(rows), 4))
    run(module(source, *flags, **options), "k", [*inputs, out], 1)
    for (text, expected), got in zip(rows.items(), out, strict=True):
        np.testing.assert_allclose(got, expected, rtol=1e-6 * ("x" in text), err_msg=text)


A, B = np.int32([-7, 300, 2**31 - 1, 0]), np.int32([2, -1, 5, 3])
X = np.float32([0.5, -1.5, 2.5, 300.75])
INPUTS = np.stack([A, B]), X


@levels
def test_library(level):
    rows = {
        "max(a, b.x)": np.maximum(A, 2),
        "min(u, 9u)": [9, 9, 9, 0],
        "clamp(x, 0.f, 1.f)": np.clip(X, 0, 1),
        "abs(a)": abs(A),
        "add_sat(a, b)": [-5, 299, 2**31 - 1, 3],
        "mul_hi(u, u)": A.view(np.uint32).astype(np.uint64) ** 2 >> 32,
        "upsample((short4)-1, (ushort4)2)": [-65534] * 4,
        "ldexp(x, 3)": X * 8,
        "step(1.f, x)": [0, 0, 1, 1],
        "mix(x, x + 2, 0.5f)": X + 1,
        "fract(x, &y) + 10 * y": X - np.floor(X) + 10 * np.floor(X),
        "(frexp(x, &n), n)": np.frexp(X)[1],
        "(float4)dot(x, x)": [X @ X] * 4,
        "shuffle2(a, b, (uint4)(7, 0, 4, 1))": [3, -7, 2, 300],
        "select(a, b, a)": [2, *A[1:]],
        "isless(x, (float4)1)": [-1, -1, 0, 0],
        "(int4)(signbit(x.y), isnan(x.x), any(a), all(a))": [1, 0, 1, 0],
        "convert_uchar4_sat(a)": [0, 255, 255, 0],
        "convert_char4_sat(u)": [127, 127, 127, 0],
        "convert_int4_rte(x)": np.rint(X),
        "convert_short4_rtn(x)": np.floor(X),
        "convert_long4(u)": A.view(np.uint32),
        "vload4(0, (global int *)p + 1)": [*A[1:], 2],
        "(vstore_half4_rtz(x, 0, (half *)&n), vload_half4(0, (half *)&n))": X,
    }
    evaluate(rows, INPUTS, level)


def test_work_items():
    source = """kernel void k(global int *out, int beyond) {
        if (get_global_linear_id() != 23) return;
        int answers[] = {get_work_dim(), get_global_id(0), get_local_id(1), get_group_id(0),
            get_global_size(1), get_local_size(0), get_num_groups(1), get_global_offset(0),
            get_local_linear_id(), get_global_id(beyond), get_local_size(beyond), get_num_groups(7)};
        for (int i = 0; i < 12; i++) out[i] = answers[i];
    }"""
    out = np.zeros(12, np.int32)
    run(module(source), "k", [out, np.int32(3)], (6, 4), (3, 2), global_offset=(10, 0))
    assert list(out) == [2, 15, 1, 1, 4, 3, 2, 10, 5, 0, 1, 1]


def test_printf():
    source = 'kernel void k(int n) { printf("%d %s %.1f\\n", n, "of", 2.5f); }'
    assert run(module(source), "k", [np.int32(4)], 1) == "4 of 2.5\n"


@levels
def test_generic_pointers(level):
    source = """
    __attribute__((noinline)) int kind(int *p) {
        return !!to_global(p) + 2 * !!to_local(p) + 4 * !!to_private(p); }
    kernel void k(global int *g, local int *l) { int x; *g = kind(g) + kind(l) + kind(&x);
        g[1] = get_fence((int *)l); }"""
    spirv = module(source, level)
    classes = [row[-1] for row in operands(spirv, "OpGenericCastToPtrExplicit")]
    assert classes == ["CrossWorkgroup", "Workgroup", "Function"]
    assert operands(spirv, "OpGenericPtrMemSemantics")


DOTS = """
    int __attribute__((overloadable)) dot_acc_sat(short2, ushort2, int);
    uint __attribute__((overloadable)) dot_acc_sat(ushort2, ushort2, uint);
    kernel void k(global uint *a, global uint *b, global uint *c, global long *out) {
        int i = get_global_id(0); uint x = a[i], y = b[i], z = c[i]; out += 8 * i;
        out[0] = dot(as_char4(x), as_char4(y));
        out[1] = dot(as_uchar4(x), as_char4(y));
        out[2] = dot_4x8packed_su_int(x, y);
        out[3] = dot_4x8packed_uu_uint(x, y);
        out[4] = dot_acc_sat(as_uchar4(x), as_uchar4(y), z);
        out[5] = dot_acc_sat_4x8packed_us_int(x, y, z);
        out[6] = dot_acc_sat(as_short2(x), as_ushort2(y), (int)z);
        out[7] = dot_acc_sat(as_ushort2(x), as_ushort2(y), z);
    }"""


def test_dot_products_from_core_instructions():
    a, b = np.random.default_rng(1).integers(0, 2**32, (2, 32), np.uint32)
    c, out = np.uint32([0, 2**31 - 9, 2**31 + 9, 2**32 - 9] * 8), np.zeros((32, 8), np.int64)
    run(module(DOTS, *FULL_HEADER), "k", [a, b, c, out], 32)

    def dot(left, right, total=None):
        exact = (a.view(left).astype(np.int64) * b.view(right)).reshape(32, -1).sum(1)
        limits = np.iinfo(total or "i8")
        return np.clip(exact + (c.view(total) if total else 0), limits.min, limits.max)

    forms = "i1 i1", "u1 i1", "i1 u1", "u1 u1", "u1 u1 u4", "u1 i1 i4", "i2 u2 i4", "u2 u2 u4"
    assert out.T.tolist() == [dot(*form.split()).tolist() for form in forms]


def test_dot_product_instructions():
    spirv = module(DOTS, *FULL_HEADER, extensions=["SPV_KHR_integer_dot_product"])
    names = "SDot", "SUDot", "UDot", "UDotAccSat", "SUDotAccSat"
    assert [len(operands(spirv, f"Op{name}")) for name in names] == [1, 2, 1, 2, 2]


FIELDS = """kernel void k(global T *x, global uint2 *field, global T *out) {
    int i = get_global_id(0); uint at = field[i].x, count = field[i].y;
    out[4 * i] = bitfield_insert(x[0], x[1], at, count);
    out[4 * i + 1] = AS(bitfield_extract_signed(x[0], at, count));
    out[4 * i + 2] = bitfield_extract_unsigned(x[0], at, count);
    out[4 * i + 3] = bit_reverse(x[0]);
}"""


@pytest.mark.parametrize(("name", "bits", "lanes"), [("uchar2", 8, 2), ("ulong", 64, 1)])
def test_bit_fields(name, bits, lanes):
    flags = f"-DT={name}", f"-DAS=as_{name}", "-cl-std=CL3.0"
    x = np.random.default_rng(2).integers(0, 2**bits, (2, lanes), f"u{bits // 8}")
    fields = [(0, 0), (bits, 0), (0, bits), (1, 3), (3, 5), (bits - 1, 1), (2, bits - 2)]
    out = np.zeros((len(fields), 4, lanes), x.dtype)
    run(module(FIELDS, *flags), "k", [x, np.uint32(fields), out], len(fields))
    for (at, count), results in zip(fields, out, strict=True):
        for (base, new), got in zip(x.T.tolist(), results.T.tolist(), strict=True):
            mask = (1 << count) - 1
            field = base >> at & mask
            signed = (field - (field > mask // 2) * (mask + 1)) % 2**bits
            mirrored = int(f"{base:0{bits}b}"[::-1], 2)
            assert got == [base & ~(mask << at) | (new & mask) << at, signed, field, mirrored]
    native = module(FIELDS, *flags, extensions=["SPV_KHR_bit_instructions"])
    assert len(operands(native, r"OpBit(?:Field\w+|Reverse)")) == 4


def test_bfloat16_conversions():
    source = """
    ushort4 __attribute__((overloadable)) intel_convert_bfloat164_as_ushort4(float4);
    float __attribute__((overloadable)) intel_convert_as_bfloat16_float(ushort);
    kernel void k(global float4 *x, global ushort4 *h) {
        *h = intel_convert_bfloat164_as_ushort4(*x); x->x = intel_convert_as_bfloat16_float(h->w); }"""
    x, h = np.uint32([0x3F808000, 0x3F818000, 0x3F808001, 0xC0200000]), np.zeros(4, np.uint16)
    run(module(source), "k", [x, h], 1)
    assert (list(h), x[0]) == ([0x3F80, 0x3F82, 0x3F81, 0xC020], 0xC0200000)
    native = module(source, extensions=["SPV_INTEL_bfloat16_conversion"])
    assert len(operands(native, "OpConvert(?:FToBF16|BF16ToF)INTEL")) == 2
