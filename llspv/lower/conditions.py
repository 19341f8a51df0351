"""When each lowering stage has work. These are apart so that an idle stage is never imported."""

from __future__ import annotations

from typing import Final

from ..ir import spaces, types
from ..ir.body_reader import OPAQUE
from ..ir.census import Census
from ..ir.module import CALLED_LISTS
from ..ir.types import IntType, Type, VectorType
from ..ir.values import GlobalVariable, Instruction, nested_constants
from ..options import Settings
from . import legality
from .late_addresses import is_initialized_local, late_addresses

TRAPS: Final = ("llvm.trap", "llvm.ubsantrap")
UNSUPPORTED_EXTENSIONS: Final = {
    "SPV_INTEL_vector_compute": '"VC',
    "SPV_INTEL_io_pipes": "!io_pipe_id ",
    "SPV_ALTERA_io_pipes": "!io_pipe_id ",
}
"""If one is allowed, an attribute or attachment that starts so asks for what llspv cannot give."""
_NUMERIC: Final = (
    "add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "icmp", "uitofp",
    "sitofp", "fptoui", "fptosi", "ptrtoint", "inttoptr", "switch", "extractelement",
    "insertelement",
)  # fmt: skip


def always(census: Census, settings: Settings) -> bool:
    return True


def is_beyond_reach(type: Type) -> bool:
    """Whether no stage can turn the type into something that SPIR-V has."""
    if isinstance(type, VectorType):
        return type.scalable or type.lanes > legality.MAX_LANES
    return type in types.HOST_ONLY or type.bits > legality.MAX_INTEGER_BITS


def constructors(census: Census, settings: Settings) -> bool:
    lists = [v for v in census.variables if v.name in CALLED_LISTS]
    return bool(lists) and not settings.permits("FunctionPointersINTEL")


def refusals(census: Census, settings: Settings) -> bool:
    module = census.module
    if module.assembly or module.layout.big_endian or census.having("call.asm", *OPAQUE):
        return True
    if not UNSUPPORTED_EXTENSIONS.keys().isdisjoint(settings.extensions):
        return True
    if any(variable.linkage == "appending" for variable in module.variables):
        return True
    return has_unusual_values(census, settings) and any(map(is_beyond_reach, census.value_types))


def entry_points(census: Census, settings: Settings) -> bool:
    if any(call.callee and call.callee.is_kernel for call in census.having("call")):
        return True
    arguments = [a for f in census.functions if f.is_kernel for a in f.arguments]
    if any(map(legality.wraps_by_value, arguments)):
        return True
    return not all(legality.is_plain_parameter(t, settings) for t in {a.type for a in arguments})


def reserved_names(census: Census, settings: Settings) -> bool:
    helpers = [f for f in census.functions if f.blocks and not f.is_kernel]
    if not helpers:
        return False
    from .reserved_names import is_reserved

    return any(map(is_reserved, helpers))


def workgroup_variables(census: Census, settings: Settings) -> bool:
    has_locals = any(types.space_of(v.type) == spaces.LOCAL for v in census.variables)
    return has_locals and any(f.blocks and not f.is_kernel for f in census.functions)


def aliases(census: Census, settings: Settings) -> bool:
    return bool(census.module.aliases)


def local_initializers(census: Census, settings: Settings) -> bool:
    return any(map(is_initialized_local, census.variables))


def initializers(census: Census, settings: Settings) -> bool:
    return bool(late_addresses(census.module))


def expressions(census: Census, settings: Settings) -> bool:
    return census.has_expressions


def allocas(census: Census, settings: Settings) -> bool:
    slots = census.having("alloca")
    if not slots:
        return False
    first_blocks = [block for function in census.functions for block in function.blocks[:1]]
    at_entry = sum(i.op == "alloca" for block in first_blocks for i in block.instructions)
    return at_entry < len(slots) or any(s.operands or s.type is not types.PTR for s in slots)


def freeze(census: Census, settings: Settings) -> bool:
    return "freeze" in census.by_op


def intrinsics(census: Census, settings: Settings) -> bool:
    return census.declares("llvm.")


def traps(census: Census, settings: Settings) -> bool:
    return census.declares(*TRAPS)


def atomics(census: Census, settings: Settings) -> bool:
    if "__spirv_AtomicF" in census.declared_names:
        return True
    return any(i.atomic for i in census.having("atomicrmw", "cmpxchg", "fence", "load", "store"))


def has_long_initializer(variable: GlobalVariable) -> bool:
    initializer = variable.initializer
    return bool(initializer and any(map(legality.is_too_long, nested_constants(initializer))))


def memory(census: Census, settings: Settings) -> bool:
    natural = legality.NaturalTypes(census.module.layout, settings)
    widths = {v.type.bits for i in census.having("getelementptr") for v in i.operands[1:]}
    return (
        not all(map(natural.__contains__, census.memory_types))
        or not widths.issubset(legality.MACHINE_WIDTHS)
        or any(map(legality.is_too_long, census.constants))
        or any(map(has_long_initializer, census.variables))
    )


def has_unusual_values(census: Census, settings: Settings) -> bool:
    return not census.value_types.issubset(legality.usual_types(settings.target.vector_lengths))


def aggregates(census: Census, settings: Settings) -> bool:
    return any(types.is_aggregate(merge.type) for merge in census.having("phi", "select"))


def bitcasts(census: Census, settings: Settings) -> bool:
    return any(legality.is_odd_bitcast(cast, settings) for cast in census.having("bitcast"))


def vectors(census: Census, settings: Settings) -> bool:
    return any(legality.is_odd_vector(type, settings) for type in census.value_types)


def bfloat(census: Census, settings: Settings) -> bool:
    return types.BFLOAT in census.value_types and legality.is_odd_float(types.BFLOAT, settings)


def native_bfloat(census: Census, settings: Settings) -> bool:
    return types.BFLOAT in census.value_types


def odd_integers(census: Census, settings: Settings) -> bool:
    return any(legality.is_odd_integer(type) and type.bits % 64 for type in census.value_types)


def wide_integers(census: Census, settings: Settings) -> bool:
    return any(isinstance(type, IntType) and type.bits > 64 for type in census.value_types)


def uses_bool_as_number(instruction: Instruction) -> bool:
    op = instruction.op
    if op in ("fptoui", "fptosi", "ptrtoint"):
        return instruction.type.bits == 1
    is_number = op in _NUMERIC and instruction.operands[-1].type.bits == 1
    return is_number and instruction.predicate not in ("eq", "ne")


def booleans(census: Census, settings: Settings) -> bool:
    return types.I1 in census.value_types and any(
        map(uses_bool_as_number, census.having(*_NUMERIC))
    )
