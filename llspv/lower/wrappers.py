"""Parts a function's outward face from its body, so that either can change alone."""

from __future__ import annotations

from ..ir.builder import Builder
from ..ir.metadata import ATTACHMENT
from ..ir.module import Module
from ..ir.values import Argument, Function


def forward_to(module: Module, wrapper: Function, body: Function) -> None:
    """Make `wrapper` a function that only calls `body`."""
    wrapper.arguments = [Argument(a.type, a.name, a.attributes) for a in body.arguments]
    wrapper.blocks = []
    b = Builder(module, wrapper)
    b.ret(b.call(body, *wrapper.arguments))


def split_off_bodies(module: Module, functions: list[Function]) -> list[Function]:
    """Move each body to a new internal function, which every call in the module then calls."""
    bodies = {}
    for function in functions:
        body = Function(f"{function.name}.body", function.result, function.arguments, "internal")
        body.blocks, body.attributes = function.blocks, function.attributes
        body.convention = "spir_func" if function.is_kernel else function.convention
        attachments = [found[0] for found in ATTACHMENT.finditer(function.metadata)]
        body.metadata = " ".join(a for a in attachments if a.startswith("!dbg "))
        function.metadata = " ".join(a for a in attachments if not a.startswith("!dbg "))
        bodies[function] = module.add(body)
        forward_to(module, function, body)
    for caller in module.definitions:
        for call in caller.instructions():
            if call.callee in bodies:
                call.callee = bodies[call.callee]
    return list(bodies.values())
