"""Rewrites calls of OpenCL C's builtins, found by their mangled names, as `__spirv_*` calls."""

from __future__ import annotations

from functools import lru_cache
from typing import Final

from ...ir.builder import Builder
from ...ir.mangling import Signature, demangle
from ...ir.module import Module
from ...ir.rewrite import rewrite_all
from ...ir.values import Instruction, Value
from ...options import Settings
from . import conversions, images, library, synchronization, work_items
from .rules import Call, Rule, RuleTable

_TABLES: Final[tuple[RuleTable, ...]] = (
    work_items.RULES,
    library.RULES,
    conversions.RULES,
    synchronization.RULES,
    images.RULES,
)
_NOT_MANGLED: Final = frozenset(["printf", "__translate_sampler_initializer"])


def run(module: Module, settings: Settings) -> None:
    rules = {f: found for f in module.declarations if (found := _find_rule(f.name))}

    def visit(builder: Builder, instruction: Instruction) -> Value | None:
        if instruction.callee not in rules:
            return None
        rule, signature, parts = rules[instruction.callee]
        return rule(builder, Call(instruction, signature, parts, settings))

    rewrite_all(module, visit, ("call",))


@lru_cache(maxsize=4096)
def _find_rule(symbol: str) -> tuple[Rule, Signature, tuple[str, ...]] | None:
    signature = demangle(symbol)
    if signature.name != symbol or symbol in _NOT_MANGLED:
        for table in _TABLES:
            if found := table.find(signature.name):
                return found[0], signature, found[1]
    return None
