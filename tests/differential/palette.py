"""The types of one program. There are few, so that its values feed one another."""

from .ir_types import (
    BFLOAT,
    CONSTANT,
    DOUBLE,
    FLOAT,
    GENERIC,
    GLOBAL,
    HALF,
    I1,
    I8,
    I16,
    I32,
    I64,
    LOCAL,
    PRIVATE,
    Array,
    Float,
    Int,
    Pointer,
    Struct,
    Vector,
)

LARGEST = 128  # bytes in a value

# By the feature that they belong to; those under None cannot be left out.
INTEGERS = {
    None: [I8, I16, I32, I64] * 4,
    "bool": [I1] * 3,
    "odd-int": [Int(bits) for bits in (2, 3, 4, 7, 9, 17, 24, 31, 33, 40, 48, 63)],
    "wide-int": [Int(bits) for bits in (65, 96, 128, 128, 256)],
}
FLOATS = {None: [FLOAT, DOUBLE] * 3, "half": [HALF], "bfloat": [BFLOAT]}
SPACES = {
    None: [PRIVATE, GLOBAL, GLOBAL],
    "table": [CONSTANT],
    "generic": [GENERIC] * 2,
    "workgroup": [LOCAL],
}
LENGTHS = {"vector": [2, 2, 2, 3, 3, 4, 4, 4, 8, 16], "odd-vector": [1, 1, 1, 5, 5, 6, 6, 7, 24]}
TYPE_FEATURES = [*filter(None, INTEGERS | FLOATS | SPACES | LENGTHS), "aggregate", "pointer"]


class Palette:
    def __init__(self, rng, without):
        self.rng = rng
        self.without = without
        self.integers = self._allowed(INTEGERS)
        self.floats = self._allowed(FLOATS)
        self.spaces = self._allowed(SPACES)
        self.lengths = self._allowed(LENGTHS)
        self.scalars = rng.choices(self.integers, k=3) + rng.choices(self.floats, k=2)
        if "pointer" not in without:
            self.scalars.append(Pointer(rng.choice(self.spaces)))
        self.length = rng.choice(self.lengths) if self.lengths else None
        # Long vectors cost the most to compile, so they are the rarest.
        self.vector_share = rng.choice((0, 0.4, 1)) * min(0.6, 2 / (self.length or 1))
        self.aggregates = []
        if "aggregate" not in without:
            self.aggregates = [self._aggregate(depth=2) for _ in range(2)]

    def _allowed(self, table):
        return [
            each for feature, row in table.items() if feature not in self.without for each in row
        ]

    def scalar(self, kind=(Int, Float)):
        return self.rng.choice([each for each in self.scalars if isinstance(each, kind)])

    def fits(self, type_):
        lanes = 3 if type_.scalar.bits > 64 else 24
        return type_.size <= LARGEST and type_.count <= lanes

    def vector(self, kind=(Int, Float)):
        """A vector type, or None if the one drawn is too large or vectors are left out."""
        type_ = Vector(self.scalar(kind), self.length) if self.length else None
        return type_ if type_ and self.fits(type_) else None

    def primitive(self, kind=(Int, Float)):
        """A scalar or vector type whose lanes are of `kind`."""
        wanted = self.rng.random() < self.vector_share
        return (wanted and self.vector(kind)) or self.scalar(kind)

    def any(self):
        if self.aggregates and self.rng.random() < 0.25:
            return self.rng.choice(self.aggregates)
        return self.primitive((Int, Float, Pointer))

    def _aggregate(self, depth):
        rng = self.rng
        while True:
            [count] = rng.choices(range(4), (1, 3, 8, 6))
            fields = [
                self._aggregate(depth - 1) if depth > 1 and rng.random() < 0.2 else self.any()
                for _ in range(max(count, 1))
            ]
            # The host aligns a wide integer to 16 and spir64 to 8; packed, both agree.
            wide = any(leaf.scalar.bits > 64 for field in fields for leaf in field.leaves)
            struct = Struct(tuple(fields[:count]), packed=wide or rng.random() < 0.3)
            type_ = (
                Array(fields[0], count) if rng.random() < 0.3 and (count or not wide) else struct
            )
            if type_.size <= LARGEST and len(type_.leaves) <= 5:
                return type_
