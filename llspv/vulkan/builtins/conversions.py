"""Conversions that saturate or round in a given way, for which Vulkan has no decorations."""

from __future__ import annotations

from typing import Final

from ...errors import UnsupportedError
from ...ir.builder import Builder
from ...ir.types import BFLOAT, FLOAT, HALF, Type
from ...ir.values import Instruction, Value
from ...libspirv import grammar
from ...lower.legality import MACHINE_WIDTHS
from ...options import Settings
from .formats import ROUNDINGS, at_least_float, fraction_bits, narrowed, rounds_away
from .integers import highest_bit, saturate
from .rules import CASTS, Call, Rule, glsl, in_pieces

# In the letters of `CASTS`.
_INSTRUCTIONS: Final = {
    "FConvert": "FF", "SConvert": "SS", "UConvert": "UU", "SatConvertSToU": "SU",
    "SatConvertUToS": "US", "ConvertFToS": "FS", "ConvertFToU": "FU", "ConvertSToF": "SF",
    "ConvertUToF": "UF",
}  # fmt: skip
_TO_INTEGRAL: Final = {"rte": "rint", "rtp": "ceil", "rtn": "floor"}


def _convert(
    b: Builder, value: Value, type: Type, kinds: str, marks: list[str], settings: Settings
) -> Value:
    """`marks` may hold "sat", and a rounding mode."""
    mode = next((mark for mark in marks if mark in ROUNDINGS), "")
    source, target = kinds[0], kinds[1]

    def build(type: Type, value: Value) -> Value:
        if source == target == "F":
            return _between_floats(b, value, type, mode or "rte")
        if target == "F":
            return _to_float(b, value, source == "S", type, mode or "rte")
        if source != "F":
            if "sat" in marks:
                return saturate(b, value, source == "S", type.bits, target == "S")
            return b.resize(value, type.bits, source == "S")
        value, op = at_least_float(b, value), "fptosi" if target == "S" else "fptoui"
        if mode in _TO_INTEGRAL:
            value = b.math(_TO_INTEGRAL[mode], value)
        if "sat" not in marks:
            return b.cast(op, value, type)
        from ...lower.intrinsics import expand

        return expand(b, settings, f"{op}.sat", value, type=type)

    return in_pieces(b, type, [value], build)


def _between_floats(b: Builder, value: Value, type: Type, mode: str) -> Value:
    if type.bits >= value.type.bits:
        return b.cast("fpext", value, type)
    if type.scalar is FLOAT and mode == "rte":
        return b.cast("fptrunc", value, type)
    return narrowed(b, value, type.scalar, mode)


def _to_float(b: Builder, value: Value, signed: bool, type: Type, mode: str) -> Value:
    op = "sitofp" if signed else "uitofp"
    if type.scalar is HALF:  # what a float does not hold exactly is far beyond the largest half
        return narrowed(b, b.cast(op, value, type.like(FLOAT)), HALF, mode)
    if mode == "rte" or value.type.bits <= fraction_bits(type):
        return b.cast(op, value, type)
    # Without the bits that do not fit, the conversion is exact. The next float is one bit on.
    size = glsl(b, "SAbs", value) if signed else value
    excess = glsl(b, "SMax", b.sub(highest_bit(b, size), fraction_bits(type)), 0)
    kept = b.and_(size, b.shl(-1, b.resize(excess, size.type.bits)))
    bits = b.bits_of(b.cast("uitofp", kept, type))
    if mode == "rtp" or (mode == "rtn" and signed):
        inexact = b.icmp("ne", kept, size)
        steps = b.and_(inexact, rounds_away(b, mode, value)) if signed else inexact
        bits = b.add(bits, b.resize(steps, type.bits))
    if signed:
        bits = b.select(b.icmp("slt", value, 0), b.or_(bits, 1 << type.bits - 1), bits)
    return b.bitcast(bits, type)


def _decorations(b: Builder, instruction: Instruction) -> list[str]:
    """What metadata says of a conversion, in the words of a builtin's suffixes."""
    listed, marks = b.module.metadata.attached(instruction, "spirv.Decorations"), []
    for node in listed.nodes if listed else ():
        if node.integer(0, -1) == grammar.number("Decoration", "SaturatedConversion"):
            marks.append("sat")
        elif node.integer(0, -1) == grammar.number("Decoration", "FPRoundingMode"):
            if not 0 <= node.integer(1, -1) < len(ROUNDINGS):
                raise UnsupportedError("the metadata for FPRoundingMode must give a rounding mode")
            marks.append(ROUNDINGS[node.integer(1)])
    return marks


def convert_cast(b: Builder, cast: Instruction, settings: Settings) -> Value | None:
    """One of LLVM's casts, if it is decorated, or has to round to the nearest `half`."""
    (value,), marks = cast.operands, _decorations(b, cast)
    if not marks:
        is_loose = "afn" in cast.flags or "fast" in cast.flags
        if cast.type.scalar is not HALF or is_loose or value.type.bits <= fraction_bits(HALF):
            return None
    elif any(t.bits not in MACHINE_WIDTHS or t.scalar is BFLOAT for t in (value.type, cast.type)):
        raise UnsupportedError(f"a conversion of {value.type} to {cast.type} cannot be decorated")
    return _convert(b, value, cast.type, CASTS[cast.op], marks, settings)


def _instruction(b: Builder, call: Call) -> Value:
    (value,) = call.arguments
    call.demand(value.type.bits and call.type.bits, "scalars or vectors")
    marks = [*call.builtin.suffixes, *["sat"] * call.name.startswith("Sat")]
    return _convert(b, value, call.type, _INSTRUCTIONS[call.name], marks, call.settings)


RULES: Final[dict[str, Rule]] = dict.fromkeys(_INSTRUCTIONS, _instruction)
