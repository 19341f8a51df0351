"""Expands LLVM's intrinsics into instructions and `__spirv_*` calls.

A rule that works lane by lane sees only vectors that the target has. Rules for floats never see a
`bfloat`, unless they work on its bits. An intrinsic without a rule stays, and is refused later.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Final

from ...errors import InvalidIRError
from ...ir import types
from ...ir.builder import Builder
from ...ir.module import Module
from ...ir.rewrite import rewrite_all
from ...ir.types import BFLOAT, FLOAT, Type
from ...ir.values import Instruction, Value
from ...options import Settings
from ..legality import is_odd_vector, usual_types
from . import bits, constrained, floats, hints, integers, memory, vectors
from .checks import keeps_lanes
from .rules import Call, Rule

_ON_BITS: Final = {**integers.RULES, **bits.RULES, **floats.BITWISE_RULES}
_LANEWISE: Final = {**_ON_BITS, **floats.RULES}
_RULES: Final = {
    **_LANEWISE,
    **floats.WHOLE_RULES,
    **vectors.RULES,
    **memory.RULES,
    **hints.RULES,
    **constrained.RULES,
}


def run(module: Module, settings: Settings) -> None:
    names = {f: name for f in module.declarations if (name := _base_name(f.name))}

    def visit(b: Builder, call: Instruction) -> Value | None:
        return _expand(b, settings, names[call.callee], call) if call.callee in names else None

    rewrite_all(module, visit, ("call",))


def expand(
    b: Builder, settings: Settings, name: str, *arguments: Value, type: Type | None = None
) -> Value:
    """Build what `llvm.<name>` computes. By default the result is like the first argument."""
    return _expand(b, settings, name, Instruction("call", type or arguments[0].type, [*arguments]))


@lru_cache(maxsize=4096)
def _base_name(symbol: str) -> str:
    """The longest known name that leaves only overloaded types: `abs` in `llvm.abs.i8`."""
    name = symbol.removeprefix("llvm.") if symbol.startswith("llvm.") else ""
    while name and name not in _RULES:
        name, _, suffix = name.rpartition(".")
        if suffix.isalpha() and suffix != "isVoid" and ".s_" not in name:  # a struct's name is free
            return ""
    return name


def _expand(b: Builder, settings: Settings, name: str, call: Instruction) -> Value:
    rule: Rule = _RULES[name]
    if name in _LANEWISE:
        involved = [*[operand.type for operand in call.operands], *_results(call)]
        if usual_types(settings.target.vector_lengths).issuperset(involved):
            return rule(b, Call(name, call, settings, expand))
        if any(is_odd_vector(t, settings) or (t.lanes and t.scalar is BFLOAT) for t in involved):
            return _lane_by_lane(b, settings, name, call)
        if BFLOAT in involved and name not in _ON_BITS:
            return _in_float(b, settings, name, call)
    return rule(b, Call(name, call, settings, expand))


def _results(call: Instruction) -> tuple[Type, ...]:
    return call.type.parts if isinstance(call.type, types.StructType) else (call.type,)


def _variant(
    b: Builder, settings: Settings, name: str, call: Instruction, to: list[Type], *operands: Value
) -> list[Value]:
    """The results of the same call on other operands, which have the types `to`."""
    several = isinstance(call.type, types.StructType)
    result = _expand(b, settings, name, call.copy(operands, types.struct(to) if several else to[0]))
    return b.members(result) if several else [result]


def _lane_by_lane(b: Builder, settings: Settings, name: str, call: Instruction) -> Value:
    if not keeps_lanes(Call(name, call, settings, expand)):
        raise InvalidIRError(f"llvm.{name} cannot have these types")
    scalars = [type.scalar for type in _results(call)]
    rows = []
    for lane in range(call.operands[0].type.lanes):
        operands = [b.extract(v, lane) if v.type.lanes else v for v in call.operands]
        rows.append(_variant(b, settings, name, call, scalars, *operands))
    columns = [b.assemble(type, [row[n] for row in rows]) for n, type in enumerate(_results(call))]
    return columns[0] if call.type.lanes else b.assemble(call.type, columns)


def _in_float(b: Builder, settings: Settings, name: str, call: Instruction) -> Value:
    operands = [b.cast("fpext", v, FLOAT) if v.type is BFLOAT else v for v in call.operands]
    if name == "fma":
        return b.cast("fptrunc", floats.fused_rounded_to_odd(b, *operands), BFLOAT)
    wide = [FLOAT if type is BFLOAT else type for type in _results(call)]
    results = zip(_variant(b, settings, name, call, wide, *operands), _results(call), strict=True)
    narrowed = [b.cast("fptrunc", value, type) for value, type in results]
    return b.assemble(call.type, narrowed) if narrowed[1:] else narrowed[0]
