"""Constant addresses, in bytes."""

from __future__ import annotations

from .layout import DataLayout
from .types import StructType
from .values import ConstantInt, Instruction


def constant_offset(layout: DataLayout, address: Instruction) -> int | None:
    """How far a `getelementptr` is from its base, or None if an index is no constant integer."""
    offset, type = 0, address.element
    for depth, index in enumerate(address.operands[1:]):
        if not isinstance(index, ConstantInt):
            return None
        if depth and isinstance(type, StructType):
            offset, type = offset + layout.offset(type, index.value), type.parts[index.value]
        else:
            type = type.parts[0] if depth else type
            offset += index.signed * layout.size(type)
    return offset
