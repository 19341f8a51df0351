"""Stack slots, addresses, loads and stores."""

from __future__ import annotations

from typing import Final

from ..ir import types
from ..ir.types import PointerType, Type
from ..ir.values import Instruction, Value
from ..libspirv import SPIRVType, SPIRVValue, SPIRVVariable, grammar, op
from ..libspirv.requirements import capability
from .context import FunctionContext, pointee_of
from .opcodes import MAX_ALIGNMENT, indexed_type

_VOLATILE: Final = grammar.number("MemoryAccess", "Volatile")
_ALIGNED: Final = grammar.number("MemoryAccess", "Aligned")
_NONTEMPORAL: Final = grammar.number("MemoryAccess", "Nontemporal")


def _alloca(context: FunctionContext, instruction: Instruction) -> SPIRVValue:
    spirv = context.spirv
    held = context.types[instruction.element]
    if instruction.operands:
        from .spec_constants import folded

        length = folded(context, instruction.operands[0])
        if length is None or length.opcode == op.Constant:
            return _variable_length_array(context, instruction)
        held = spirv.add_array_type(held, length)
    type = context.types.pointer(types.PTR, held)
    variable = SPIRVVariable(spirv, op.Variable, spirv.new_id(), type.operands[:1], type)
    context.variables.append(variable)
    context.module.hint(variable, "Alignment", min(instruction.align, MAX_ALIGNMENT))
    return variable


def _variable_length_array(context: FunctionContext, slot: Instruction) -> SPIRVValue:
    context.spirv.require(capability("VariableLengthArrayINTEL"), "an alloca of a computed size")
    type = context.types.pointer(types.PTR, context.types[slot.element])
    array = context.emit(op.VariableLengthArrayINTEL, type, context.value(slot.operands[0]))
    context.module.hint(array, "Alignment", min(slot.align, MAX_ALIGNMENT))
    return array


def _access(instruction: Instruction) -> tuple[int, int]:
    mask = _ALIGNED | _VOLATILE if instruction.flags else _ALIGNED
    if "!nontemporal " in instruction.metadata:
        mask |= _NONTEMPORAL
    return mask, min(instruction.align, MAX_ALIGNMENT)


def _stored_type(context: FunctionContext, pointer: Value, type: Type) -> SPIRVType:
    """A pointer in memory keeps the pointee that its slot gives it."""
    plain = context.types[type]
    if isinstance(type, PointerType):
        held = pointee_of(context.value(pointer))
        if held.opcode == op.TypePointer and held.operands[0] == plain.operands[0]:
            return held
    return plain


def _load(context: FunctionContext, instruction: Instruction) -> SPIRVValue:
    (pointer,) = instruction.operands
    type = _stored_type(context, pointer, instruction.type)
    return context.emit(op.Load, type, context.pointer_as(pointer, type), *_access(instruction))


def _store(context: FunctionContext, instruction: Instruction) -> SPIRVValue:
    value, pointer = instruction.operands
    type = _stored_type(context, pointer, value.type)
    target = context.pointer_as(pointer, type)
    return context.perform(op.Store, target, context.value_as(value, type), *_access(instruction))


def _getelementptr(context: FunctionContext, instruction: Instruction) -> SPIRVValue:
    pointer, *indices = instruction.operands
    if not indices:
        return context.value(pointer)
    base = context.pointer_as(pointer, context.types[instruction.element])
    type = base.type
    if len(indices) > 1:
        type = context.types.pointer(pointer.type, context.types[indexed_type(instruction)])
    opcode = op.InBoundsPtrAccessChain if "inbounds" in instruction.flags else op.PtrAccessChain
    return context.emit(opcode, type, base, *map(context.value, indices))


HANDLERS: Final = {
    "alloca": _alloca,
    "load": _load,
    "store": _store,
    "getelementptr": _getelementptr,
}
