"""Barriers, fences and the atomic functions of OpenCL C 1.x."""

from __future__ import annotations

from typing import Final

from ...ir import memory_model as model
from ...ir.builder import Builder
from ...ir.types import VOID
from ...ir.values import Value
from .rules import Call, RuleTable, taking

_FENCES: Final = {"mem_fence": "acq_rel", "read_mem_fence": "acquire", "write_mem_fence": "release"}
# The instruction, with {} for the signedness, and the number of arguments.
_ATOMICS: Final = {
    "add": ("IAdd", 2), "sub": ("ISub", 2), "xchg": ("Exchange", 2), "inc": ("IIncrement", 1),
    "dec": ("IDecrement", 1), "min": ("{}Min", 2), "max": ("{}Max", 2), "and": ("And", 2),
    "or": ("Or", 2), "xor": ("Xor", 2), "cmpxchg": ("CompareExchange", 3),
}  # fmt: skip


def fenced_memory(b: Builder, flags: Value) -> Value:
    """CLK_LOCAL_MEM_FENCE (1), _GLOBAL_ (2) and _IMAGE_ (4) as memory semantics."""
    return b.or_(b.shl(b.and_(flags, 3), 8), b.shl(b.and_(flags, 4), 9))


def _barrier(b: Builder, call: Call) -> Value:
    memory = fenced_memory(b, call.arguments[0])
    semantics = b.select(b.icmp("ne", memory, 0), b.or_(memory, model.ORDERINGS["seq_cst"]), 0)
    return b.builtin("ControlBarrier", VOID, model.WORKGROUP, model.WORKGROUP, semantics)


def _fence(b: Builder, call: Call) -> Value:
    semantics = b.or_(fenced_memory(b, call.arguments[0]), model.ORDERINGS[_FENCES[call.name]])
    return b.builtin("MemoryBarrier", VOID, model.WORKGROUP, semantics)


def _atomic(b: Builder, call: Call) -> Value | None:
    name, count = _ATOMICS[call.parts[0]]
    if len(call.arguments) != count:
        return None
    pointer, *values = call.arguments
    relaxed = [0] * (2 if count == 3 else 1)
    # SPIR-V takes the new value before the one to compare with.
    operands: list[Value | int] = [pointer, model.DEVICE, *relaxed, *values[::-1]]
    return b.builtin(f"Atomic{name.format(call.kind(0))}", call.type, *operands)


RULES: Final = RuleTable(
    {
        "barrier": taking(1, _barrier),
        **dict.fromkeys(_FENCES, taking(1, _fence)),
        f"atom(?:ic)?_({'|'.join(_ATOMICS)})": _atomic,
    }
)
