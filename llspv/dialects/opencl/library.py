"""OpenCL C's math, integer, common, geometric, relational and vector data functions."""

from __future__ import annotations

from typing import Final

from ...ir import spaces, types
from ...ir.builder import Builder
from ...ir.types import I1, I32, PointerType, Type
from ...ir.values import ConstantInt, Value
from .rules import Call, Rule, RuleTable, as_size, instruction, pointing_to, typed

# By prototype: the functions whose OpenCL.std instruction has the same name.
_SAME_NAME: Final = {
    "F T(T)": """acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erfc
        erf exp exp2 exp10 expm1 fabs floor lgamma log log2 log10 log1p logb rint round rsqrt sin
        sinh sinpi sqrt tan tanh tanpi tgamma trunc degrees radians sign half_cos half_exp half_exp2
        half_exp10 half_log half_log2 half_log10 half_recip half_rsqrt half_sin half_sqrt half_tan
        native_cos native_exp native_exp2 native_exp10 native_log native_log2 native_log10
        native_recip native_rsqrt native_sin native_sqrt native_tan""",
    "F T(T, T)": """atan2 atan2pi copysign fdim fmod hypot maxmag minmag nextafter pow powr
        remainder half_divide half_powr native_divide native_powr""",
    "F T(T, T, T)": "fma mad",
    "F intn(T)": "ilogb",
    "F T(bits)": "nan",
    "F T(T, T|scalar)": "fmax fmin",
    "F T(T, intn)": "pown rootn",
    "F T(T, intn|int)": "ldexp",
    "F T(T, T*)": "fract modf sincos",
    "F T(T, intn*)": "frexp lgamma_r",
    "F T(T, T, intn*)": "remquo",
    "F T(T, T, T|scalar)": "mix",
    "F T(T|scalar, T)": "step",
    "F T(T|scalar, T|scalar, T)": "smoothstep",
    "point scalar(T)": "length fast_length",
    "point scalar(T, T)": "distance fast_distance",
    "point T(T)": "normalize fast_normalize",
    "space T(T, T)": "cross",
    "I T(T)": "clz ctz",
    "I T(T, T)": "rotate",
    "G T(T, T, T)": "bitselect",
    "G T(T, T, bits)": "select",
    "shuffle T(vector, bits)": "shuffle",
}
# Those that have an instruction for each signedness.
_BY_SIGN: Final = {
    "I T(T)": "abs",
    "I T(T, T)": "abs_diff add_sat sub_sat hadd rhadd mul_hi",
    "I T(T, T, T)": "mad_hi mad_sat",
    "I wide(T, T)": "upsample",
    "int T(T, T)": "mul24",
    "int T(T, T, T)": "mad24",
    "G T(T, T|scalar)": "max min",
    "G T(T, T|scalar, T|scalar)": "clamp",
}
_FOR_FLOATS: Final = {"max": "fmax", "min": "fmin", "clamp": "fclamp"}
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


def _retarget(b: Builder, call: Call, name: str, arguments: list[Value], *numbers: int) -> Value:
    """The builtin on `arguments`, which follow from the call's by their types, and on `numbers`."""
    constants = [ConstantInt(I32, number) for number in numbers]
    if arguments == call.arguments:
        return call.rename(b, name, *constants)
    return b.retarget(call.instruction, name, *arguments, *constants)


def _instruction(b: Builder, call: Call, name: str) -> Value:
    """OpenCL C takes a scalar for a vector in places, such as `fmax(v, 0)`; OpenCL.std does not."""
    arguments = call.arguments
    if lanes := call.type.lanes:
        arguments = [a if isinstance(a.type, PointerType) else b.splat(a, lanes) for a in arguments]
    return _retarget(b, call, f"ocl_{name}", arguments)


def _same_name(b: Builder, call: Call) -> Value:
    return _instruction(b, call, call.name)


