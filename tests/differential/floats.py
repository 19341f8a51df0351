"""Steps on floats. Each has one right answer, so there is no fmuladd, powi or fast-math flag."""

from .ir_types import FLOAT, I1, I32, Float, Struct, power_of_two
from .literals import constant

OPCODES = ("fadd", "fsub", "fmul", "fdiv", "fadd", "fmul", "frem")
RELATIONS = ("eq", "ne", "lt", "le", "gt", "ge")
PREDICATES = ("ord", "uno", "true", "false", *(o + each for o in "ou" for each in RELATIONS))
UNARY = ("fabs", "sqrt", "floor", "ceil", "trunc", "rint", "nearbyint", "round", "roundeven")
EXACT_EXTREMA = ("minimum", "maximum", "minimumnum", "maximumnum")
NAN_CLASSES = 0b11


def _operands(b):
    type_ = b.palette.primitive(Float)
    return b.variable(type_), b.operand(type_)


def quiet(b, value):
    """For minnum and its kin, whose answer to a signalling NaN depends on the target."""
    return b.select(b.compare("ord", value, value), value, value.type.scalar.quiet_nan)


def unsigned_zero(b, value):
    """For minnum and its kin, which may return either of two zeros."""
    return b.binary("fadd", value, 0)


def arithmetic(b):
    left, right = _operands(b)
    if b.chance(0.1):
        return b.emit(left.type, f"fneg {left}")
    return b.binary(b.rng.choice(OPCODES), left, right)


def comparison(b):
    return b.compare(b.rng.choice(PREDICATES), *_operands(b))


def multiply_add(b):
    left, right = _operands(b)
    # The host rounds a 16-bit fma twice.
    if left.type.scalar.bits > 16 and b.chance(0.5):
        return b.intrinsic("fma", left, right, b.operand(left.type))
    product = b.flushed(b.binary("fmul", left, right))
    return b.binary("fadd", product, b.operand(left.type))  # must not fuse


def unary_intrinsic(b):
    return b.intrinsic(b.rng.choice(UNARY), b.variable(b.palette.primitive(Float)))


def extremum(b):
    left, right = _operands(b)
    if b.chance(0.7):
        return b.intrinsic(b.rng.choice(EXACT_EXTREMA), left, right)
    name = b.rng.choice(("minnum", "maxnum"))
    return unsigned_zero(b, b.intrinsic(name, quiet(b, left), quiet(b, right)))


def copy_sign(b):
    magnitude, sign = _operands(b)
    return b.intrinsic("copysign", magnitude, b.settled(sign))


def classify(b):
    type_ = b.palette.primitive(Float)
    if type_.count != power_of_two(type_.count):
        type_ = type_.scalar  # the host cannot compile the vector
    value = b.variable(type_)
    classes = b.rng.getrandbits(8) << 2 | b.rng.choice((0, NAN_CLASSES))
    return b.intrinsic("is.fpclass", value, constant(I32, classes), result=value.type.of(I1))


def scale(b):
    value = b.variable(b.palette.primitive(Float))
    exponent = b.operand(value.type.of(I32))
    if b.chance(0.8):
        exponent = b.binary("ashr", exponent, b.rng.randint(20, 28))
    return b.intrinsic("ldexp", value, exponent, overloads=[value.type, exponent.type])


def split(b):
    """The host cannot compile modf on 16 bits, nor frexp on most vectors."""
    type_ = b.palette.primitive(Float)
    if type_.scalar.bits > 16 and b.chance(0.4):
        pair = b.intrinsic("modf", b.variable(type_), result=Struct((type_, type_)))
        return [b.extract(pair, [index], type_) for index in (0, 1)]
    if type_.scalar != FLOAT:
        type_ = type_.scalar
    value, fields = b.variable(type_), (type_, type_.of(I32))
    pair = b.intrinsic("frexp", value, result=Struct(fields), overloads=fields)
    finite = b.compare("olt", b.intrinsic("fabs", value), type_.scalar.infinity)
    return [b.extract(pair, [0], type_), b.select(finite, b.extract(pair, [1], fields[1]), 0)]


def reduction(b):
    if not (type_ := b.palette.vector(Float)):
        return None
    vector, scalar = b.variable(type_), type_.scalar
    operation = b.rng.choice(("fadd", "fmul", "fminimum", "fmaximum", "fmin", "fmax"))
    name = f"vector.reduce.{operation}"
    if operation in ("fadd", "fmul"):
        if not b.module.denormals:
            return None  # one could arise on the way
        return b.intrinsic(name, b.operand(scalar), vector, overloads=[type_])
    if operation in ("fmin", "fmax"):
        return unsigned_zero(b, b.intrinsic(name, quiet(b, vector), result=scalar))
    return b.intrinsic(name, vector, result=scalar)
