"""Builds a variable's initializer from the bytes of its objects."""

from __future__ import annotations

from collections.abc import Callable

from ...ir import types
from ...ir.layout import DataLayout
from ...ir.types import IntType, Type
from ...ir.values import (
    ConstantAggregate,
    ConstantBytes,
    ConstantFloat,
    ConstantInt,
    ConstantNull,
    Undef,
    Value,
    zero,
)
from .storage import Storage, initializer_of


def initializer(layout: DataLayout, storage: Storage, evaluate: Callable[[Value], int]) -> Value:
    """`evaluate` gives the bits of an integer, an address or an expression."""
    given = [(v, at) for member, at in storage.members.items() if (v := initializer_of(member))]
    if not given:
        return Undef(storage.type)
    image = bytearray(layout.size(storage.type))
    while given:
        value, at = given.pop()
        if isinstance(value, ConstantAggregate):
            given += [(v, at + layout.offset(value.type, n)) for n, v in enumerate(value.operands)]
        elif isinstance(value, ConstantBytes):
            image[at : at + len(value.data)] = value.data
        elif not isinstance(value, (ConstantNull, Undef)):
            bits = value.bits if isinstance(value, ConstantFloat) else evaluate(value)
            size = layout.store_size(value.type)
            image[at : at + size] = bits.to_bytes(size, "little")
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
