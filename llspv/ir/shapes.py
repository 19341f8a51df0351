"""Sees a type as the scalars that it is made of. A vector counts as one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from . import types
from .layout import DataLayout
from .types import ArrayType, PointerType, StructType, Type
from .values import ConstantNull, Undef, Value, zero


class Leaf(NamedTuple):
    """A scalar of an aggregate. In an array, it stands for that scalar of every element."""

    type: Type
    start: int
    end: int
    space: int | None
    """The address space, if it is a pointer or a vector of them."""


class Shapes:
    def __init__(self, layout: DataLayout) -> None:
        self.layout = layout
        self._counts: dict[Type, int] = {}
        self._scalars: dict[Type, list[tuple[int, Type]]] = {}
        self._zeros: dict[Type, list[Value]] = {}
        self._leaves: dict[Type, list[Leaf]] = {}
        self._pointers: dict[Type, bool] = {}

    # Each scalar by itself

    def count(self, type: Type) -> int:
        if type not in self._counts:
            parts = sum(map(self.count, type.parts)) if types.is_aggregate(type) else 1
            self._counts[type] = parts * type.count if isinstance(type, ArrayType) else parts
        return self._counts[type]

    def scalars(self, type: Type) -> list[tuple[int, Type]]:
        """Each scalar's offset and type."""
        if type not in self._scalars:
            members = range(types.member_count(type) if self.count(type) else 0)
            self._scalars[type] = (
                [
                    (self.layout.offset(type, index) + offset, scalar)
                    for index in members
                    for offset, scalar in self.scalars(types.member_type(type, index))
                ]
                if types.is_aggregate(type)
                else [(0, type)]
            )
        return self._scalars[type]

    def position(self, type: Type, indices: tuple[int, ...]) -> int:
        """How many scalars come before a member."""
        before = 0
        for index in indices:
            if isinstance(type, ArrayType):
                before += index * self.count(type.element)
            else:
                before += sum(map(self.count, type.parts[:index]))
            type = types.member_type(type, index)
        return before

    def blank(self, value: Value) -> list[Value] | None:
        """The scalars of `zeroinitializer` or `undef`."""
        if isinstance(value, Undef):
            return [Undef(type) for _, type in self.scalars(value.type)]
        if not isinstance(value, ConstantNull):
            return None
        if value.type not in self._zeros:
            self._zeros[value.type] = [zero(type) for _, type in self.scalars(value.type)]
        return self._zeros[value.type]

    # An array's elements as one

    def leaves(self, type: Type) -> list[Leaf]:
        if type not in self._leaves:
            self._leaves[type] = list(self._find_leaves(type))
        return self._leaves[type]

    def _find_leaves(self, type: Type) -> Iterator[Leaf]:
        if isinstance(type, ArrayType):
            rest = max(type.count - 1, 0) * self.layout.size(type.element)
            yield from (leaf._replace(end=leaf.end + rest) for leaf in self.leaves(type.element))
        elif isinstance(type, StructType):
            for index, field in enumerate(type.parts):
                at = self.layout.offset(type, index)
                for leaf in self.leaves(field):
                    yield leaf._replace(start=leaf.start + at, end=leaf.end + at)
        elif type is not types.VOID:
            space = type.scalar.space if isinstance(type.scalar, PointerType) else None
            yield Leaf(type, 0, self.layout.store_size(type), space)

    def span(self, type: Type, indices: tuple[int, ...]) -> slice:
        """Which leaves belong to a member."""
        start = 0
        for index in indices:
            if isinstance(type, StructType):
                start += sum(len(self.leaves(field)) for field in type.parts[:index])
            type = types.member_type(type, index)
        return slice(start, start + len(self.leaves(type)))

    def has_pointers(self, type: Type) -> bool:
        if type not in self._pointers:
            self._pointers[type] = any(leaf.space is not None for leaf in self.leaves(type))
        return self._pointers[type]

    def with_spaces(self, type: Type, spaces: Iterator[int]) -> Type:
        """The type with each pointer among its leaves in the next of `spaces`."""
        if not self.has_pointers(type):
            return type
        if isinstance(type, ArrayType):
            return types.array(self.with_spaces(type.element, spaces), type.count)
        if isinstance(type, StructType):
            fields = tuple(self.with_spaces(field, spaces) for field in type.parts)
            return type if fields == type.parts else types.struct(fields, type.packed)
        return type.like(types.pointer(next(spaces)))
