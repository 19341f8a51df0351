"""LLVM's types, laid out as on spir64. `str` gives the IR syntax, `suffix` the intrinsic's."""

from dataclasses import dataclass

PRIVATE, GLOBAL, CONSTANT, LOCAL, GENERIC = range(5)


def round_up(number, multiple):
    return -(-number // multiple) * multiple


def power_of_two(number):
    """The least one that is not below `number`."""
    return 1 << (number - 1).bit_length()


class Type:
    @property
    def stride(self):
        """The room that it takes in an array or a struct."""
        return round_up(self.size, self.align)


class Primitive(Type):
    """A scalar or a vector."""

    @property
    def size(self):
        return round_up(self.bits, 8) // 8

    @property
    def leaves(self):
        return [self]

    @property
    def loadable(self):
        """Whether any bytes at all may be read as this type."""
        return self.bits % 8 == 0 and not isinstance(self.scalar, Pointer)

    @property
    def dense(self):
        """Whether a store of it leaves no undefined bit behind."""
        return self.loadable


class Scalar(Primitive):
    count = 1

    @property
    def scalar(self):
        return self

    @property
    def align(self):
        return min(power_of_two(self.size), 8)

    def of(self, scalar):
        """The type of the same shape, with other lanes."""
        return scalar


@dataclass(frozen=True)
class Int(Scalar):
    bits: int

    def __str__(self):
        return f"i{self.bits}"

    suffix = property(__str__)


@dataclass(frozen=True)
class Float(Scalar):
    name: str
    suffix: str
    bits: int
    fraction_bits: int

    @property
    def bias(self):
        return (1 << self.bits - self.fraction_bits - 2) - 1

    @property
    def least_normal(self):
        return 1 << self.fraction_bits

    @property
    def infinity(self):
        return 2 * self.bias + 1 << self.fraction_bits

    @property
    def quiet_nan(self):
        return self.infinity | 1 << self.fraction_bits - 1

    def __str__(self):
        return self.name


@dataclass(frozen=True)
class Pointer(Scalar):
    space: int
    bits = 64

    @property
    def suffix(self):
        return f"p{self.space}"

    def __str__(self):
        return f"ptr addrspace({self.space})" if self.space else "ptr"


@dataclass(frozen=True)
class Vector(Primitive):
    scalar: Scalar
    count: int

    @property
    def bits(self):
        return self.count * self.scalar.bits

    @property
    def align(self):
        return power_of_two(self.size)

    @property
    def suffix(self):
        return f"v{self.count}{self.scalar.suffix}"

    def of(self, scalar):
        return Vector(scalar, self.count)

    def __str__(self):
        return f"<{self.count} x {self.scalar}>"


class Aggregate(Type):
    @property
    def leaves(self):
        return [leaf for field in self.fields for leaf in field.leaves]

    @property
    def loadable(self):
        return all(leaf.loadable for leaf in self.leaves)

    @property
    def dense(self):
        return self.loadable and sum(leaf.size for leaf in self.leaves) == self.size


@dataclass(frozen=True)
class Array(Aggregate):
    element: Type
    count: int

    @property
    def fields(self):
        return (self.element,) * self.count

    @property
    def size(self):
        return self.count * self.element.stride

    @property
    def align(self):
        return self.element.align

    def enclose(self, text):
        return f"[{text}]"

    def __str__(self):
        return f"[{self.count} x {self.element}]"


@dataclass(frozen=True)
class Struct(Aggregate):
    fields: tuple
    packed: bool = False

    @property
    def size(self):
        end = 0
        for field in self.fields:
            end = round_up(end, 1 if self.packed else field.align) + field.stride
        return round_up(end, self.align)

    @property
    def align(self):
        return 1 if self.packed else max((field.align for field in self.fields), default=1)

    def enclose(self, text):
        return f"<{{ {text} }}>" if self.packed else f"{{ {text} }}"

    def __str__(self):
        return self.enclose(", ".join(map(str, self.fields)))


def has_pointers(type_):
    return any(isinstance(leaf.scalar, Pointer) for leaf in type_.leaves)


def paths(type_):
    """Each (indices, type) of a leaf in `type_`."""
    if not isinstance(type_, Aggregate):
        return [((), type_)]
    fields = enumerate(type_.fields)
    return [((index, *rest), leaf) for index, field in fields for rest, leaf in paths(field)]


I1, I8, I16, I32, I64 = map(Int, (1, 8, 16, 32, 64))
HALF = Float("half", "f16", 16, 10)
BFLOAT = Float("bfloat", "bf16", 16, 7)
FLOAT = Float("float", "f32", 32, 23)
DOUBLE = Float("double", "f64", 64, 52)
