import numpy as np
import pytest

from tests.support import SPIR64, translate, vulkan

from .harness import assert_same, combinations, edge_integers, evaluate, wrapped

WIDTHS_AND_LANES = [("i1", 0), ("u1", 3), ("i2", 2), ("u2", 0), ("i4", 5), ("u4", 0), ("i8", 0)]


def models(dtype):
    info = np.iinfo(dtype)
    bits, mask, s = info.bits, (1 << info.bits) - 1, "s" if info.min else "u"

    def limit(value):
        return min(max(value, info.min), info.max)

    return {
        f"ocl_{s}_abs": abs,
        f"ocl_{s}_abs_diff": lambda x, y: abs(x - y),
        f"ocl_{s}_add_sat": lambda x, y: limit(x + y),
        f"ocl_{s}_sub_sat": lambda x, y: limit(x - y),
        f"ocl_{s}_hadd": lambda x, y: (x + y) >> 1,
        f"ocl_{s}_rhadd": lambda x, y: (x + y + 1) >> 1,
        f"ocl_{s}_min": lambda x, y: min(x, y),
        f"ocl_{s}_max": lambda x, y: max(x, y),
        f"ocl_{s}_clamp": lambda x, y, z: min(max(x, y), z),
        f"ocl_{s}_mul_hi": lambda x, y: x * y >> bits,
        f"ocl_{s}_mad_hi": lambda x, y, z: (x * y >> bits) + z,
        f"ocl_{s}_mad_sat": lambda x, y, z: limit(x * y + z),
        "ocl_rotate": lambda x, y: (x & mask) << y % bits | (x & mask) >> bits - y % bits,
        "ocl_clz": lambda x: bits - (x & mask).bit_length(),
        "ocl_ctz": lambda x: (x & -x).bit_length() - 1 if x else bits,
        "ocl_popcount": lambda x: (x & mask).bit_count(),
        "BitCount": lambda x: (x & mask).bit_count(),
        "BitReverse": lambda x: int(f"{x & mask:0{bits}b}"[::-1], 2),
        "ocl_bitselect": lambda x, y, z: x & ~z | y & z,
    }


@pytest.mark.parametrize(("dtype", "lanes"), [*WIDTHS_AND_LANES, ("u8", 2)])
def test_functions(dtype, lanes):
    inputs, table = combinations(edge_integers(dtype), 3, dtype), models(dtype)
    counts = {name: 1 if f is abs else f.__code__.co_argcount for name, f in table.items()}
    calls = [(dtype, f"{name}({', '.join(['$0', '$1', '$2'][:n])})") for name, n in counts.items()]
    for name, got in zip(table, evaluate(calls, *inputs, lanes=lanes), strict=True):
        columns = [array.tolist() for array in inputs[: counts[name]]]
        assert_same(got, wrapped(map(table[name], *columns), dtype), name)


@pytest.mark.parametrize("size", [1, 2, 4])
def test_upsample(size):
    high, low = combinations(edge_integers(f"i{size}"), 2, f"i{size}")
    wide = f"i{2 * size}"
    (got,) = evaluate([(wide, "ocl_s_upsample($0, $1)")], high, low, lanes=8)
    assert_same(got, high.astype(wide) << 8 * size | low.view(f"u{size}"))


def test_24_bit_products():
    x, y, z = combinations([0, 1, -1, 4097, 2**23 - 1, -(2**23)], 3, "i4")
    calls = [("i4", "ocl_s_mul24($0, $1)"), ("i4", "ocl_s_mad24($0, $1, $2)")]
    product, total = evaluate(calls, x, y, z)
    assert_same(product, x * y)
    assert_same(total, x * y + z)


@pytest.mark.parametrize("dtype", ["u1", "u4", "u8"])
def test_bit_fields(dtype):
    bits = np.iinfo(dtype).bits
    places = [(0, 0), (0, bits), (bits, 0), (1, bits - 1), (3, 2), (bits - 1, 1)]
    rows = [(x, ~x * 5, *place) for x in edge_integers(dtype) for place in places]
    inputs = [wrapped(column, dtype) for column in zip(*rows, strict=True)]
    texts = ["Insert($0, $1, $2, $3)", "UExtract($0, $2, $3)", "SExtract($0, $2, $3)"]
    inserted, unsigned, signed = evaluate([(dtype, f"BitField{t}") for t in texts], *inputs)
    fields = [(x >> at) % (1 << n) for x, _, at, n in rows]
    pairs = list(zip(fields, rows, strict=True))
    assert_same(unsigned, wrapped(fields, dtype))
    assert_same(signed, wrapped([f - (2 * f >> n << n) for f, (*_, n) in pairs], dtype))
    merged = [x - (f << at) + (y % (1 << n) << at) for f, (x, y, at, n) in pairs]
    assert_same(inserted, wrapped(merged, dtype))


def test_results_in_two_parts():
    """The last is returned through memory, as C++ does it."""
    names = ["IAddCarry", "ISubBorrow", "SMulExtended"]
    text = SPIR64 + "declare void @__spirv_UMulExtended(ptr sret({i64, i64}), i64, i64)\n"
    text += "".join(f"declare {{i64, i64}} @__spirv_{name}(i64, i64)\n" for name in names)
    text += """define spir_kernel void @k(ptr addrspace(1) %out, i64 %x, i64 %y) {
      %slot = alloca {i64, i64}
      call void @__spirv_UMulExtended(ptr sret({i64, i64}) %slot, i64 %x, i64 %y)
      %r3 = load {i64, i64}, ptr %slot
    """
    for n in range(4):
        if n < 3:
            text += f"%r{n} = call {{i64, i64}} @__spirv_{names[n]}(i64 %x, i64 %y)\n"
        text += f"%p{n} = getelementptr {{i64, i64}}, ptr addrspace(1) %out, i64 {n}\n"
        text += f"store {{i64, i64}} %r{n}, ptr addrspace(1) %p{n}\n"
    spirv = translate(text + "ret void }", target="vulkan")
    for x, y in [(2**64 - 3, 7), (5, 2**63 + 9), (1, 1)]:
        out = np.zeros(8, "u8")
        vulkan.run(spirv, "k", 1, 1, [out, np.uint64(x), np.uint64(y)])
        signed = (x - (x >> 63 << 64)) * (y - (y >> 63 << 64))
        expected = [x + y, x + y >> 64, x - y, x < y, signed, signed >> 64, x * y, x * y >> 64]
        assert_same(out, wrapped(expected, "u8"))


def test_what_wide_integers_call_for():
    """These builtins appear only after the first run of the stage."""
    text = """define spir_kernel void @k(ptr addrspace(1) %out, i64 %x) {
      %wide = sext i64 %x to i128
      %odd = xor i128 %wide, 1267650600228229401496703205376
      %square = mul i128 %odd, %wide
      store i128 %square, ptr addrspace(1) %out
      ret void }"""
    out, x = np.zeros(2, "u8"), -0x123456789ABCDEF
    vulkan.run(translate(SPIR64 + text, target="vulkan"), "k", 1, 1, [out, np.int64(x)])
    assert int.from_bytes(out.tobytes(), "little") == (x ^ 1 << 100) * x % 2**128
