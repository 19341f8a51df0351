"""The arithmetic whose plain SPIR-V form means less on Vulkan than it does in LLVM."""

from __future__ import annotations

from typing import Final

from ...ir.values import Instruction
from ...libspirv import SPIRVValue, op
from ...translate import arithmetic
from ...translate.context import FunctionContext


def keep_exact(context: FunctionContext, instruction: Instruction, result: SPIRVValue) -> None:
    """Without NoContraction a driver may reassociate as well as fuse."""
    is_free = context.module.settings.contracts
    if is_free is None:
        flags = instruction.flags
        is_free = "fast" in flags or ("contract" in flags and "reassoc" in flags)
    if not is_free:
        context.module.hint(result, "NoContraction")


def _float(context: FunctionContext, instruction: Instruction) -> SPIRVValue:
    result = arithmetic.HANDLERS[instruction.op](context, instruction)
    keep_exact(context, instruction, result)
    return result


def _signed_remainder(context: FunctionContext, instruction: Instruction) -> SPIRVValue:
    """Vulkan leaves OpSRem of a negative number undefined."""
    left, right = map(context.value, instruction.operands)
    quotient = context.emit(op.SDiv, left.type, left, right)
    return context.emit(op.ISub, left.type, left, context.emit(op.IMul, left.type, quotient, right))


def _float_compare(context: FunctionContext, instruction: Instruction) -> SPIRVValue:
    if instruction.predicate not in ("ord", "uno"):
        return arithmetic.HANDLERS["fcmp"](context, instruction)
    type = context.types[instruction.type]
    tests = [context.emit(op.IsNan, type, context.value(v)) for v in instruction.operands]
    either = context.emit(op.LogicalOr, type, *tests)
    return either if instruction.predicate == "uno" else context.emit(op.LogicalNot, type, either)


HANDLERS: Final = {
    **dict.fromkeys(["fadd", "fsub", "fmul", "fdiv"], _float),
    "srem": _signed_remainder,
    "fcmp": _float_compare,
}
