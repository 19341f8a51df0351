"""Intrinsics that inform the optimiser, and compute nothing or something trivial."""

from __future__ import annotations

from typing import Final

from ...ir import types
from ...ir.builder import Builder
from ...ir.rewrite import REMOVED
from ...ir.values import Constant, GlobalValue, Instruction, Value, constant, integer_of, zero
from ..freeze import pin
from ..legality import is_odd_integer, is_odd_vector
from .checks import checked
from .rules import Call, Rule, formula

_DROPPED: Final = """sideeffect donothing prefetch invariant.end var.annotation fake.use
    experimental.noalias.scope.decl pseudoprobe codeview.annotation debugtrap
    experimental.convergence.entry experimental.convergence.anchor experimental.convergence.loop"""
_FIRST_ARGUMENT: Final = """annotation ptr.annotation ssa.copy
    launder.invariant.group strip.invariant.group threadlocal.address"""
_ALWAYS_ONE: Final = """allow.ubsan.check allow.runtime.check experimental.widenable.condition
    get.rounding"""


def _gives_nothing(call: Call) -> bool:
    return call.type in (types.VOID, types.TOKEN)


def _gives_integer(call: Call) -> bool:
    return isinstance(call.type, types.IntType)


def _is_assumption(call: Call) -> bool:
    return call.type is types.VOID and [value.type for value in call.arguments] == [types.I1]


def _lifetime(b: Builder, call: Call) -> Value:
    slot = call.arguments[-1]
    if isinstance(slot, Instruction) and slot.op == "alloca" and not slot.operands:
        name = "LifetimeStart" if call.name == "lifetime.start" else "LifetimeStop"
        b.builtin(name, types.VOID, slot, 0)
    return REMOVED


def _object_size(b: Builder, call: Call) -> Value:
    """The answer for an unknown object, which LLVM allows for any."""
    return constant(call.type, 0 if integer_of(call.arguments[1]) else -1)


def _is_constant(b: Builder, value: Value) -> Value:
    return constant(types.I1, isinstance(value, Constant) and not isinstance(value, GlobalValue))


def _is_native(call: Call) -> bool:
    """Whether the first argument has a type that no later stage replaces."""
    type = call.arguments[0].type
    is_odd = is_odd_integer(type) or is_odd_vector(type, call.settings)
    return not is_odd and type.scalar is not types.BFLOAT


def _expect(b: Builder, call: Call) -> Value:
    if call.settings.permits("ExpectAssumeKHR") and _is_native(call):
        return b.retarget(call.instruction, "ExpectKHR", *call.arguments[:2])
    return call.arguments[0]


def _assume(b: Builder, call: Call) -> Value:
    if call.settings.permits("ExpectAssumeKHR"):
        b.builtin("AssumeTrueKHR", types.VOID, call.arguments[0])
    return REMOVED


def _fence(b: Builder, call: Call) -> Value:
    if call.settings.permits("ArithmeticFenceEXT") and _is_native(call):
        return b.retarget(call.instruction, "ArithmeticFenceEXT", call.arguments[0])
    return pin(b, call.arguments[0])


def _save_stack(b: Builder, call: Call) -> Value:
    """Without the extension no alloca moves the stack, so there is nothing to save."""
    if call.settings.permits("VariableLengthArrayINTEL"):
        return b.cast("addrspacecast", b.builtin("SaveMemoryINTEL", types.PTR), call.type)
    return zero(call.type)


def _restore_stack(b: Builder, call: Call) -> Value:
    if call.settings.permits("VariableLengthArrayINTEL"):
        saved = b.cast("addrspacecast", call.arguments[0], types.PTR)
        b.builtin("RestoreMemoryINTEL", types.VOID, saved)
    return REMOVED


RULES: Final[dict[str, Rule]] = {
    **dict.fromkeys(_DROPPED.split(), checked(_gives_nothing, lambda b, call: REMOVED)),
    **dict.fromkeys(_FIRST_ARGUMENT.split(), lambda b, call: call.arguments[0]),
    **dict.fromkeys(
        _ALWAYS_ONE.split(), checked(_gives_integer, lambda b, call: constant(call.type, 1))
    ),
    **dict.fromkeys(["expect", "expect.with.probability"], _expect),
    "assume": checked(_is_assumption, _assume),
    "invariant.start": lambda b, call: zero(call.type),
    "stacksave": _save_stack,
    "stackrestore": _restore_stack,
    **dict.fromkeys(["lifetime.start", "lifetime.end"], _lifetime),
    "objectsize": _object_size,
    "is.constant": formula(_is_constant, 1),
    "arithmetic.fence": _fence,
}
