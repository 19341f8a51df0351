"""Steps on memory.

A *region* is REGION bytes of private, local, global or constant memory, all of them always defined, so it
may be read under any type. That limits stores to types without padding or spare bits, and to
floats that are not NaN. Other types, and pointers, go through a *variable*: an alloca that is only
accessed under its own type.
"""

from .builder import IN, ITEMS, REGION, SCRATCH, WINDOW
from .composites import random_member
from .ir_types import (
    CONSTANT,
    DOUBLE,
    GENERIC,
    GLOBAL,
    I1,
    I8,
    I16,
    I32,
    I64,
    LOCAL,
    PRIVATE,
    Array,
    Pointer,
    Struct,
    Vector,
)
from .literals import Value, constant, listed, random_constant

FALSE = constant(I1, 0)  # not volatile
# Each is 8 bytes: as a getelementptr's element type, it keeps a pool pointer aligned.
WORDS = (I64, DOUBLE, Array(I8, 8), Array(I16, 4), Struct((I32, I8)), Struct((I16, I32, I16), True))


def _region_type(b):
    """Some dense type of REGION bytes."""
    drawn = [b.palette.any() for _ in range(3)]
    plain = [each for each in drawn if each.dense and 0 < each.size == each.stride <= 64]
    element, *head = plain or [I32]
    count, spare = divmod(REGION - sum(each.size for each in head), element.size)
    fields = (*head, Array(element, count), *([Array(I8, spare)] if spare else []))
    return Struct(fields, packed=True) if len(fields) > 1 else fields[0]


