"""Random values that favour edge cases, as bit patterns and as IR constants."""

import struct
from typing import NamedTuple

from .ir_types import BFLOAT, FLOAT, HALF, Aggregate, Float, Int, Type, Vector

INTEGER_LIMITS = (7, 8, 15, 16, 23, 24, 31, 32, 53, 63, 64, 127)  # as powers of two


class Value(NamedTuple):
    type: Type
    name: str  # or the text of a constant

    def __str__(self):
        return f"{self.type} {self.name}"


def _integer_bits(rng, width):
    edge = rng.choice((0, 0, 1 << width - 1, 1 << rng.randrange(width)))
    short = rng.getrandbits(rng.randint(1, width))
    choices = edge + rng.randint(-2, 1), short, -short, rng.getrandbits(width)
    return rng.choices(choices, (3, 2, 1, 4))[0] % (1 << width)


def _float_bits(rng, type_):
    width, top = type_.fraction_bits, 2 * type_.bias
    # Few significant bits make whole numbers and rounding ties.
    few = rng.randint(0, min(width, 12))
    fractions = 0, 1, (1 << width) - 1, rng.getrandbits(few) << width - few, rng.getrandbits(width)
    [fraction] = rng.choices(fractions, (2, 1, 1, 6, 6))
    modest = type_.bias + rng.randint(-3, 8)
    limit = min(type_.bias + rng.choice(INTEGER_LIMITS) - rng.randint(0, 1), top)
    [exponent] = rng.choices((modest, limit, rng.randint(1, top), 0, top), (14, 3, 2, 1, 1))
    choices = exponent << width | fraction, 0, type_.infinity, type_.quiet_nan
    return rng.getrandbits(1) << type_.bits - 1 | rng.choices(choices, (20, 2, 1, 1))[0]


def random_bits(rng, scalar, denormal=True):
    if not isinstance(scalar, Float):
        return _integer_bits(rng, scalar.bits)
    bits = _float_bits(rng, scalar)
    return bits if denormal or bits & scalar.infinity else bits & 1 << scalar.bits - 1


def _spell(scalar, bits):
    if isinstance(scalar, Int):
        bits %= 1 << scalar.bits
        if scalar.bits == 1:
            return "true" if bits else "false"
        return str(bits - (bits >> scalar.bits - 1 << scalar.bits))
    if scalar in (HALF, BFLOAT):
        return f"0x{'H' if scalar == HALF else 'R'}{bits:04X}"
    if scalar == FLOAT:  # spelled as the double of the same value
        [bits] = struct.unpack("Q", struct.pack("d", *struct.unpack("f", struct.pack("I", bits))))
    return f"0x{bits:016X}"


def constant(type_, bits):
    """The scalar with these bits, or the vector with them in every lane."""
    text = _spell(type_.scalar, bits)
    return Value(type_, f"splat ({type_.scalar} {text})" if isinstance(type_, Vector) else text)


def listed(values):
    return ", ".join(map(str, values))


def random_constant(rng, type_, nan=True, denormal=True):
    if isinstance(type_, Aggregate | Vector) and rng.random() < 0.1:
        return Value(type_, "zeroinitializer")
    if isinstance(type_, Aggregate):
        fields = [random_constant(rng, field, nan, denormal) for field in type_.fields]
        return Value(type_, type_.enclose(listed(fields)) if fields else "zeroinitializer")
    if isinstance(type_, Vector) and rng.random() < 0.7:
        lanes = [random_constant(rng, type_.scalar, nan, denormal) for _ in range(type_.count)]
        return Value(type_, f"<{listed(lanes)}>")
    scalar = type_.scalar
    bits = random_bits(rng, scalar, denormal)
    if isinstance(scalar, Float) and not nan and bits & scalar.quiet_nan == scalar.quiet_nan:
        bits = 0
    return constant(type_, bits)
