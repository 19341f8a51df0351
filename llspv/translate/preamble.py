"""What a module says of itself: its memory model and its source language."""

from __future__ import annotations

from .context import ModuleContext


def add_preamble(context: ModuleContext) -> None:
    spirv, target = context.spirv, context.settings.target
    for name in target.capabilities:
        spirv.add_capability(name)
    spirv.set_memory_model(f"Physical{context.ir.layout.address_type.bits}", target.memory_model)
    for version in context.ir.metadata.named("opencl.ocl.version")[:1]:
        spirv.add_source("OpenCL_C", version.integer(0) * 100_000 + version.integer(1) * 1000)