def _private_region(b):
    if len(b.private_regions) < 2 and (not b.private_regions or b.chance(0.3)):
        region = b.emit(Pointer(PRIVATE), f"alloca {_region_type(b)}, align 16", b.prologue)
        source = b.offset(IN, b.input(Vector(I64, REGION // 8), I64), b.prologue)
        b.do(_copy_region(b, region, source, into=b.prologue), region, b.prologue)
        b.private_regions.append(region)
    return b.rng.choice(b.private_regions)


def add_local(b, element):
    """A new array in local memory, with an element for each work-item, and its type."""
    name, type_ = f"@local{next(b.module.numbers)}", Array(element, ITEMS)
    b.module.globals.append(f"{name} = internal addrspace(3) global {type_} undef, align 16")
    return Value(Pointer(LOCAL), name), type_


def element_of(b, array, index, into=None):
    variable, type_ = array
    return b.emit(variable.type, f"getelementptr {type_}, {variable}, i64 0, {index}", into)


def local_region(b):
    """The work-item's own, which the kernel fills before it does anything else."""
    module, kernel = b.module, b.module.kernel
    if not module.local_regions:
        module.local_regions = add_local(b, _region_type(b))
        source = kernel.offset(IN, b.input(Vector(I64, REGION // 8), I64), kernel.prologue)
        fill = _copy_region(kernel, local_region(kernel), source, into=kernel.prologue)
        kernel.do(fill, module.local_regions[0], kernel.prologue)
    if not b.local_region:
        b.local_region = element_of(b, module.local_regions, b.work_item(b.prologue), b.prologue)
    return b.local_region


def _add_constant(b, initializer):
    name = f"@table{next(b.module.numbers)}"
    b.module.globals.append(f"{name} = internal addrspace(2) constant {initializer}, align 16")
    return Value(Pointer(CONSTANT), name)


def _table(b):
    tables = b.module.tables
    if len(tables) < 2 and (not tables or b.chance(0.3)):
        tables.append(_add_constant(b, random_constant(b.rng, _region_type(b), nan=False)))
    return b.rng.choice(tables)


def _table_entry(b):
    offset = b.rng.randrange(0, WINDOW + 1, 8)
    return Value(Pointer(CONSTANT), f"getelementptr (i8, {_table(b)}, i64 {offset})")


def new_pointer(b, type_):
    """A pointer, or a vector of them, that keeps the pool's rules."""
    space = type_.scalar.space
    if space == GENERIC:
        named = [space for space in (PRIVATE, GLOBAL, LOCAL) if space in b.palette.spaces]
        source = type_.of(Pointer(b.rng.choice(named)))
        return b.cast("addrspacecast", b.variable(source), type_)
    if type_ == Pointer(CONSTANT) and b.chance(0.4):
        if b.chance(0.5):
            return _table_entry(b)
        entries = _add_constant(b, f"{Array(type_, 2)} [{_table_entry(b)}, {_table_entry(b)}]")
        entry = b.emit(type_, f"getelementptr {type_}, {entries}, {b.below(2)}")
        return b.emit(type_, f"load {type_}, {entry}, align 8")
    regions = {PRIVATE: _private_region, LOCAL: local_region, CONSTANT: _table}
    base = SCRATCH if space == GLOBAL else regions[space](b)
    if isinstance(type_, Vector) or b.chance(0.5):
        index = b.below(WINDOW // 8, type_)
    else:
        index = constant(I32, b.rng.randrange(WINDOW // 8))
    return b.emit(type_, f"getelementptr inbounds {b.rng.choice(WORDS)}, {base}, {index}")


def _pointer_type(b, writable=False):
    return Pointer(b.rng.choice([s for s in b.palette.spaces if not writable or s != CONSTANT]))


def _address(b, size, writable=False):
    """A pointer to `size` bytes of some region, and its alignment."""
    pointer = b.variable(_pointer_type(b, writable))
    element = b.rng.choice((I8, I8, I16, I32, I64, I64))
    # Mostly near the start, so that accesses overlap.
    limit = min((WINDOW - size) // element.size, b.rng.choice((3, 3, 15))) + 1
    index = b.below(limit) if b.chance(0.3) else constant(I64, b.rng.randrange(limit))
    if index.name == "0":
        return pointer, 8
    return b.emit(pointer.type, f"getelementptr {element}, {pointer}, {index}"), element.size


def _volatile(b):
    return "volatile " if b.chance(0.05) else ""


def load(b):
    if not (type_ := b.palette.any()).loadable:
        return None
    address, align = _address(b, type_.size)
    return b.emit(type_, f"load {_volatile(b)}{type_}, {address}, align {align}")


def store(b):
    if (type_ := b.palette.any()).dense:
        value = b.settled(b.operand(type_))
        address, align = _address(b, type_.size, writable=True)
        b.do(f"store {_volatile(b)}{value}, {address}, align {align}")


def observe_regions(b):
    """Scratch is compared whole, but a write to another region shows only if it is copied out."""
    local = [b.local_region] if b.local_region and b is b.module.kernel else []
    for region in b.private_regions + local:
        target = b.slot(Vector(I64, REGION // 8), region.name)
        b.do(_copy_region(b, target, region))


def variable(b):
    type_ = b.palette.any()
    place = b.prologue if b.chance(0.9) else b.lines
    slot = b.emit(Pointer(PRIVATE), f"alloca {type_}, align {max(type_.align, 16)}", place)
    b.do(f"store {b.operand(type_)}, {slot}, align {type_.align}", slot)
    path, part = random_member(b.rng, type_)
    indices = [constant(I32, index) for index in (0, *path)]
    if path and isinstance(type_, Array):
        indices[1] = b.below(type_.count)
    field = b.emit(slot.type, f"getelementptr inbounds {type_}, {slot}, {listed(indices)}")
    if path and b.chance(0.5):
        return b.emit(part, f"load {part}, {field}, align 1")
    if path:
        b.do(f"store {b.operand(part)}, {field}, align 1")
    return b.emit(type_, f"load {_volatile(b)}{type_}, {slot}, align {type_.align}")


def pointer_arithmetic(b):
    """Only scratch pointers are known to share an object, which makes their distance defined."""
    type_ = b.palette.primitive(Pointer)
    left, right = b.variable(type_), b.variable(type_)
    if type_.scalar.space != GLOBAL:
        return b.compare(b.rng.choice(("eq", "ne")), left, right)
    if b.chance(0.3):
        return b.compare(b.rng.choice(("eq", "ne", "ult", "uge")), left, right)
    words = type_.of(I64)
    if b.chance(0.3):
        return b.cast("inttoptr", b.binary("and", b.cast("ptrtoint", left, words), -16), type_)
    if b.chance(0.4):  # never loaded from: LLVM's GVN takes it for the pointer before masking
        left = b.intrinsic("ptrmask", left, constant(words, -32), overloads=[type_, words])
    return b.binary("sub", b.cast("ptrtoint", left, words), b.cast("ptrtoint", right, words))


def _copy_text(b, name, target, source, length):
    args = [target, source, length, FALSE]
    return b.call_text(name, "void", args, [target.type, source.type, length.type])


def _copy_region(b, *pointers, into=None):
    """Unrolled, these copies would be most of a driver's work, so the length can be hidden."""
    length = constant(I64, REGION)
    if "fixed-copy" in b.module.without and b.chance(0.95):
        length = b.uniform_word(REGION.to_bytes(8, "little"), into)
    aligned = [Value(pointer.type, f"align 8 {pointer.name}") for pointer in pointers]
    return _copy_text(b, "memcpy", *aligned, length)


def block_operation(b):
    most = b.rng.choice((4, 16, 48))
    length = b.below(most + 1) if b.chance(0.4) else constant(I64, b.rng.randint(0, most))
    if b.chance(0.3):
        length = b.cast("trunc", length, I32)
    target, _ = _address(b, most, writable=True)
    name = b.rng.choice(("memset", "memmove", "memcpy"))
    if name == "memset":
        args = [target, b.operand(I8), length, FALSE]
        b.do(b.call_text(name, "void", args, [target.type, length.type]))
    elif name == "memmove":
        b.do(_copy_text(b, name, target, _address(b, most)[0], length))
    else:  # from memory that nothing writes, so the two cannot overlap
        tables = CONSTANT in b.palette.spaces and b.chance(0.5)
        source = _table_entry(b) if tables else b.offset(IN, b.input(Vector(I64, 6), I64))
        b.do(_copy_text(b, name, target, source, length))


def masked(b):
    type_ = b.palette.vector()
    if not type_ or type_.scalar.size not in (1, 2, 4, 8) or not type_.scalar.loadable:
        return None
    name = b.rng.choice(("load", "store", "gather", "scatter"))
    writes = name in ("store", "scatter")
    if name in ("load", "store"):
        address, align = _address(b, type_.size, writes)
    elif "pointer" in b.module.without:
        return None
    else:
        address, align = b.variable(type_.of(_pointer_type(b, writes))), type_.scalar.size
    where = [address, constant(I32, align), b.condition(type_)]
    name, overloads = f"masked.{name}", [type_, address.type]
    if not writes:
        return b.intrinsic(name, *where, b.operand(type_), result=type_, overloads=overloads)
    b.do(b.call_text(name, "void", [b.settled(b.operand(type_)), *where], overloads))
    return None
