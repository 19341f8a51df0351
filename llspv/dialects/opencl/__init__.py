"""Rewrites calls of OpenCL C's builtins, found by their mangled names, as `__spirv_*` calls.

A call that fits no rule's prototype is of the user's own function, and stays an import.
"""

from __future__ import annotations

from functools import lru_cache
from importlib import import_module
from typing import Final

from ...ir.builder import Builder
from ...ir.mangling import Signature, demangle
from ...ir.module import Module
from ...ir.rewrite import rewrite_all
from ...ir.values import Instruction, Value
from ...options import Settings
from ..conditions import NOT_MANGLED, has_blocks
from .rules import Call, Rule

# Each module of rules, with a word that every name in it holds. It is imported when one is met.
_TABLES: Final = {
    "work_items": ("get_",),
    "library": ("",),
    "conversions": ("convert_",),
    "synchronization": ("barrier", "_fence"),
    "atomics": ("atom",),
    "images": ("_image", "_sampler"),
    "groups": ("work_group_", "sub_group_"),
    "memory": ("async_", "wait_", "to_", "get_fence"),
    "integers": ("dot", "bit_", "bitfield_"),
    "pipes": ("_pipe", "_reserve_id"),
    "enqueue": ("ndrange", "enqueue_", "_kernel_", "_queue", "_event"),
    "clocks": ("clock_",),
    "intel": ("intel_",),
}
_OWN_TYPES: Final = ("ocl_", "memory_order", "memory_scope", "__spirv_")


def run(module: Module, settings: Settings) -> None:
    rules = {f: found for f in module.declarations if (found := _find_rules(f.name))}

    def visit(builder: Builder, instruction: Instruction) -> Value | None:
        if instruction.callee in rules:
            for rule, signature, parts in rules[instruction.callee]:
                if built := rule(builder, Call(instruction, signature, parts, settings)):
                    return built
        return None

    rewrite_all(module, visit, ("call",))
    if has_blocks(module):
        from .blocks import forget_addresses

        forget_addresses(module)


@lru_cache(maxsize=4096)
def _find_rules(symbol: str) -> list[tuple[Rule, Signature, tuple[str, ...]]]:
    signature = demangle(symbol)
    name = signature.name
    if name == symbol:
        if not symbol.startswith(NOT_MANGLED):
            return []
    elif name.startswith("__spirv_") or _is_users(symbol, signature):
        return []
    tables = [table for table, words in _TABLES.items() if any(word in name for word in words)]
    matches = [import_module(f"{__name__}.{table}").RULES.find(name) for table in tables]
    return [(found[0], signature, found[1]) for found in matches if found]


def _is_users(symbol: str, signature: Signature) -> bool:
    """Whether it is a template, or takes a class or an enumeration that OpenCL C does not have."""
    if not signature.parameters:
        return not symbol.endswith((signature.name, f"{signature.name}v"))
    return any(p.name and not p.name.startswith(_OWN_TYPES) for p in signature.parameters)
