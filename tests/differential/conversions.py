"""Steps from one type to another."""

from .ir_types import BFLOAT, FLOAT, HALF, I1, I16, Float, Int, Vector


def _pair(b, source_kind, target_kind):
    """A value, and a type of the same shape to convert it to."""
    source = b.palette.primitive(source_kind)
    target = source.of(b.palette.scalar(target_kind))
    if not b.palette.fits(target):
        source, target = source.scalar, target.scalar
    return b.variable(source), target


def resize(b):
    value, target = _pair(b, Int, Int)
    return b.resize(b.condition(target) if b.chance(0.25) else value, target)


def float_resize(b):
    value, target = _pair(b, Float, Float)
    if value.type == target:
        target = target.of(b.rng.choice(b.palette.floats))
    if value.type == target or not b.palette.fits(target):
        return None
    if value.type.bits == target.bits:  # half and bfloat have no cast between them
        value = b.cast("fpext", value, target.of(FLOAT))
    return b.cast("fpext" if value.type.bits < target.bits else "fptrunc", value, target)


def to_float(b):
    value, target = _pair(b, Int, Float)
    if target.scalar == BFLOAT and value.type.scalar.bits > 24:
        value = b.resize(value, target.of(I16))  # the host rounds to float on the way
    op = b.rng.choice(("sitofp", "uitofp"))
    if value.type.scalar.bits > 128 and target.scalar.bits < 64:
        # The host's exponent wraps round where the result should be infinite.
        value = b.binary("ashr" if op == "sitofp" else "lshr", value, value.type.scalar.bits - 127)
    return b.cast(op, value, target)


def to_integer(b):
    value, target = _pair(b, Float, Int)
    scalar, signed = value.type.scalar, b.chance(0.5)
    sign, one = 1 << scalar.bits - 1, scalar.bias << scalar.fraction_bits
    high = min(one + (target.scalar.bits - signed << scalar.fraction_bits), scalar.infinity)
    low = sign | (high if signed else one)
    closed = signed and high != scalar.infinity  # the least integer itself is in range
    above = b.compare("oge" if closed else "ogt", value, low)
    fits = b.binary("and", above, b.compare("olt", value, high))
    return b.cast("fptosi" if signed else "fptoui", b.select(fits, value, 0), target)


def to_integer_saturating(b):
    value, target = _pair(b, Float, Int)
    if target.scalar.bits > 128:
        return None  # the host cannot compile it
    name = b.rng.choice(("fptosi.sat", "fptoui.sat"))
    return b.intrinsic(name, value, result=target, overloads=[target, value.type])


def bitcast(b):
    palette = b.palette
    source = palette.primitive()
    if isinstance(source, Vector) and "bool" not in palette.without and b.chance(0.2):
        source = source.of(I1)
    scalars = dict.fromkeys([*palette.integers, *palette.floats])
    vectors = [Vector(scalar, count) for scalar in scalars for count in sorted({*palette.lengths})]
    if "odd-int" not in palette.without and source.bits <= 64:
        scalars[Int(source.bits)] = None
    targets = [each for each in (*scalars, *vectors) if each.bits == source.bits and each != source]
    targets = [each for each in targets if palette.fits(each) and _host_can_cast(source, each)]
    if not targets:
        return None
    return b.cast("bitcast", b.settled(b.variable(source)), b.rng.choice(targets))


def _host_can_cast(*types):
    scalars = {each.scalar for each in types}
    widths = [scalar.bits for scalar in scalars]
    if scalars & {HALF, BFLOAT} and min(widths) < 8:
        return False  # it aborts
    return max(widths) % min(widths) == 0  # else -O2 folds constants wrongly
