"""An instruction's flags as decorations. Leaving one out never changes what a module computes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from ..ir import values as ir
from ..libspirv import SPIRVValue, grammar, op

if TYPE_CHECKING:
    from .context import ModuleContext

_WRAPPING: Final = frozenset([op.IAdd, op.ISub, op.IMul, op.ShiftLeftLogical])
_WRAP_FLAGS: Final = {"nsw": "NoSignedWrap", "nuw": "NoUnsignedWrap"}
_FLOATING: Final = frozenset([op.FAdd, op.FSub, op.FMul, op.FDiv, op.FRem])
_MATH_MODES: Final = {
    "fast": "Fast", "nnan": "NotNaN", "ninf": "NotInf", "nsz": "NSZ", "arcp": "AllowRecip",
}  # fmt: skip


def decorate_flags(context: ModuleContext, instruction: ir.Instruction, result: SPIRVValue) -> None:
    if result.opcode in _WRAPPING:
        for flag in instruction.flags:
            context.hint(result, _WRAP_FLAGS[flag])
    elif result.opcode in _FLOATING:
        modes = [_MATH_MODES[flag] for flag in instruction.flags if flag in _MATH_MODES]
        if modes:
            context.hint(result, "FPFastMathMode", grammar.number("FPFastMathMode", *modes))