def _by_sign(b: Builder, call: Call) -> Value | None:
    kind = call.kind(0)
    others = {parameter.unsigned for parameter in call.signature.parameters[1:]}
    if others - {kind == "U" or call.name == "upsample"}:
        return None
    name = _FOR_FLOATS[call.name] if kind == "F" else f"{kind.lower()}_{call.name}"
    return _instruction(b, call, name)


def _shuffle_two(b: Builder, call: Call) -> Value | None:
    return _same_name(b, call) if call.arguments[0].type is call.arguments[1].type else None


def _dot(b: Builder, call: Call) -> Value:
    if call.arguments[0].type.lanes:
        return call.rename(b, "Dot")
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


def _moves(call: Call, type: Type) -> bool:
    """Whether a `vload` or `vstore` moves this type to or from the memory that it is given."""
    stem, lanes = call.parts[:2]
    if type.lanes != int(lanes or 0) or (stem and type.scalar not in (types.FLOAT, types.DOUBLE)):
        return False
    pointee = call.signature.parameter(len(call.arguments) - 1).pointee
    return not pointee or pointee.type is (types.HALF if stem else type.scalar)


def _load(b: Builder, call: Call) -> Value | None:
    stem, lanes = call.parts
    if not _moves(call, call.type) or (stem and call.type.scalar is not types.FLOAT):
        return None
    operands = [as_size(b, call.arguments[0]), call.arguments[1]]
    if not lanes:  # vloada_half is vload_half
        return _retarget(b, call, "ocl_vload_half", operands)
    return _retarget(b, call, f"ocl_vload{stem}n", operands, int(lanes))


def _store(b: Builder, call: Call) -> Value | None:
    stem, lanes, rounding = call.parts
    value, offset, pointer = call.arguments
    if not _moves(call, value.type) or (rounding and not stem):
        return None
    name = f"ocl_vstore{stem}n" if lanes else "ocl_vstore_half"
    operands = [value, as_size(b, offset), pointer]
    if not rounding:
        return _retarget(b, call, name, operands)
    return _retarget(b, call, f"{name}_r", operands, _ROUNDING_MODES[rounding])


def _prefetch(b: Builder, call: Call) -> Value | None:
    """In bytes, so that the pointer's type does not matter."""
    pointee = call.signature.parameter(0).pointee
    pointer, count = call.arguments
    if types.space_of(pointer.type) != spaces.GLOBAL:
        return None
    known = pointee.type if pointee and pointee.type and pointee.type.bits else types.I8
    size = b.mul(as_size(b, count), b.layout.size(known))
    return pointing_to(b.builtin("ocl_prefetch", types.VOID, pointer, size), types.I8, 0)


def _printf(b: Builder, call: Call) -> Value | None:
    if call.type is not I32 or not any(isinstance(a.type, PointerType) for a in call.arguments[:1]):
        return None
    return b.retarget(call.instruction, "ocl_printf", *call.arguments)


def _rows(table: dict[str, str], rule: Rule) -> dict[str, Rule]:
    rules = {typed(text, rule): names for text, names in table.items()}
    return {name: rule for rule, names in rules.items() for name in names.split()}


RULES: Final = RuleTable(
    {
        **_rows(_SAME_NAME, _same_name),
        **_rows(_BY_SIGN, _by_sign),
        **dict.fromkeys(_COMPARISONS, typed("F truth(T, T)", _comparison)),
        **dict.fromkeys(_CLASSES, typed("F truth(T)", _classification)),
        **dict.fromkeys(["any", "all"], typed("I bool(T)", _any_or_all)),
        "shuffle2": typed("shuffle T(vector, vector, bits)", _shuffle_two),
        "popcount": typed("I T(T)", instruction("BitCount")),
        "dot": typed("dot scalar(T, T)", _dot),
        "prefetch": typed("void(^, size)", _prefetch),
        "printf": _printf,
        r"vload(a?_half|(?=\d))(|2|3|4|8|16)": typed("G T(size, ^)", _load),
        r"vstore(a?_half|(?=\d))(|2|3|4|8|16)(_rt[ezpn])?": typed("G void(T, size, *)", _store),
    }
)
