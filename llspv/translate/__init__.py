"""Maps IR that `lower` has made legal to SPIR-V entries."""

from __future__ import annotations

from ..ir.module import Module
from ..ir.places import located
from ..ir.values import GlobalValue
from ..libspirv import SPIRVModule
from ..options import Settings
from .bodies import translate_body
from .context import ModuleContext
from .kernels import add_entry_points
from .preamble import add_preamble


def translate(module: Module, settings: Settings) -> SPIRVModule:
    """Imports, and variables that no other module can see, are translated only if used."""
    context = ModuleContext(module, settings)
    add_preamble(context)
    exported = [v for v in module.variables if v.initializer and not v.is_local]
    roots: list[GlobalValue] = [v for v in exported if v.linkage != "appending"]
    for value in roots + list(module.definitions):
        try:
            context.constant(value)
        except Exception as fault:
            raise located(fault, module, value) from fault.__cause__
    bodies = {function: translate_body(context, function) for function in module.definitions}
    if context.wants_debug_info:
        from .debug_info import add_debug_info

        add_debug_info(context, bodies)
    add_entry_points(context, bodies)
    return context.spirv
