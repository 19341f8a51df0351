"""Refuses the addresses of host objects that a JIT has written into its code."""

from __future__ import annotations

from typing import Final

from ..errors import UnsupportedError
from ..ir import types
from ..ir.module import Module
from ..ir.places import located
from ..ir.values import ConstantExpr, ConstantInt, Instruction, Value, nested_constants
from ..options import Settings

_SMALLEST: Final = 1 << 16  # what is smaller is a tag or an offset
_ADVICE: Final = "which a device cannot read; pass the data in as a parameter"


def run(module: Module, settings: Settings) -> None:
    for function in module.definitions:
        for instruction in function.instructions():
            for value in (instruction, *instruction.operands):
                if problem := _problem_in(value):
                    raise located(UnsupportedError(problem), module, function, instruction)
    for variable in module.variables:
        if variable.initializer and (problem := _problem_in(variable.initializer)):
            raise located(UnsupportedError(problem), module, variable)


def _problem_in(value: Value) -> str:
    for part in nested_constants(value):
        if part.name.startswith("numba.dynamic.globals."):
            return (
                f"@{part.name} is a host address (Numba's for a large global array, "
                f"or a ctypes function), {_ADVICE}"
            )
        cast = part.instruction if isinstance(part, ConstantExpr) else part
        if isinstance(cast, Instruction) and cast.op == "inttoptr" and cast.type is types.PTR:
            (number,) = cast.operands
            if isinstance(number, ConstantInt) and number.signed >= _SMALLEST:
                return f"{number.value:#x} is a host address, {_ADVICE}"
    return ""
