"""Calls of functions and of builtins."""

from __future__ import annotations

from typing import Final

from ..errors import UnsupportedError
from ..ir.values import Instruction, Value
from ..libspirv import SPIRVValue, op
from .builtins import find_builtin
from .context import FunctionContext, Handler


def _call(context: FunctionContext, call: Instruction) -> SPIRVValue:
    callee = call.callee
    assert callee is not None
    if not callee.blocks and (builtin := find_builtin(callee.name)):
        return builtin.translate(context, call, builtin)
    function = context.module.function(callee)
    context.constants.append(callee)
    given = call.operands
    if callee.variadic:  # a definition cannot read the further arguments: va_start is refused
        given = given[: len(callee.arguments)]
        if len(given) < len(call.operands) and not callee.blocks:
            raise UnsupportedError("SPIR-V has no variadic functions, other than printf")
    expected = [argument.type for argument in callee.arguments]
    if call.type is not callee.result or [value.type for value in given] != expected:
        if context.module.settings.permits("FunctionPointersINTEL"):
            return _through_pointer(context, call, callee, given)
        raise UnsupportedError("the call's types differ from those of the function that it calls")
    pairs = zip(given, function.parameters, strict=True)
    arguments = [context.value_as(value, parameter.type) for value, parameter in pairs]
    return context.emit(op.FunctionCall, function.type, function, *arguments)


def _indirect_call(context: FunctionContext, call: Instruction) -> SPIRVValue:
    return _through_pointer(context, call, call.operands[0], call.operands[1:])


def _through_pointer(
    context: FunctionContext, call: Instruction, pointer: Value, arguments: list[Value]
) -> SPIRVValue:
    from .function_pointers import call_through

    return call_through(context, call, pointer, arguments)


HANDLERS: Final[dict[str, Handler]] = {"call": _call, "call.indirect": _indirect_call}
