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
from ...ir.values import Function, Instruction, Value
from ...options import Settings
from ..conditions import NOT_MANGLED, has_blocks
from .rules import Call, Match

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
_MOST_RENAMINGS: Final = 8
_OWN_TYPES: Final = ("ocl_", "memory_order", "memory_scope", "__spirv_")


def run(module: Module, settings: Settings) -> None:
    rules: dict[Function | None, list[Match]] = {}
    for function in module.functions:
        if not function.blocks and (found := _find_rules(function.name)):
            rules[function] = found
    size = module.layout.address_type

    def visit(builder: Builder, instruction: Instruction) -> Value | None:
        matches = rules.get(instruction.callee)
        if matches is None:
            return None
        given = (instruction.type, *[argument.type for argument in instruction.operands])
        if renaming := matches[0].renamings.get((size, given)):
            renaming.apply(module, instruction)
            return None
        for match in matches:
            call = Call(instruction, given, match, settings)
            if built := match.rule(builder, call):
                if call.renaming and len(match.renamings) < _MOST_RENAMINGS:
                    match.renamings[size, given] = call.renaming
                return None if built is instruction else built
        return None

    rewrite_all(module, visit, ("call",))
    if has_blocks(module):
        from .blocks import forget_addresses

        forget_addresses(module)


@lru_cache(maxsize=4096)
def _find_rules(symbol: str) -> list[Match]:
    signature = demangle(symbol)
    name = signature.name
    if name == symbol:
        if not symbol.startswith(NOT_MANGLED):
            return []
    elif name.startswith("__spirv_") or _is_users(symbol, signature):
        return []
    tables = [table for table, words in _TABLES.items() if any(word in name for word in words)]
    matches = [import_module(f"llspv.dialects.opencl.{table}").RULES.find(name) for table in tables]
    return [Match(found[0], signature, found[1]) for found in matches if found]


def _is_users(symbol: str, signature: Signature) -> bool:
    """Whether it is a template, or takes a class or an enumeration that OpenCL C does not have."""
    if not signature.parameters:
        return not symbol.endswith((signature.name, f"{signature.name}v"))
    return any(p.name and not p.name.startswith(_OWN_TYPES) for p in signature.parameters)
