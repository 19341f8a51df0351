"""Intrinsics that inform the optimiser, and compute nothing or something trivial."""

from __future__ import annotations

from typing import Final

from ...ir import types
from ...ir.builder import Builder
from ...ir.rewrite import REMOVED
from ...ir.values import Constant, GlobalValue, Instruction, Value, constant, integer_of, zero
from ..freeze import pin
from .rules import Call, Rule, formula

_DROPPED: Final = """assume sideeffect donothing prefetch invariant.end var.annotation fake.use
    experimental.noalias.scope.decl stackrestore pseudoprobe codeview.annotation debugtrap"""
_FIRST_ARGUMENT: Final = """expect expect.with.probability annotation ptr.annotation ssa.copy
    launder.invariant.group strip.invariant.group threadlocal.address"""
_ALWAYS_ONE: Final = """allow.ubsan.check allow.runtime.check experimental.widenable.condition
    get.rounding"""


def _lifetime(b: Builder, call: Call) -> Value:
    slot = call.arguments[-1]
    if isinstance(slot, Instruction) and slot.op == "alloca":
        name = "LifetimeStart" if call.name == "lifetime.start" else "LifetimeStop"
        b.builtin(name, types.VOID, slot, 0)
    return REMOVED


def _object_size(b: Builder, call: Call) -> Value:
    """The answer for an unknown object, which LLVM allows for any."""
    return constant(call.type, 0 if integer_of(call.arguments[1]) else -1)


def _is_constant(b: Builder, value: Value) -> Value:
    return constant(types.I1, isinstance(value, Constant) and not isinstance(value, GlobalValue))


RULES: Final[dict[str, Rule]] = {
    **dict.fromkeys(_DROPPED.split(), lambda b, call: REMOVED),
    **dict.fromkeys(_FIRST_ARGUMENT.split(), lambda b, call: call.arguments[0]),
    **dict.fromkeys(_ALWAYS_ONE.split(), lambda b, call: constant(call.type, 1)),
    **dict.fromkeys(["invariant.start", "stacksave"], lambda b, call: zero(call.type)),
    **dict.fromkeys(["lifetime.start", "lifetime.end"], _lifetime),
    "objectsize": _object_size,
    "is.constant": formula(_is_constant, 1),
    "arithmetic.fence": formula(pin, 1),
}
