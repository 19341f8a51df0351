"""Workgroup variables take no initializer, so every work-item stores it and waits at a barrier."""

from __future__ import annotations

from functools import partial

from ..ir import memory_model as model
from ..ir import spaces
from ..ir.builder import Builder
from ..ir.module import Module
from ..ir.rewrite import prepend
from ..ir.types import VOID
from ..ir.uses import reachable
from ..ir.values import GlobalVariable, Undef, Value
from ..options import Settings
from .late_addresses import is_initialized_local


def run(module: Module, settings: Settings) -> None:
    reached = {f: set(reachable([f])) for f in module.functions if f.is_kernel}
    stores = {v: v.initializer for v in module.variables if is_initialized_local(v)}
    for variable in stores:
        variable.initializer, variable.is_constant = Undef(variable.value_type), False
    for kernel, used in reached.items():
        if own := {v: value for v, value in stores.items() if value and v in used}:
            prepend(module, kernel, partial(_store, own))


def _store(stores: dict[GlobalVariable, Value], b: Builder) -> None:
    for variable, value in stores.items():
        b.store(value, variable, variable.align)
    semantics = model.MEMORY_OF_SPACE[spaces.LOCAL] | model.ORDERINGS["seq_cst"]
    b.builtin("ControlBarrier", VOID, model.WORKGROUP, model.WORKGROUP, semantics)
