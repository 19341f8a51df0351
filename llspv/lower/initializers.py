"""Does at run time the initialization that SPIR-V cannot state.

Workgroup variables take no initializer, so every work-item stores it and then waits at a barrier.

An initializer cannot name a variable that comes later, so a cycle cannot be written. Each address
that closes one starts as a marker, and whatever can be entered from outside first swaps the marker
for the address. Being a compare-exchange, that leaves alone what an earlier launch has stored.
"""

from __future__ import annotations

from collections.abc import Container
from functools import partial
from typing import Final, NamedTuple

from ..ir import memory_model as model
from ..ir import spaces, types
from ..ir.builder import Builder
from ..ir.layout import alignment_at
from ..ir.module import Module
from ..ir.rewrite import prepend, replace_uses, substitute
from ..ir.uses import globals_in, reachable
from ..ir.values import (
    Atomic,
    ConstantAggregate,
    ConstantExpr,
    ConstantInt,
    GlobalValue,
    GlobalVariable,
    Instruction,
    Undef,
    Value,
)
from ..options import Settings
from .conditions import initializer_cycles, is_initialized_local

_MARKER: Final = 0x0BAD_C0D1


class _Patch(NamedTuple):
    variable: GlobalVariable
    offset: int
    marker: Value
    value: Value


def run(module: Module, settings: Settings) -> None:
    _make_writable(module, {v for cycle in initializer_cycles(module.variables) for v in cycle})
    entries = [f for f in module.definitions if f.is_kernel or not f.is_local]
    reached = {function: set(reachable([function])) for function in entries}
    stores = {v: v.initializer for v in module.variables if is_initialized_local(v)}
    for variable in stores:
        variable.initializer, variable.is_constant = Undef(variable.value_type), False
    cycle_of = {v: cycle for cycle in initializer_cycles(module.variables) for v in cycle}
    patches: list[_Patch] = []
    for variable in module.variables:
        if variable in cycle_of and variable.initializer:
            cycle = cycle_of[variable]
            variable.initializer = _cut(module, variable, variable.initializer, 0, cycle, patches)
    for function, used in reached.items():
        own = {
            v: value for v, value in stores.items() if v in used and value and function.is_kernel
        }
        prepend(module, function, partial(_start, own, [p for p in patches if p.variable in used]))


def _make_writable(module: Module, cyclic: set[GlobalValue]) -> None:
    moved: dict[Value, Value] = {}
    for variable in module.variables:
        if variable in cyclic:
            variable.is_constant = False
            if types.space_of(variable.type) == spaces.CONSTANT:
                moved[variable] = ConstantExpr(
                    Instruction("addrspacecast", variable.type, [variable])
                )
                variable.type = types.pointer(spaces.GLOBAL)
    for function in module.definitions if moved else ():
        replace_uses(function, moved)
    for variable in module.variables if moved else ():
        variable.initializer = variable.initializer and substitute(variable.initializer, moved)


def _cut(
    module: Module,
    variable: GlobalVariable,
    value: Value,
    offset: int,
    cycle: Container[GlobalValue],
    patches: list[_Patch],
) -> Value:
    """`value`, which lies at `offset`, with a marker for each part that names the cycle."""
    if isinstance(value, ConstantAggregate):
        members = [
            _cut(module, variable, v, offset + module.layout.offset(value.type, n), cycle, patches)
            for n, v in enumerate(value.operands)
        ]
        return ConstantAggregate(value.type, members)
    if not any(named in cycle for named in globals_in(value)):
        return value
    marker: Value = ConstantInt(types.integer(module.layout.bit_size(value.type)), _MARKER)
    if isinstance(value.type, types.PointerType):
        marker = ConstantExpr(Instruction("inttoptr", value.type, [marker]))
    patches.append(_Patch(variable, offset, marker, value))
    return marker


def _start(stores: dict[GlobalVariable, Value], patches: list[_Patch], b: Builder) -> None:
    for variable, offset, marker, value in patches:
        type = types.struct([value.type, types.I1])
        swap = b.emit("cmpxchg", type, b.offset(variable, offset), marker, value)
        swap.align = alignment_at(variable.align or b.layout.align(variable.value_type), offset)
        swap.atomic = Atomic("acq_rel", "device", "acquire")
    for variable, value in stores.items():
        b.store(value, variable, variable.align)
    if stores:
        semantics = model.MEMORY_OF_SPACE[spaces.LOCAL] | model.ORDERINGS["seq_cst"]
        b.builtin("ControlBarrier", types.VOID, model.WORKGROUP, model.WORKGROUP, semantics)
