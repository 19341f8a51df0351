"""Builds a variable's initializer from the bytes of its objects."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from ...errors import UnsupportedError
from ...ir import types
from ...ir.layout import DataLayout
from ...ir.types import IntType, Type
from ...ir.values import ConstantAggregate, ConstantFloat, ConstantInt, Undef, Value, zero
from ...lower.flattening import paint
from .storage import Storage, initializer_of

_LARGEST: Final = 1 << 24  # bytes; a driver may give each work-item a copy


def initializer(layout: DataLayout, storage: Storage, evaluate: Callable[[Value], int]) -> Value:
    """`evaluate` gives the bits of an address, or of an expression."""
    given = [(v, at) for member, at in storage.members.items() if (v := initializer_of(member))]
    if not given:
        return Undef(storage.type)
    if layout.size(storage.type) > _LARGEST:
        raise UnsupportedError("on Vulkan, a table can hold 16 MiB at most; pass it in a buffer")
    image = bytearray(layout.size(storage.type))
    addresses: list[tuple[int, Value]] = []
    for value, at in given:
        paint(layout, value, at, image, addresses)
    for at, address in addresses:
        size = layout.store_size(address.type)
        image[at : at + size] = evaluate(address).to_bytes(size, "little")
    return _Reader(layout).read(storage.type, bytes(image))


class _Reader:
    def __init__(self, layout: DataLayout) -> None:
        self.layout = layout
        self.known: dict[tuple[Type, bytes], Value] = {}

    def read(self, type: Type, data: bytes) -> Value:
        if (type, data) not in self.known:
            self.known[type, data] = self.decode(type, data) if any(data) else zero(type)
        return self.known[type, data]

    def decode(self, type: Type, data: bytes) -> Value:
        if type.bits and not type.lanes:
            bits = int.from_bytes(data, "little")
            return (ConstantInt if isinstance(type, IntType) else ConstantFloat)(type, bits)
        members = []
        for index in range(types.member_count(type)):
            member, at = types.member_type(type, index), self.layout.offset(type, index)
            members.append(self.read(member, data[at : at + self.layout.store_size(member)]))
        return ConstantAggregate(type, members)
