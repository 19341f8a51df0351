"""Integer arithmetic: extremes, overflow, saturation, three-way comparison and fixed point."""

from __future__ import annotations

from typing import Final

from ...ir.builder import Builder
from ...ir.values import Value, constant, integer_of
from ..legality import MACHINE_WIDTHS
from .rules import Call, Rule, by_width, instruction

_EXTREMES: Final = {"smax": "sgt", "smin": "slt", "umax": "ugt", "umin": "ult"}


def _extreme(b: Builder, call: Call) -> Value:
    return b.select(b.icmp(_EXTREMES[call.name], *call.arguments), *call.arguments)


def _absolute(b: Builder, call: Call) -> Value:
    value = call.arguments[0]
    return b.select(b.icmp("slt", value, 0), b.sub(0, value), value)


def _overflowing(b: Builder, name: str, x: Value, y: Value) -> tuple[Value, Value]:
    """The wrapped result of `sadd`, `umul` and their like, and whether it wrapped."""
    sign, op, bits = name[0], name[1:4], x.type.bits
    result = b.binary(op, x, y)
    if op == "mul":
        if bits in MACHINE_WIDTHS:
            high: Value = b.math(f"{sign}_mul_hi", x, y)
        else:
            whole = b.mul(b.resize(x, 2 * bits, sign == "s"), b.resize(y, 2 * bits, sign == "s"))
            high = b.resize(b.lshr(whole, bits), bits)
        return result, b.icmp("ne", high, b.ashr(result, bits - 1) if sign == "s" else 0)
    if sign == "u":
        return result, b.icmp("ult", result if op == "add" else x, y)
    return result, b.icmp(
        "slt", b.and_(b.xor(x, result), b.xor(y, result if op == "add" else x)), 0
    )


def _with_overflow(b: Builder, call: Call) -> Value:
    return b.assemble(call.type, _overflowing(b, call.name, *call.arguments))


def _limit(b: Builder, name: str, value: Value) -> Value:
    """The bound that an operation on `value` runs into when it overflows."""
    bits = value.type.bits
    if name[0] == "s":
        return b.xor(b.ashr(value, bits - 1), (1 << bits - 1) - 1)
    return constant(value.type, 0 if name.startswith("usub") else -1)


def _saturating(b: Builder, call: Call) -> Value:
    result, wrapped = _overflowing(b, call.name, *call.arguments)
    return b.select(wrapped, _limit(b, call.name, call.arguments[0]), result)


def _saturating_shift(b: Builder, call: Call) -> Value:
    value, amount = call.arguments
    result = b.shl(value, amount)
    back = b.binary("ashr" if call.name[0] == "s" else "lshr", result, amount)
    return b.select(b.icmp("eq", back, value), result, _limit(b, call.name, value))


def _three_way(b: Builder, call: Call) -> Value:
    greater, less = (b.icmp(call.name[0] + relation, *call.arguments) for relation in ("gt", "lt"))
    return b.sub(b.resize(greater, call.type.bits), b.resize(less, call.type.bits))


def _fixed_point(b: Builder, call: Call) -> Value:
    """In a width that holds any result. LLVM leaves the direction of rounding open."""
    sign, bits, scale = call.name[0], call.type.bits, integer_of(call.arguments[2]) or 0
    wide = max(1 << (2 * bits).bit_length(), 8)
    x, y = (b.resize(value, wide, sign == "s") for value in call.arguments[:2])
    if call.name[1:4] == "mul":
        result = b.ashr(b.mul(x, y), scale)
    else:
        result = b.binary("sdiv", b.shl(x, scale), y)
    if call.name.endswith(".sat"):
        lowest, highest = (
            (-1 << bits - 1, (1 << bits - 1) - 1) if sign == "s" else (0, (1 << bits) - 1)
        )
        result = b.select(b.icmp("sgt", result, highest), highest, result)
        result = b.select(b.icmp("slt", result, lowest), lowest, result)
    return b.resize(result, bits)


RULES: Final[dict[str, Rule]] = {
    "abs": by_width(instruction("s_abs", 1), _absolute),
    **{name: by_width(instruction(f"{name[0]}_{name[1:]}", 2), _extreme) for name in _EXTREMES},
    **{f"{s}{op}.with.overflow": _with_overflow for s in "su" for op in ("add", "sub", "mul")},
    **{
        f"{s}{op}.sat": by_width(instruction(f"{s}_{op}_sat", 2), _saturating)
        for s in "su"
        for op in ("add", "sub")
    },
    **{f"{s}shl.sat": _saturating_shift for s in "su"},
    **{f"{s}cmp": _three_way for s in "su"},
    **{
        f"{s}{op}.fix{t}": _fixed_point for s in "su" for op in ("mul", "div") for t in ("", ".sat")
    },
}
