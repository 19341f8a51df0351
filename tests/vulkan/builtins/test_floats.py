import math

import numpy as np
import pytest

from .harness import assert_same, combinations, evaluate

TYPES = [("f2", 2), ("f4", 0), ("f4", 8), ("f8", 3)]
INF, NAN = np.inf, np.nan


def assert_near(got, expected, ulps, label=""):
    expected = np.asarray(expected, "f8").astype(got.dtype)
    tolerance = ulps * float(np.finfo(got.dtype).eps)
    np.testing.assert_allclose(got.astype("f8"), expected.astype("f8"), tolerance, err_msg=label)


@pytest.mark.parametrize(("dtype", "lanes"), TYPES)
def test_classes_and_selection(dtype, lanes):
    info, integer = np.finfo(dtype), f"i{dtype[1]}"
    sizes = np.array([0, info.smallest_subnormal, info.tiny, 1.5, info.max, INF, NAN], dtype)
    x, y = combinations([*sizes, *-sizes], 2, dtype)
    test = np.resize(np.array([0, 1, -1, np.iinfo(integer).min, 2], integer), len(x))
    truths = {
        "IsNan($0)": np.isnan(x),
        "IsInf($0)": np.isinf(x),
        "IsFinite($0)": np.isfinite(x),
        "IsNormal($0)": np.isfinite(x) & (np.abs(x) >= info.tiny),
        "SignBitSet($0)": np.signbit(x),
        "Ordered($0, $1)": ~np.isnan(x) & ~np.isnan(y),
        "Unordered($0, $1)": np.isnan(x) | np.isnan(y),
    }
    calls = [(dtype, "ocl_select($0, $1, $2)"), (dtype, "ocl_bitselect($0, $1, $3)")]
    calls += [(integer, text) for text in truths]
    sign = np.full(len(x), -0.0, dtype)
    chosen, merged, *answers = evaluate(calls, x, y, test, sign, lanes=lanes)
    assert_same(chosen, np.where(test < 0 if lanes else test != 0, y, x))
    assert_same(merged, np.copysign(x, y))
    for (text, truth), got in zip(truths.items(), answers, strict=True):
        assert_same(got, truth * (-1 if lanes else 1), text)


@pytest.mark.parametrize("lanes", [3, 5, 16])
def test_any_and_all(lanes):
    single = np.eye(lanes + 1, lanes, dtype="i4")
    rows = np.concatenate([single, 1 - single])
    some, every = evaluate([("i4", "Any($0)", 0), ("i4", "All($0)", 0)], rows.ravel(), lanes=lanes)
    assert_same(some, rows.any(1))
    assert_same(every, rows.all(1))


@pytest.mark.parametrize(("dtype", "lanes"), TYPES)
def test_common_functions(dtype, lanes):
    x, y, z = combinations([-INF, -2.5, -0.0, 0.0, 0.25, 1, 7, INF, NAN], 3, dtype)
    texts = "sign($0); step($0, $1); fclamp($0, $1, $2); degrees($0); radians($0); mix($0, $1, $2)"
    texts += "; smoothstep($0, $1, $2); fmax_common($0, $1)"
    calls = [(dtype, f"ocl_{text}") for text in texts.split("; ")]
    sign, step, clamp, degrees, radians, mix, smooth, most = evaluate(calls, x, y, z, lanes=lanes)
    x, y, z = (array.astype("f8") for array in (x, y, z))
    assert_same(sign, np.where(x == 0, x, np.nan_to_num(np.sign(x))))
    assert_same(step, ~(y < x))
    np.testing.assert_array_equal(clamp, np.fmin(np.fmax(x, y), z))
    np.testing.assert_array_equal(most, np.fmax(x, y))
    assert_near(degrees, np.degrees(x), 2)
    assert_near(radians, np.radians(x), 2)
    with np.errstate(all="ignore"):
        assert_near(mix, x + (y - x) * z, 1)
        t, defined = np.clip((z - x) / (y - x), 0, 1), (x < y) & np.isfinite(x + y + z)
    assert_near(smooth[defined], (t * t * (3 - 2 * t))[defined], 4)


@pytest.mark.parametrize(
    ("dtype", "lanes"), [("f2", 3), ("f4", 0), ("f4", 2), ("f4", 4), ("f8", 3)]
)
def test_lengths_neither_overflow_nor_underflow(dtype, lanes):
    info, count = np.finfo(dtype), lanes or 1
    powers = np.linspace(info.minexp + 2, info.maxexp - 5, 97).astype(int).tolist()
    rows = [[math.ldexp(v, power) for v in (-3, 4.5, 1, -2)[:count]] for power in powers]
    rows.append([2.0 ** (info.maxexp // 2), 2.0 ** (info.minexp // 2 + 4), 0, 0][:count])
    x = np.array(rows, dtype).ravel()
    calls = [(dtype, "ocl_length($0)", 0), (dtype, "ocl_distance($0, $1)", 0)]
    length, distance, unit = evaluate([*calls, (dtype, "ocl_normalize($0)")], x, -x, lanes=lanes)
    expected = np.array([math.hypot(*row) for row in rows])
    assert_near(length, expected, 2)
    assert_near(distance, 2 * expected, 2)
    assert_near(unit, (np.array(rows) / expected[:, None]).ravel(), 3)


def test_special_vectors():
    x = np.array([0, -0.0, INF, -5, -INF, INF, NAN, 1, NAN, INF], "f4")
    calls = [("f4", "ocl_normalize($0)"), ("f4", "ocl_length($0)", 0)]
    unit, length, fast = evaluate([*calls, ("f4", "ocl_fast_normalize($0)")], x, lanes=2)
    assert_same(unit[:4], [0, -0.0, 1, -0.0])
    assert_near(unit[4:], [-(0.5**0.5), 0.5**0.5, NAN, NAN, NAN, NAN], 2)
    assert_same(length[:4], [0, INF, INF, NAN])
    assert_same(fast[:2], [0, -0.0])


@pytest.mark.parametrize(("dtype", "lanes"), [("f2", 4), ("f4", 3), ("f8", 4), ("f4", 9)])
def test_products(dtype, lanes):
    x, y = np.random.default_rng(0).integers(1, 12, (2, 8, lanes)).astype(dtype)
    calls = [(dtype, "Dot($0, $1)", 0)]
    if lanes <= 4:
        calls += [(dtype, "ocl_cross($0, $1)"), (dtype, "ocl_fast_distance($0, $1)", 0)]
        calls += [(dtype, "ocl_fast_length($0)", 0), (dtype, "ocl_fast_normalize($0)")]
    dot, *others = evaluate(calls, x.ravel(), y.ravel(), lanes=lanes)
    x, y = x.astype("f8"), y.astype("f8")
    assert_same(dot, (x * y).sum(1))
    if others:
        cross, size = np.zeros_like(x), np.linalg.norm(x, axis=1)
        cross[:, :3] = np.cross(x[:, :3], y[:, :3])
        expected = cross, np.linalg.norm(x - y, axis=1), size, x / size[:, None]
        for got, wanted in zip(others, expected, strict=True):
            assert_near(got, wanted.ravel(), 4)
