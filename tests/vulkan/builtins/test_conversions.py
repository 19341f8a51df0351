import math
from fractions import Fraction

import numpy as np
import pytest

import llspv
from tests.support import SPIR64, translate, vulkan

from .harness import assert_same, edge_integers, evaluate, kernel, llvm_type

INTEGERS = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"]
MODES = {"rte": round, "rtz": math.trunc, "rtp": math.ceil, "rtn": math.floor}


def rounded(value, dtype, mode):
    """A Python number in a float format, by exact arithmetic."""
    if value == 0 or (isinstance(value, float) and not math.isfinite(value)):
        return float(value)
    info = np.finfo(dtype)
    power = abs(value).bit_length() if isinstance(value, int) else math.frexp(value)[1]
    step = Fraction(2) ** (max(power - 1, info.minexp) - info.nmant)
    size = abs(MODES[mode](Fraction(value) / step) * step)
    if size > Fraction(float(info.max)):
        size = math.inf if mode in ("rte", "rtp" if value > 0 else "rtn") else info.max
    return math.copysign(float(size), value)


def around_ties(source, target):
    """Numbers of `target`, the points half-way between them, and the neighbours of all these."""
    info = np.finfo(target)
    tiny, eps = float(info.smallest_subnormal), float(info.eps)
    values = [n * tiny / 2 for n in range(6)] + [1 + n * eps / 2 for n in range(4)]
    values += [float(info.tiny) - tiny / 2, float(info.tiny), 2 - eps / 2, 0.1, 1000.3]
    values += [float(info.max), 2.0**info.maxexp * (1 - eps / 4), 2.0**info.maxexp]
    values = np.array([*values, np.finfo(source).max / 2, np.finfo(source).tiny], source)
    values = np.concatenate([values, np.nextafter(values, np.inf), np.nextafter(values, 0)])
    low_nan = (np.array([np.inf], source).view(f"u{values.itemsize}") + 1).view(source)
    values = np.concatenate([values, np.array([np.inf, np.nan], source), low_nan])
    return np.concatenate([values, -values])


def letter(dtype):
    return "S" if dtype[0] == "i" else "U"


@pytest.mark.parametrize("source", INTEGERS)
def test_from_integers(source):
    info = np.iinfo(source)
    near = [
        s * (2**n + d) for n in (7, 8, 11, 15, 16, 24, 31, 32, 53) for d in (-1, 0, 1, 3)
        for s in (1, -1)
    ] + [65504, 65519, 65520, 2**62 + 2**38 + 1, 2**62 + 2**38]  # fmt: skip
    values = edge_integers(source) + [value for value in near if info.min <= value <= info.max]
    calls, expected, own = [], [], letter(source)
    for target in INTEGERS:
        same = letter(target) == own
        name = f"{own}Convert_sat" if same else f"SatConvert{own}To{letter(target)}"
        calls.append((target, f"{name}($0)"))
        expected.append([min(max(v, np.iinfo(target).min), np.iinfo(target).max) for v in values])
    for target in ("f2", "f4", "f8"):
        for mode in MODES:
            calls.append((target, f"Convert{own}ToF_{mode}($0)"))
            expected.append([rounded(value, target, mode) for value in values])
    calls.append(("f2", f"{own.lower()}itofp $0 to $r"))
    expected.append([rounded(value, "f2", "rte") for value in values])
    results = evaluate(calls, np.array(values, source), lanes=2 * (source == "i4"))
    for call, got, wanted in zip(calls, results, expected, strict=True):
        assert_same(got, wanted, str(call))


@pytest.mark.parametrize("source", ["f2", "f4", "f8"])
def test_to_integers(source):
    sizes = [0, 0.25, 0.5, 0.75, 1.5, 2.5, 126.5, 127.5, 128.5, 255.5, 32767.5, 65504, np.inf]
    sizes += [2.0**n * f for n in (31, 32, 52, 63, 64) for f in (1, 1 - 2**-24, 1 - 2**-53)]
    with np.errstate(over="ignore"):
        values = np.array([np.nan, *sizes, *(-size for size in sizes)]).astype(source)
    cases = [(target, mode) for target in INTEGERS for mode in MODES]
    calls = [(t, f"ConvertFTo{letter(t)}_R{t}_sat_{mode}($0)") for t, mode in cases]
    for (target, mode), got in zip(cases, evaluate(calls, values), strict=True):
        info = np.iinfo(target)
        whole = [
            MODES[mode](v) if math.isfinite(v) else 0 if v != v else v for v in values.tolist()
        ]
        assert_same(got, [min(max(v, info.min), info.max) for v in whole], f"{target} {mode}")


