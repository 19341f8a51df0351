"""The module and the function under construction.

A step takes a Builder, emits a few instructions and returns its results, which join the pool that
later steps draw operands from. Programs are well defined because the pool keeps these rules:

- No value in it is poison or undef, in any lane or field.
- A number in it may be any value of its type, so a step guards against what it cannot take.
- A NaN in it has an unknown sign and payload. Only `bits` and `settled` may expose a float's bits.
- A pointer in it is aligned to 8, and has WINDOW initialised bytes after it. Global pointers all
  point into the work-item's own scratch region, and local ones into its own local region.
- Without the feature "denormal", no float in it is denormal, so a device may flush them.

Every function gets the work-item's slices of three buffers: `%in`, which feeds it values that no
compiler can fold, `%scratch`, and `%out`, where each observed value has a slot of its own.
"""

from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from .ir_types import (
    GLOBAL,
    I1,
    I8,
    I32,
    I64,
    Aggregate,
    Float,
    Int,
    Pointer,
    Vector,
    has_pointers,
    paths,
    power_of_two,
    round_up,
)
from .literals import Value, constant, listed, random_bits, random_constant
from .palette import LARGEST, Palette

ITEMS = 16  # work-items, each with inputs of its own; on lavapipe they make two sub-groups
WINDOW = LARGEST
REGION = 2 * WINDOW
IN, SCRATCH, OUT = (Value(Pointer(GLOBAL), name) for name in ("%in", "%scratch", "%out"))


class Slot(NamedTuple):
    offset: int
    type: object  # as stored
    name: str  # of the value observed


@dataclass
class Edits:
    """Changes to a program's text that keep it well defined, for the reducer."""

    optional: set = field(default_factory=set)  # lines that may go
    stand_ins: dict = field(default_factory=dict)  # a value -> a constant that may replace it
    owners: dict = field(default_factory=dict)  # a line -> the value without which it may go


class Module:
    def __init__(self, rng, without, steps):
        self.rng = rng
        self.without = without
        self.steps = steps  # a step -> its weight
        self.palette = Palette(rng, without)
        self.numbers = count()
        self.globals = []
        self.declarations = {}
        self.functions = []
        self.helpers = []
        self.tables = []
        self.local_regions = None  # the variable that holds one for each work-item
        self.denormals = "denormal" not in without
        self.inputs = [bytearray() for _ in range(ITEMS)]
        self.slots = []
        self.out_size = 0
        self.edits = Edits()
        self.kernel = Builder(self)

    def random_steps(self, number):
        return self.rng.choices(list(self.steps), self.steps.values(), k=number)


def whole_bytes(type_):
    """The nearest integer type, of the same shape, that memory holds plainly."""
    bits = type_.scalar.bits
    return type_.of(Int(round_up(bits, 64) if bits > 64 else power_of_two(max(bits, 8))))


