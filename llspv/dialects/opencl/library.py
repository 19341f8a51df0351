"""OpenCL C's math, integer, common, geometric, relational and vector data functions."""

from __future__ import annotations

from typing import Final

from ...ir import types
from ...ir.builder import Builder
from ...ir.types import I1, I32, PointerType
from ...ir.values import ConstantInt, Value
from .rules import Call, RuleTable, taking

# By the number of arguments: the functions whose OpenCL.std instruction has the same name.
_SAME_NAME: Final = {
    1: """acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erfc erf
        exp exp2 exp10 expm1 fabs floor ilogb lgamma log log2 log10 log1p logb nan rint round rsqrt
        sin sinh sinpi sqrt tan tanh tanpi tgamma trunc degrees radians sign length normalize
        fast_length fast_normalize clz ctz popcount half_cos half_exp half_exp2 half_exp10 half_log
        half_log2 half_log10 half_recip half_rsqrt half_sin half_sqrt half_tan native_cos native_exp
        native_exp2 native_exp10 native_log native_log2 native_log10 native_recip native_rsqrt
        native_sin native_sqrt native_tan""",
    2: """atan2 atan2pi copysign fdim fmax fmin fmod fract frexp hypot ldexp lgamma_r maxmag minmag
        modf nextafter pow pown powr remainder rootn sincos step cross distance fast_distance rotate
        shuffle half_divide half_powr native_divide native_powr""",
    3: "fma mad remquo mix smoothstep shuffle2 bitselect select",
}
# Those that have an instruction for each signedness.
_BY_SIGN: Final = {
    1: "abs",
    2: "abs_diff add_sat sub_sat hadd rhadd max min mul_hi mul24 upsample",
    3: "clamp mad_hi mad_sat mad24",
}
_FOR_FLOATS: Final = {"max": "fmax_common", "min": "fmin_common", "clamp": "fclamp"}
_COMPARISONS: Final = {
    "isequal": "oeq", "isnotequal": "une", "isgreater": "ogt", "isgreaterequal": "oge",
    "isless": "olt", "islessequal": "ole", "islessgreater": "one", "isordered": "ord",
    "isunordered": "uno",
}  # fmt: skip
_CLASSES: Final = {
    "isfinite": "IsFinite", "isinf": "IsInf", "isnan": "IsNan", "isnormal": "IsNormal",
    "signbit": "SignBitSet",
}  # fmt: skip
_ROUNDING_MODES: Final = {"_rte": 0, "_rtz": 1, "_rtp": 2, "_rtn": 3}


def _instruction(b: Builder, call: Call, name: str) -> Value | None:
    """OpenCL C takes a scalar for a vector in places, such as `fmax(v, 0)`; OpenCL.std does not."""
    arguments = call.arguments
    if not (call.type.bits and arguments[0].type.bits):
        return None
    if lanes := call.type.lanes:
        arguments = [a if isinstance(a.type, PointerType) else b.splat(a, lanes) for a in arguments]
    return b.retarget(call.instruction, f"ocl_{name}", *arguments)


def _same_name(b: Builder, call: Call) -> Value | None:
    return _instruction(b, call, call.name)


def _by_sign(b: Builder, call: Call) -> Value | None:
    kind = call.kind(0)
    name = _FOR_FLOATS.get(call.name) if kind == "F" else f"{kind.lower()}_{call.name}"
    return _instruction(b, call, name) if name else None


def _dot(b: Builder, call: Call) -> Value | None:
    if call.kind(0) != "F":
        return None
    if call.arguments[0].type.lanes:
        return b.retarget(call.instruction, "Dot", *call.arguments)
    return b.binary("fmul", *call.arguments)


def _truth(b: Builder, call: Call, condition: Value) -> Value:
    """True is 1 in a scalar, and -1 in a vector."""
    return b.cast("sext" if call.type.lanes else "zext", condition, call.type)


def _comparison(b: Builder, call: Call) -> Value:
    return _truth(b, call, b.fcmp(_COMPARISONS[call.name], *call.arguments))


def _classification(b: Builder, call: Call) -> Value:
    return _truth(b, call, b.builtin(_CLASSES[call.name], call.type.like(I1), *call.arguments))


def _any_or_all(b: Builder, call: Call) -> Value:
    signs = b.icmp("slt", call.arguments[0], 0)
    return _truth(b, call, b.builtin(call.name.title(), I1, signs) if signs.type.lanes else signs)


def _load(b: Builder, call: Call) -> Value:
    stem, lanes = call.parts
    if not lanes:  # vloada_half is vload_half
        return b.retarget(call.instruction, "ocl_vload_half", *call.arguments)
    count = ConstantInt(I32, int(lanes))
    return b.retarget(call.instruction, f"ocl_vload{stem}n", *call.arguments, count)


def _store(b: Builder, call: Call) -> Value:
    stem, lanes, rounding = call.parts
    name = f"ocl_vstore{stem}n" if lanes else "ocl_vstore_half"
    if not rounding:
        return b.retarget(call.instruction, name, *call.arguments)
    mode = ConstantInt(I32, _ROUNDING_MODES[rounding])
    return b.retarget(call.instruction, f"{name}_r", *call.arguments, mode)


def _prefetch(b: Builder, call: Call) -> Value:
    """In bytes, so that the pointer's type does not matter."""
    pointee = call.signature.parameter(0).pointee
    pointer, count = call.arguments
    size = b.layout.size(pointee.type) if pointee and pointee.type else 1
    return b.builtin("ocl_prefetch", types.VOID, pointer, b.mul(count, size))


def _printf(b: Builder, call: Call) -> Value:
    return b.retarget(call.instruction, "ocl_printf", *call.arguments)


RULES: Final = RuleTable(
    {
        **{
            name: taking(n, _same_name) for n, names in _SAME_NAME.items() for name in names.split()
        },
        **{name: taking(n, _by_sign) for n, names in _BY_SIGN.items() for name in names.split()},
        **dict.fromkeys(_COMPARISONS, taking(2, _comparison)),
        **dict.fromkeys(_CLASSES, taking(1, _classification)),
        **dict.fromkeys(["any", "all"], taking(1, _any_or_all)),
        "dot": taking(2, _dot),
        "prefetch": taking(2, _prefetch),
        "printf": _printf,
        r"vload(a?_half|(?=\d))(|2|3|4|8|16)": taking(2, _load),
        r"vstore(a?_half|(?=\d))(|2|3|4|8|16)(_rt[ezpn])?": taking(3, _store),
    }
)
