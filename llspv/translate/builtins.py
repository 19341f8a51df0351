"""Calls of `__spirv_*`: any instruction, OpenCL.std instruction or built-in variable, by name.

The grammar tells which arguments are ids and which are literals, so an opcode needs no code here.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Final, NamedTuple

from ..errors import UnsupportedError
from ..ir import types
from ..ir.mangling import Signature, demangle
from ..ir.types import PointerType, Type
from ..ir.values import ConstantInt, Instruction
from ..libspirv import SPIRVInstruction, SPIRVValue, entry_class, grammar, op
from ..libspirv.entry import Operand
from .context import FunctionContext, pointee_of
from .pointees import is_storable

_ROUNDING: Final = {"rte": "RTE", "rtz": "RTZ", "rtp": "RTP", "rtn": "RTN"}


class Builtin(NamedTuple):
    translate: Callable[[FunctionContext, Instruction, Builtin], SPIRVValue]
    term: grammar.Term
    signature: Signature
    suffixes: tuple[str, ...] = ()
    pointee: Callable[[Instruction], Type] | None = None
    """What the instruction demands that its pointer operands point to."""


def _result(call: Instruction) -> Type:
    return call.type


def _first_scalar(call: Instruction) -> Type:
    return call.operands[0].type.scalar


# By the start of the instruction's name; the first match counts.
_POINTEES: Final[dict[str, Callable[[Instruction], Type]]] = {
    "OpAtomicStore": lambda call: call.operands[-1].type,
    "OpAtomicFlag": lambda call: types.I32,
    "OpAtomic": _result,
    **dict.fromkeys(["fract", "modf", "sincos"], _result),
    **dict.fromkeys(["frexp", "lgamma_r", "remquo"], lambda call: call.type.like(types.I32)),
    "vloadn": lambda call: call.type.scalar,
    "vstoren": _first_scalar,
    **dict.fromkeys(["vload", "vstore"], lambda call: types.HALF),
    **dict.fromkeys(["printf", "OpCopyMemorySized"], lambda call: types.I8),
}


@lru_cache(maxsize=4096)
def find_builtin(symbol: str) -> Builtin | None:
    """What a function's name stands for, or None for an ordinary function."""
    signature = demangle(symbol)
    if not signature.name.startswith("__spirv_"):
        return None
    name = signature.name.removeprefix("__spirv_")
    suffixes: list[str] = []
    if name.startswith("ocl_"):
        table, translate = grammar.extended_instructions("OpenCL.std"), _extended_instruction
        name = name.removeprefix("ocl_").partition("_R")[0]
    elif name.startswith("BuiltIn"):
        table, translate = grammar.enumerants("BuiltIn"), _built_in_variable
        name = name.removeprefix("BuiltIn")
    else:
        table, translate = grammar.INSTRUCTIONS, _instruction
        name, *suffixes = f"Op{name}".split("_")
    if table is None or name not in table:
        return None
    pointee = next((rule for start, rule in _POINTEES.items() if name.startswith(start)), None)
    return Builtin(translate, table[name], signature, tuple(suffixes), pointee)


def translate_builtin(context: FunctionContext, call: Instruction, builtin: Builtin) -> SPIRVValue:
    result = builtin.translate(context, call, builtin)
    for suffix in builtin.suffixes:
        if suffix == "sat":
            result.decorate("SaturatedConversion")
        elif suffix in _ROUNDING:
            result.decorate("FPRoundingMode", grammar.number("FPRoundingMode", _ROUNDING[suffix]))
    return result


def _extended_instruction(
    context: FunctionContext, call: Instruction, builtin: Builtin
) -> SPIRVValue:
    instructions = context.spirv.add_ext_inst_import("OpenCL.std")
    operands = _operands(context, call, builtin)
    type = context.types[call.type]
    return context.emit(op.ExtInst, type, instructions, builtin.term.number, *operands)


def _instruction(context: FunctionContext, call: Instruction, builtin: Builtin) -> SPIRVValue:
    term = builtin.term
    if term.has_result == (call.type is types.VOID):
        raise UnsupportedError(f"{term.name} has {'a' if term.has_result else 'no'} result")
    type = context.types[call.type] if term.has_type else None
    operands = _operands(context, call, builtin)
    cls = entry_class(term.number)
    if cls is SPIRVInstruction:
        return context.spirv.add_instruction(context.block, term.number, type, *operands)
    if not term.name.startswith("OpConstant"):
        raise UnsupportedError(f"{term.name} cannot be written as a call")
    return context.spirv.intern(SPIRVValue, term.number, operands, type)


def _built_in_variable(context: FunctionContext, call: Instruction, builtin: Builtin) -> SPIRVValue:
    """With an argument, a component of a vector of three; without, the whole variable."""
    name, spirv = builtin.term.name, context.spirv
    type = context.types[types.vector(call.type, 3) if call.operands else call.type]
    variable = context.module.built_ins.get(name)
    if variable is None:
        variable = spirv.add_variable(spirv.add_pointer_type("Input", type))
        context.module.built_ins[name] = variable
        variable.name = f"__spirv_BuiltIn{name}"
        variable.decorate("BuiltIn", builtin.term.number)
        variable.decorate("Constant")
        variable.set_linkage(variable.name, "Import")  # drivers look for it
    if pointee_of(variable) is not type:
        raise UnsupportedError(f"the built-in {name} is read as two different types")
    context.built_ins[variable] = None
    value = context.emit(op.Load, type, variable)
    if not call.operands:
        return value
    index, lane = call.operands[0], context.types[call.type]
    if isinstance(index, ConstantInt) and index.value < 3:
        return context.emit(op.CompositeExtract, lane, value, index.value)
    return context.emit(op.VectorExtractDynamic, lane, value, context.value(index))


def _operands(context: FunctionContext, call: Instruction, builtin: Builtin) -> Sequence[Operand]:
    name = builtin.term.name
    walk = grammar.OperandWalk(builtin.term.operands)
    operands: list[Operand] = []
    for index, argument in enumerate(call.operands):
        kind = walk.next_kind()
        if kind is None:
            raise UnsupportedError(f"{name} takes {index} operands, not {len(call.operands)}")
        if not kind.startswith("Id"):
            if not isinstance(argument, ConstantInt):
                raise UnsupportedError(f"operand {index + 1} of {name} must be a constant integer")
            walk.select(kind, argument.value)
            operands.append(argument.value & 0xFFFFFFFF)
        elif isinstance(argument.type, PointerType) and (pointee := _pointee(call, builtin, index)):
            operands.append(context.pointer_as(argument, context.types[pointee]))
        else:
            operands.append(context.value(argument))
    if not walk.may_end:
        raise UnsupportedError(f"{name} takes more than {len(call.operands)} operands")
    return operands


def _pointee(call: Instruction, builtin: Builtin, index: int) -> Type | None:
    if stated := call.argument_attributes(index).pointee:
        return stated
    if builtin.pointee:
        return builtin.pointee(call)
    mangled = builtin.signature.parameter(index).pointee
    return mangled.type if mangled and mangled.type and is_storable(mangled.type) else None