class Builder:
    def __init__(self, module):
        self.module = module
        self.rng = module.rng
        self.palette = module.palette
        self.prologue = []  # the start of the entry block, which dominates everything
        self.lines = []  # the current block
        self.label = "%b0"  # its name
        self.uniform = False  # whether all work-items get here together
        self.pool = []
        self.unused = []
        self.private_regions = []
        self.local_region = None

    def chance(self, probability):
        return self.rng.random() < probability

    # Instructions

    def name(self):
        return f"%v{next(self.module.numbers)}"

    def emit(self, type_, text, into=None):
        value = Value(type_, self.name())
        (self.lines if into is None else into).append(f"  {value.name} = {text}")
        return value

    def do(self, text, owner=None, into=None):
        """Emits an instruction without a result, which matters only to `owner` or is optional."""
        line = f"  {text}"
        (self.lines if into is None else into).append(line)
        if owner:
            self.module.edits.owners[line] = owner.name
        else:
            self.module.edits.optional.add(line)

    def binary(self, opcode, left, right):
        """`right` is a value, or the bits of a constant; so too in `compare` and `select`."""
        return self.emit(left.type, f"{opcode} {left}, {_like(left, right).name}")

    def compare(self, predicate, left, right):
        opcode = "fcmp" if isinstance(left.type.scalar, Float) else "icmp"
        text = f"{opcode} {predicate} {left}, {_like(left, right).name}"
        return self.emit(left.type.of(I1), text)

    def select(self, condition, chosen, otherwise):
        return self.emit(chosen.type, f"select {condition}, {chosen}, {_like(chosen, otherwise)}")

    def cast(self, opcode, value, type_):
        return value if value.type == type_ else self.emit(type_, f"{opcode} {value} to {type_}")

    def resize(self, value, type_):
        widening = value.type.bits < type_.bits
        return self.cast(self.rng.choice(("zext", "sext")) if widening else "trunc", value, type_)

    def extract(self, value, path, type_):
        return self.emit(type_, f"extractvalue {value}, {listed(path)}") if path else value

    def insert(self, whole, path, part):
        if not path:
            return part
        return self.emit(whole.type, f"insertvalue {whole}, {part}, {listed(path)}")

    def offset(self, pointer, nbytes, into=None):
        return self.emit(pointer.type, f"getelementptr i8, {pointer}, i64 {nbytes}", into)

    def call_text(self, name, result, args, overloads):
        callee = ".".join(["@llvm", name, *(each.suffix for each in overloads)])
        parameters = listed(arg.type for arg in args)
        self.module.declarations[callee] = f"declare {result} {callee}({parameters})"
        return f"call {result} {callee}({listed(args)})"

    def intrinsic(self, name, *args, result=None, overloads=None):
        """By default it returns its first argument's type, and is overloaded on that alone."""
        result = result or args[0].type
        return self.emit(result, self.call_text(name, result, args, overloads or [args[0].type]))

    def builtin(self, result, name, *args):
        """The text of a call to one of OpenCL C's functions."""
        head, mark = f"spir_func {result} @{name}", "" if "get_" in name else " convergent"
        self.module.declarations[name] = f"declare {head}({listed(a.type for a in args)}){mark}"
        return f"call {head}({listed(args)})"

    def work_item(self, into=None):
        return self.emit(I64, self.builtin(I64, "_Z13get_global_idj", constant(I32, 0)), into)

    # NaNs and denormals

    def bits(self, value):
        """A float as an integer, with every NaN made the same."""
        number = self.compare("ord", value, value)
        raw = self.cast("bitcast", value, value.type.of(Int(value.type.scalar.bits)))
        return self.select(number, raw, value.type.scalar.quiet_nan)

    def settled(self, value):
        """`value` with zero for each NaN, so that all its bits are known."""
        for path, leaf in paths(value.type):
            if isinstance(leaf.scalar, Float):
                part = self.extract(value, path, leaf)
                part = self.select(self.compare("ord", part, part), part, 0)
                value = self.insert(value, path, part)
        return value

    def flushed(self, value):
        """`value` with zero for each float that a device may have flushed, if they are left out.

        The least normal number goes too, as a result that rounds up to it counts as denormal.
        """
        for path, leaf in [] if self.module.denormals else paths(value.type):
            if isinstance(leaf.scalar, Float):
                part, sign = self.extract(value, path, leaf), 1 << leaf.scalar.bits - 1
                raw = self.cast("bitcast", part, leaf.of(Int(leaf.scalar.bits)))
                normal = self.compare(
                    "ugt", self.binary("and", raw, sign - 1), leaf.scalar.least_normal
                )
                kept = self.binary("or", self.cast("sext", normal, raw.type), sign)
                part = self.cast("bitcast", self.binary("and", raw, kept), leaf)
                value = self.insert(value, path, part)
        return value

    # Operands

    def literal(self, type_):
        return random_constant(self.rng, type_, denormal=self.module.denormals)

    def operand(self, type_):
        """A value of `type_`, which may be a constant."""
        if not has_pointers(type_) and self.chance(0.2):
            return self.literal(type_)
        return self.variable(type_)

    def variable(self, type_):
        """A value of `type_` that is not a constant. Results not used so far come first."""
        for candidates, probability in (self.unused, 0.8), (self.pool, 0.7):
            candidates = [value for value in candidates if value.type == type_]
            if candidates and self.chance(probability):
                value = self.rng.choice(candidates)
                if value in self.unused:
                    self.unused.remove(value)
                return value
        value = self._fresh(type_)
        self.pool.append(value)
        return value

    def condition(self, shape=I1):
        """An i1, or a vector of them as long as `shape`, that is true about half the time."""
        type_ = shape.of(self.palette.scalar(Int))
        if not self.palette.fits(type_):
            type_ = shape.of(I8)
        predicate = self.rng.choice(("slt", "sge", "ult", "ugt"))
        return self.compare(predicate, self.variable(type_), self.operand(type_))

    def below(self, limit, shape=I64):
        """An i64, or a vector of them, from 0 to less than `limit`."""
        source = shape.of(self.palette.scalar(Int))
        value = self.variable(source if self.palette.fits(source) else shape.of(I8))
        mask = power_of_two(limit + 1) // 2 - 1
        return self.binary("and", self.resize(value, shape.of(I64)), mask)

    def _fresh(self, type_):
        if isinstance(type_, Aggregate):
            value = Value(type_, "poison" if type_.leaves else "zeroinitializer")
            for path, leaf in paths(type_):
                value = self.insert(value, path, self.operand(leaf))
            return value
        if isinstance(type_.scalar, Pointer):
            from .memory import new_pointer  # which is built on this module

            return new_pointer(self, type_)
        stored = whole_bytes(type_) if isinstance(type_.scalar, Int) else type_
        address = self.offset(IN, self.input(stored, type_.scalar))
        return self.cast("trunc", self.emit(stored, f"load {stored}, {address}, align 8"), type_)

    def uniform_word(self, word, into=None):
        """An i64 with these bytes in all work-items, which no compiler can fold."""
        offset = len(self.module.inputs[0])
        for data in self.module.inputs:
            data += word
        return self.emit(I64, f"load i64, {self.offset(IN, offset, into)}, align 8", into)

    def input(self, stored, scalar):
        """Adds a `stored` with lanes that suit `scalar` to the input, and returns its offset."""
        offset = len(self.module.inputs[0])
        for data in self.module.inputs:
            for _ in range(stored.count):
                bits = random_bits(self.rng, scalar, self.module.denormals)
                data += bits.to_bytes(stored.scalar.size, "little")
            data += bytes(-len(data) % 8)
        return offset

    # Results

    def take(self, step):
        results = step(self) or []
        for value in [results] if isinstance(results, Value) else results:
            self.add(value if value in self.pool else self.flushed(value))

    def add(self, value):
        if value in self.pool or not value.name.startswith("%"):
            return
        self.pool.append(value)
        if not has_pointers(value.type):
            self.module.edits.stand_ins[value.name] = self.literal(value.type).name
        # Observing every value would keep the optimiser from combining any.
        if self.chance(0.15):
            self.observe(value)
        else:
            self.unused.append(value)

    def observe_unused(self):
        while self.unused:
            self.observe(self.unused.pop(0))

    def observe(self, value):
        for path, leaf in paths(value.type):
            part = self.extract(value, path, leaf)
            if isinstance(leaf.scalar, Pointer):
                if isinstance(leaf, Vector):
                    lane = self.rng.randrange(leaf.count)
                    part = self.emit(leaf.scalar, f"extractelement {part}, i32 {lane}")
                part = self.emit(I64, f"load i64, {part}, align 8")
            elif isinstance(leaf.scalar, Float):
                part = self.bits(part)
            else:
                part = self.resize(part, whole_bytes(leaf))
            self.do(f"store {part}, {self.slot(part.type, value.name)}, align 8")

    def slot(self, type_, name):
        """The address of a new slot in the output."""
        slot = Slot(self.module.out_size, type_, name)
        self.module.slots.append(slot)
        self.module.out_size += round_up(type_.size, 8)
        return self.offset(OUT, slot.offset)


def _like(value, other):
    return constant(value.type, other) if isinstance(other, int) else other
