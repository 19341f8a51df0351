"""Steps on integers of any width, scalar or vector."""

from .ir_types import I1, Int, Struct, Vector, power_of_two
from .literals import Value, constant

OPCODES = ("add", "sub", "mul", "and", "or", "xor")
PREDICATES = ("eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge")
BINARY = ("smin", "smax", "umin", "umax", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat")
# A name -> its arguments after the first. The flag would make an edge case poison.
UNARY = {
    "ctpop": [],
    "bitreverse": [],
    "ctlz": [constant(I1, 0)],
    "cttz": [constant(I1, 0)],
    "abs": [constant(I1, 0)],
}
OVERFLOWING = ("sadd", "uadd", "ssub", "usub", "smul", "umul")
REDUCTIONS = (*(name for name in OPCODES if name != "sub"), "smin", "smax", "umin", "umax")


def _operands(b):
    type_ = b.palette.primitive(Int)
    return b.variable(type_), b.operand(type_)


def _shift_amount(b, amount):
    width = amount.type.scalar.bits
    amount = b.binary("and", amount, power_of_two(width) - 1)
    if width == power_of_two(width):
        return amount
    return b.select(b.compare("ult", amount, width), amount, width - 1)


def arithmetic(b):
    return b.binary(b.rng.choice(OPCODES), *_operands(b))


def comparison(b):
    return b.compare(b.rng.choice(PREDICATES), *_operands(b))


def shift(b):
    value, amount = _operands(b)
    opcode, width = b.rng.choice(("shl", "lshr", "ashr")), value.type.scalar.bits
    if b.chance(0.3):
        return b.binary(opcode, value, b.rng.randrange(width))
    if b.chance(0.2):  # poison on the side that is not chosen is harmless
        amount = b.binary("and", amount, 2 * power_of_two(width) - 1)
        return b.select(b.compare("ult", amount, width), b.binary(opcode, value, amount), value)
    return b.binary(opcode, value, _shift_amount(b, amount))


def division(b):
    dividend, divisor = _operands(b)
    width = dividend.type.scalar.bits
    if width > 128:
        divisor = b.variable(divisor.type)  # the host cannot compile some constant ones
    signed = width > 1 and b.chance(0.5)
    safe = b.compare("ne", divisor, 0)
    if signed:
        small = b.compare("ne", dividend, 1 << width - 1)
        safe = b.binary("and", safe, b.binary("or", small, b.compare("ne", divisor, -1)))
    opcode = ("s" if signed else "u") + b.rng.choice(("div", "rem"))
    return b.binary(opcode, dividend, b.select(safe, divisor, 1))


def freeze(b):
    value = b.variable(b.palette.primitive(Int))
    if b.chance(0.5):
        return b.emit(value.type, f"freeze {value}")
    unknown = Value(value.type, b.rng.choice(("poison", "undef")))
    fixed = b.emit(value.type, f"freeze {unknown}")  # any value will do, if it is the same twice
    return b.binary("sub", b.binary("add", value, fixed), fixed)


def binary_intrinsic(b):
    return b.intrinsic(b.rng.choice(BINARY), *_operands(b))


def unary_intrinsic(b):
    value = b.variable(b.palette.primitive(Int))
    if value.type.scalar.bits % 16 == 0 and b.chance(0.25):
        return b.intrinsic("bswap", value)
    name = b.rng.choice(list(UNARY))
    return b.intrinsic(name, value, *UNARY[name])


def saturating_shift(b):
    value, amount = _operands(b)
    return b.intrinsic(b.rng.choice(("sshl.sat", "ushl.sat")), value, _shift_amount(b, amount))


def funnel_shift(b):
    high, amount = _operands(b)
    low = high if b.chance(0.3) else b.operand(high.type)
    return b.intrinsic(b.rng.choice(("fshl", "fshr")), high, low, amount)


def overflow(b):
    left, right = _operands(b)
    result = Struct((left.type, left.type.of(I1)))
    pair = b.intrinsic(f"{b.rng.choice(OVERFLOWING)}.with.overflow", left, right, result=result)
    return [b.extract(pair, [index], field) for index, field in enumerate(result.fields)]


def three_way(b):
    left, right = _operands(b)
    result = left.type.of(b.palette.scalar(Int))
    if result.scalar == I1 or not b.palette.fits(result):
        return None
    name = b.rng.choice(("scmp", "ucmp"))
    return b.intrinsic(name, left, right, result=result, overloads=[result, left.type])


def reduction(b):
    if not (type_ := b.palette.vector(Int)):
        return None
    vector = b.condition(type_) if b.chance(0.2) else b.variable(type_)
    name = f"vector.reduce.{b.rng.choice(REDUCTIONS)}"
    return b.intrinsic(name, vector, result=vector.type.scalar)


def hint(b):
    value, other = _operands(b)
    if isinstance(value.type, Vector):
        return None
    if b.chance(0.5):
        return b.intrinsic("expect", value, constant(value.type, 1))
    always = b.compare("uge", b.binary("or", value, other), other)
    b.do(b.call_text("assume", "void", [always], []))
    return value
