"""Steps that choose between values, or take vectors and aggregates apart and rebuild them."""

from .ir_types import I32, Aggregate, Float, Int, Pointer, Vector
from .literals import constant, listed

ANY_LANE = (Int, Float, Pointer)


def select(b):
    type_ = b.palette.any()
    by_lane = isinstance(type_, Vector) and b.chance(0.7)
    condition = b.condition(type_) if by_lane else b.condition()
    return b.select(condition, b.variable(type_), b.operand(type_))


def lane(b):
    if not (type_ := b.palette.vector(ANY_LANE)):
        return None
    vector = b.variable(type_)
    index = b.below(type_.count) if b.chance(0.4) else constant(I32, b.rng.randrange(type_.count))
    if b.chance(0.5):
        return b.emit(type_.scalar, f"extractelement {vector}, {index}")
    return b.emit(type_, f"insertelement {vector}, {b.operand(type_.scalar)}, {index}")


def shuffle(b):
    if not (result := b.palette.vector(ANY_LANE)):
        return None
    source = Vector(result.scalar, b.rng.choice(b.palette.lengths))
    if b.chance(0.5) or not b.palette.fits(source):
        source = result
    left, alone = b.variable(source), b.chance(0.3)
    right = f"{source} poison" if alone else b.operand(source)
    lanes = b.rng.choices(range(source.count * (1 if alone else 2)), k=result.count)
    mask = listed(constant(I32, each) for each in lanes)
    return b.emit(result, f"shufflevector {left}, {right}, {result.of(I32)} <{mask}>")


def random_member(rng, type_):
    """The indices and type of some part of `type_`, at any depth; of all of it, if it has none."""
    path = []
    while isinstance(type_, Aggregate) and type_.fields and (not path or rng.random() < 0.7):
        path.append(rng.randrange(len(type_.fields)))
        type_ = type_.fields[path[-1]]
    return path, type_


def member(b):
    whole = b.variable(b.rng.choice(b.palette.aggregates))
    path, type_ = random_member(b.rng, whole.type)
    return (
        b.extract(whole, path, type_) if b.chance(0.5) else b.insert(whole, path, b.operand(type_))
    )