@pytest.mark.parametrize(
    ("source", "target", "lanes"),
    [("f4", "f2", 0), ("f4", "f2", 7), ("f8", "f2", 0), ("f8", "f4", 2)],
)
def test_between_floats(source, target, lanes):
    values = around_ties(source, target)
    calls = [(target, f"FConvert_{mode}($0)") for mode in MODES] + [(target, "fptrunc $0 to $r")]
    for mode, got in zip([*MODES, "rte"], evaluate(calls, values, lanes=lanes), strict=True):
        expected = np.array([rounded(value, target, mode) for value in values.tolist()], target)
        # The device's own conversion to float may flush.
        kept = ~(np.abs(expected) <= np.finfo(target).tiny) | (target == "f2" or mode != "rte")
        assert_same(got[kept], expected[kept], mode)


def test_decorated_casts():
    calls = [
        ("i1", "fptosi $0 to $r, !spirv.Decorations !{!0, !1}"),
        ("f2", "fptrunc $0 to $r, !spirv.Decorations !{!1}"),
    ]
    values = np.array([1.0001, -1.5, 1e5, -1e5, np.nan], "f4")
    integers, halves = evaluate(calls, values, more="!0 = !{i32 28}\n!1 = !{i32 39, i32 2}")
    assert_same(integers, [2, -1, 127, -128, 0])
    assert_same(halves, [1 + 2**-10, -1.5, np.inf, -65504, np.nan])


def test_half_needs_no_16_bit_integers():
    calls = [
        ("f2", "fptrunc $0 to $r"),
        ("i4", "SignBitSet($1)"),
        ("f2", "ocl_bitselect($1, $1, $1)"),
    ]
    source = kernel(calls, [np.zeros(1, "f4"), np.zeros(1, "f2")], 3)
    needed = llspv.read_spirv(translate(source, target="vulkan")).capabilities
    assert not {"Int8", "Int16", "Float64"}.intersection(needed)


def test_every_half_is_loaded_exactly():
    text = """
    declare i64 @__spirv_BuiltInGlobalLinearId()
    declare float @__spirv_ocl_vload_half(i64, ptr addrspace(1))
    define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
      %id = call i64 @__spirv_BuiltInGlobalLinearId()
      %value = call float @__spirv_ocl_vload_half(i64 %id, ptr addrspace(1) %in)
      %at = getelementptr float, ptr addrspace(1) %out, i64 %id
      store float %value, ptr addrspace(1) %at
      ret void }"""
    spirv = translate(SPIR64 + text, target="vulkan")
    halves, out = np.arange(65536, dtype="u2"), np.zeros(65536, "f4")
    vulkan.run(spirv, "k", 65536, 64, [halves, out])
    assert_same(out, halves.view("f2").astype("f4"))
    assert "Float16" not in llspv.read_spirv(spirv).capabilities


@pytest.mark.parametrize("source", ["f4", "f8"])
def test_halves_are_stored_with_each_rounding(source):
    values, type = around_ties(source, "f2"), llvm_type(source)
    store = f"call void @__spirv_ocl_vstore_half_r({type} %x, i64 %id, ptr addrspace(1)"
    text = f"""
    declare i64 @__spirv_BuiltInGlobalLinearId()
    declare void @__spirv_ocl_vstore_half_r({type}, i64, ptr addrspace(1), i32)
    define spir_kernel void @k({", ".join(f"ptr addrspace(1) %{p}" for p in ("in", *MODES))}) {{
      %id = call i64 @__spirv_BuiltInGlobalLinearId()
      %at = getelementptr {type}, ptr addrspace(1) %in, i64 %id
      %x = load {type}, ptr addrspace(1) %at
      {" ".join(f"{store} %{mode}, i32 {n})" for n, mode in enumerate(MODES))}
      ret void }}"""
    spirv, outs = (
        translate(SPIR64 + text, target="vulkan"),
        [np.zeros(len(values), "f2") for _ in MODES],
    )
    vulkan.run(spirv, "k", len(values), None, [values, *outs])
    for mode, got in zip(MODES, outs, strict=True):
        assert_same(got, [rounded(value, "f2", mode) for value in values.tolist()], mode)
    assert "Float16" not in llspv.read_spirv(spirv).capabilities
