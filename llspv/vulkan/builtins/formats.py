"""Floats as bits. A `half` is held in 32 of them, so that it needs no 16-bit integers.

Vulkan lets a driver choose how a conversion rounds, and flush what is denormal. So where that
matters, the conversion is done on the bits.
"""

from __future__ import annotations

from typing import Final

from ...ir import types
from ...ir.builder import Builder
from ...ir.types import FLOAT, HALF, I32, FloatType, Type
from ...ir.values import Value, constant
from .rules import glsl, in_pieces

ROUNDINGS: Final = ("rte", "rtz", "rtp", "rtn")
"""In the order of SPIR-V's numbers for them."""
_PAIR: Final = types.vector(HALF, 2)


def fraction_bits(type: Type) -> int:
    assert isinstance(type.scalar, FloatType)
    return type.scalar.fraction_bits


def bias(type: Type) -> int:
    assert isinstance(type.scalar, FloatType)
    return type.scalar.bias


def sign_bit(type: Type) -> int:
    return 1 << type.bits - 1


def infinity(type: Type) -> int:
    return sign_bit(type) - (1 << fraction_bits(type))


def to_bits(b: Builder, value: Value) -> Value:
    if value.type.scalar is not HALF:
        return b.bits_of(value)

    def lane(type: Type, half: Value) -> Value:
        return b.bitcast(b.assemble(_PAIR, [half, constant(HALF, 0)]), I32)

    return in_pieces(b, value.type.like(I32), [value], lane, 1)


def from_bits(b: Builder, bits: Value, scalar: Type) -> Value:
    type = bits.type.like(scalar)
    if scalar is not HALF:
        return b.bitcast(bits, type)
    return in_pieces(b, type, [bits], lambda _, word: b.extract(b.bitcast(word, _PAIR), 0), 1)


def rounds_away(b: Builder, mode: str, signed: Value) -> Value:
    """Whether a directed rounding goes away from zero, for a number with the sign of `signed`."""
    if mode == "rtz":
        return constant(signed.type.like(types.I1), 0)
    return b.icmp("slt" if mode == "rtn" else "sge", signed, 0)


def narrowed_bits(b: Builder, value: Value, target: Type, mode: str) -> Value:
    """The bits of a float or a double in a narrower format, in a 32-bit integer.

    With the exponent rebased, the magnitude need only be shifted down and rounded: a carry runs on
    into the exponent, as it should. For a denormal result the exponent is rebased to 1, where it
    stands for the hidden bit, and the shift is longer.
    """
    source, bits = value.type, b.bits_of(value)
    fraction, dropped = fraction_bits(source), fraction_bits(source) - fraction_bits(target)
    normal = bias(source) - bias(target) + 1  # the least exponent that gives a normal number
    size = b.and_(bits, sign_bit(source) - 1)
    exponent = glsl(b, "UClamp", b.lshr(size, fraction), 1, normal)
    rebased = b.sub(size, b.shl(b.sub(exponent, 1), fraction))
    shift = glsl(b, "UMin", b.sub(dropped + normal, exponent), fraction + 2)
    lost, highest = b.sub(b.shl(1, shift), 1), constant(bits.type, infinity(target))
    if mode == "rte":
        push = b.add(b.lshr(lost, 1), b.and_(b.lshr(rebased, shift), 1))
        limit: Value = highest
    else:
        away = rounds_away(b, mode, bits)
        push, limit = b.select(away, lost, 0), b.select(away, highest, infinity(target) - 1)
    finite = glsl(b, "UMin", b.lshr(b.add(rebased, push), shift), limit)
    quiet = infinity(target) | 1 << fraction_bits(target) - 1
    nan = b.or_(b.and_(b.lshr(size, dropped), sign_bit(target) - 1), quiet)
    special = b.select(b.icmp("eq", size, infinity(source)), highest, nan)
    result = b.select(b.icmp("ult", size, infinity(source)), finite, special)
    sign = b.and_(b.lshr(bits, source.bits - target.bits), sign_bit(target))
    return b.resize(b.or_(result, sign), 32)


def narrowed(b: Builder, value: Value, target: Type, mode: str = "rte") -> Value:
    if value.type.scalar is target:
        return value
    return from_bits(b, narrowed_bits(b, value, target, mode), target)


def at_least_float(b: Builder, value: Value) -> Value:
    return b.cast("fpext", value, value.type.like(FLOAT)) if value.type.scalar is HALF else value


def float_of_half_bits(b: Builder, bits: Value) -> Value:
    type, size = bits.type.like(FLOAT), b.and_(bits, sign_bit(HALF) - 1)
    is_finite = b.icmp("ult", size, infinity(HALF))
    rebase = constant(bits.type, bias(FLOAT) - bias(HALF) << 23)
    ordinary = b.add(b.shl(size, 13), b.select(is_finite, rebase, 255 - 31 << 23))
    denormal = b.bits_of(b.binary("fmul", b.cast("uitofp", size, type), 2.0**-24))
    result = b.select(b.icmp("ult", size, 1 << 10), denormal, ordinary)
    return b.bitcast(b.or_(result, b.shl(b.xor(bits, size), 16)), type)
