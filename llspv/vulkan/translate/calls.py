"""Calls: of functions, of the builtins that Vulkan has, and for a kernel's push constants."""

from __future__ import annotations

from typing import Final

from ...errors import UnsupportedError
from ...ir.types import I32
from ...ir.uses import builtin_name
from ...ir.values import ConstantInt, Instruction, integer_of
from ...libspirv import SPIRVValue, grammar, op
from ...translate import calls
from ...translate.bodies import Handler
from ...translate.builtins import find_builtin
from ...translate.context import FunctionContext
from ..abi import WORKGROUP_SIZE_IDS
from . import memory, synchronization
from .arithmetic import keep_exact
from .built_in_variables import host_constant, read_built_in

_GLSL: Final = "GLSL.std.450"
_CONTRACTING: Final = (op.FAdd, op.FSub, op.FMul, op.FDiv, op.Dot, op.VectorTimesScalar)
_WITHOUT_ROWS: Final = ("OpSpecConstant", "OpCompositeConstruct", "OpBitcast", "OpConstantNull")


def _call(context: FunctionContext, call: Instruction) -> SPIRVValue:
    name = builtin_name(call.callee)
    if not name:
        return calls.HANDLERS["call"](context, call)
    if name.startswith("glsl_"):
        return _extended_instruction(context, call, name.removeprefix("glsl_"))
    if name == "CopyMemory":
        return memory.copy(context, call)
    builtin = find_builtin(f"__spirv_{name}")
    if builtin and name.startswith("BuiltIn"):
        return read_built_in(context, call, builtin.term.name)
    if builtin and name.startswith(synchronization.PREFIXES):
        return synchronization.synchronize(context, call, builtin)
    if name == "SpecConstant" and (id := _host_id(call)):
        return host_constant(context.module, id)
    if builtin and builtin.term.number == op.SpecConstantOp:
        return _computed(context, call)
    # An instruction without a signature may belong to another kind of shader.
    is_known = builtin and (builtin.row != ["?"] or builtin.term.name.startswith(_WITHOUT_ROWS))
    if not is_known or name.startswith("ocl_"):
        raise UnsupportedError(f"a Vulkan kernel has no builtin {name.removeprefix('ocl_')}")
    result = calls.HANDLERS["call"](context, call)
    if result.opcode in _CONTRACTING:
        keep_exact(context, call, result)
    return result


def _host_id(call: Instruction) -> int | None:
    """The id of a spec constant, if it is one of the ABI's. A kernel may read those too."""
    id = integer_of(call.operands[0]) if call.operands else None
    if id is None or id < WORKGROUP_SIZE_IDS[0]:
        return None
    if call.type is not I32:
        raise UnsupportedError(
            f"spec constants from {WORKGROUP_SIZE_IDS[0]} on are the Vulkan ABI's, and are i32; "
            "take a lower id"
        )
    return id


def _extended_instruction(context: FunctionContext, call: Instruction, name: str) -> SPIRVValue:
    table = grammar.extended_instructions(_GLSL)
    assert table is not None
    instructions, type = context.spirv.add_ext_inst_import(_GLSL), context.types[call.type]
    operands = map(context.value, call.operands)
    return context.emit(op.ExtInst, type, instructions, table[name].number, *operands)


def _computed(context: FunctionContext, call: Instruction) -> SPIRVValue:
    """A shader's OpSpecConstantOp lacks floats, and nothing here needs the result as a constant."""
    term = grammar.INSTRUCTIONS.get(integer_of(call.operands[0]) or 0) if call.operands else None
    if term is None or not term.has_result or term.number == op.SpecConstantOp:
        raise UnsupportedError("operand 1 of OpSpecConstantOp must be an opcode that it allows")
    inner = call.copy(call.operands[1:])
    inner.callee = context.module.ir.builtin(f"__spirv_{term.name[2:]}")
    return _call(context, inner)


def in_kernel(context: FunctionContext) -> Handler:
    """The handler for a kernel's calls. Its block has a member for each scalar that it reads."""
    spirv, code = context.spirv, context.ir.instructions()
    reads = {
        call: integer_of(call.operands[0]) or 0
        for call in code
        if call.callee and builtin_name(call.callee) == "Parameter"
    }
    if not reads:
        return _call
    held = {reads[call]: context.types[call.type] for call in sorted(reads, key=reads.__getitem__)}
    members = {offset: member for member, offset in enumerate(held)}
    block = spirv.add_struct_type([*held.values()])
    block.decorate("Block")
    for offset, member in members.items():
        block.decorate_member(member, "Offset", offset)
    variable = spirv.add_variable(spirv.add_pointer_type("PushConstant", block))
    context.module.name(variable, f"{context.ir.name}.parameters")
    context.built_ins[variable] = None

    def call(context: FunctionContext, instruction: Instruction) -> SPIRVValue:
        if instruction not in reads:
            return _call(context, instruction)
        offset = reads[instruction]
        type = spirv.add_pointer_type("PushConstant", held[offset])
        member = context.value(ConstantInt(I32, members[offset]))
        return context.emit(
            op.Load, held[offset], context.emit(op.AccessChain, type, variable, member)
        )

    return call


HANDLERS: Final = {"call": _call}
