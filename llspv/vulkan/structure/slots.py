"""Stack slots, for values that phis cannot carry cheaply. Drivers put them back in registers."""

from __future__ import annotations

from ...ir.builder import Builder
from ...ir.values import Block, Undef, Value


def demote_phis(b: Builder, block: Block) -> None:
    """Make each phi a load of what its predecessors store, so that their edges may move freely."""
    for phi in list(block.phis()):
        slot = b.alloca(phi.type)
        for value, source in dict.fromkeys(zip(phi.operands, phi.targets, strict=True)):
            if not isinstance(value, Undef):
                store_at_end(b, source, value, slot)
        phi.op, phi.operands, phi.targets, phi.flags = "load", [slot], (), ()
        phi.align, phi.metadata = slot.align, ""


def store_at_end(b: Builder, block: Block, value: Value, slot: Value) -> None:
    b.block, b.origin = block, block.instructions.pop()
    b.store(value, slot)
    b.append(b.origin)
