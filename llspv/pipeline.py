"""The order of all stages.

A stage is a module with `run(module, settings)`. It is imported and run only if its condition
holds for the IR as the stages before it left it.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Final, TextIO

from .dialects import conditions as dialect
from .dialects import triggers as jit
from .errors import as_error
from .ir.census import Census
from .ir.loader import load
from .ir.module import Module
from .ir.source import gather
from .libspirv import SPIRVModule
from .lower import conditions as needs
from .options import Settings
from .translate import translate

Condition = Callable[[Census, Settings], bool]

# Each run of stages has a gate, so that a plain kernel is spared their conditions too.
STAGES: Final[list[tuple[Condition, dict[str, Condition]]]] = [
    (needs.always, {"lower.blocks": needs.always}),
    (jit.is_foreign, {
        "dialects.numba.messages": jit.numba_messages,
        "dialects.kernels": jit.kernels,
        "dialects.numba": jit.numba,
        "dialects.addresses": jit.addresses,
        "dialects.libm": jit.libm,
        "dialects.neon": jit.neon,
        "lower.expressions": jit.nvvm_expressions,
        "dialects.nvvm": jit.nvvm,
        "dialects.status": jit.status,
    }),
    (needs.always, {
        "dialects.opaque_types": dialect.opaque_types,
        "dialects.opencl": dialect.opencl,
        "dialects.friendly": dialect.friendly,
        "dialects.externals": jit.externals,
        "lower.constructors": needs.constructors,
        "lower.refusals": needs.refusals,
    }),
    (jit.is_foreign, {"dialects.slots": jit.slots, "dialects.spaces": jit.address_spaces}),
    (needs.always, {
        "lower.aliases": needs.aliases,
        "lower.reserved_names": needs.reserved_names,
        "lower.entry_points": needs.entry_points,
        "lower.initializers": needs.initializers,
        "lower.expressions": needs.expressions,
        "lower.workgroup_variables": needs.workgroup_variables,
        "lower.allocas": needs.allocas,
        "lower.freeze": needs.freeze,
        "lower.intrinsics": needs.intrinsics,
        "lower.traps": needs.traps,
        "lower.atomics": needs.atomics,
        "lower.memory": needs.memory,
    }),
    (needs.has_unusual_values, {
        "lower.bitcasts": needs.bitcasts,
        "lower.vectors": needs.vectors,
        "lower.bfloat": needs.bfloat,
        "lower.native_bfloat": needs.native_bfloat,
        "lower.wide_arithmetic": needs.wide_integers,
        "lower.odd_integers": needs.odd_integers,
        "lower.wide_integers": needs.wide_integers,
        "lower.booleans": needs.booleans,
        "lower.aggregates": needs.aggregates,
    }),
]  # fmt: skip

Observer = Callable[[str, Module], object]
"""Sees the IR after each stage, whether or not that had work, under the stage's short name."""


def run(source: object, settings: Settings, observer: Observer | None = None) -> SPIRVModule:
    inputs = gather(source)
    try:
        module = load(inputs)
        if observer:
            observer("read", module)
        census = Census(module)
        for gate, stages in STAGES:
            is_open = gate(census, settings)
            for stage, condition in stages.items():
                if is_open and condition(census, settings):
                    _stage(stage)(module, settings)
                    census = Census(module)
                if observer:
                    observer(stage.rpartition(".")[2], module)
        return translate(module, settings)
    except Exception as fault:
        raise as_error(fault) from fault.__cause__


@cache
def _stage(name: str) -> Callable[[Module, Settings], None]:
    run: Callable[[Module, Settings], None] = import_module(f"{__package__}.{name}").run
    return run


def stage_names() -> list[str]:
    names = (stage.rpartition(".")[2] for _, stages in STAGES for stage in stages)
    return ["read", *dict.fromkeys(names)]


def printer(wanted: str, stream: TextIO) -> Observer:
    """Prints the IR after one stage, or after "all" those that change it."""
    from .ir.printer import print_module

    last = ""

    def observe(stage: str, module: Module) -> None:
        nonlocal last
        if wanted in (stage, "all") and (text := print_module(module)) != last:
            last = text
            stream.write(f"; IR after {stage}\n{text}")

    return observe
