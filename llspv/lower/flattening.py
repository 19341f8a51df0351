"""Restates a type or a constant as plain words, with the same bytes in memory."""

from __future__ import annotations

from typing import Final

from ..errors import UnsupportedError
from ..ir import types
from ..ir import values as ir
from ..ir.layout import DataLayout
from ..ir.types import Type
from ..ir.values import Value
from ..targets import MAX_FIELDS
from .legality import MAX_PARTS, is_odd_integer

MAX_BYTES: Final = 1 << 28


def storage_type(layout: DataLayout, type: Type) -> Type:
    """Words as wide as the type's alignment. SPIR-V has nothing of size zero."""
    step = min(layout.align(type), 8)
    count = max(layout.size(type) // step, 1)
    word = types.integer(8 * step)
    return word if count == 1 else types.array(word, count)


def flatten(layout: DataLayout, value: Value) -> Value:
    """A packed struct of word arrays and of the addresses between them."""
    if isinstance(value, ir.ConstantNull):
        return ir.zero(storage_type(layout, value.type))
    size = max(layout.size(value.type), 1)
    if size > MAX_BYTES:
        raise UnsupportedError(f"an initializer is larger than the limit of {MAX_BYTES} bytes")
    image = bytearray(size)
    addresses: list[tuple[int, Value]] = []
    _paint(layout, value, 0, image, addresses)
    parts: list[Value] = []
    start = 0
    for offset, address in addresses:
        parts += [*_words(bytes(image[start:offset])), address]
        start = offset + layout.store_size(address.type)
    parts += _words(bytes(image[start:]))
    while len(parts) > 1:
        parts = [_packed(parts[at : at + MAX_FIELDS]) for at in range(0, len(parts), MAX_FIELDS)]
    return parts[0]


def _paint(
    layout: DataLayout, value: Value, at: int, image: bytearray, addresses: list[tuple[int, Value]]
) -> None:
    type = value.type
    if isinstance(value, ir.ConstantBytes):
        image[at : at + len(value.data)] = value.data
    elif isinstance(value, ir.ConstantAggregate) and not (type.lanes and type.bits % 8):
        for index, member in enumerate(value.operands):
            _paint(layout, member, at + layout.offset(type, index), image, addresses)
    elif isinstance(value, (ir.GlobalValue, ir.ConstantExpr)) and not is_odd_integer(type):
        addresses.append((at, value))
    elif not isinstance(value, (ir.ConstantNull, ir.Undef)):
        size = layout.store_size(type)
        image[at : at + size] = _bits(value).to_bytes(size, "little")


def _bits(value: Value) -> int:
    if isinstance(value, ir.ConstantAggregate):
        return sum(_bits(lane) << n * value.type.bits for n, lane in enumerate(value.operands))
    if isinstance(value, ir.ConstantExpr):
        raise UnsupportedError(f"an initializer cannot hold an address as an {value.type}")
    if value.type in types.HOST_ONLY:
        raise UnsupportedError(f"the type {value.type} has no SPIR-V form")
    if isinstance(value, ir.ConstantFloat):
        return value.bits
    return value.value if isinstance(value, ir.ConstantInt) else 0


def _words(data: bytes) -> list[Value]:
    if not any(data):
        return [ir.zero(types.array(types.I8, len(data)))] if data else []
    if len(data) % 4:
        return [
            ir.ConstantBytes(data[at : at + MAX_PARTS]) for at in range(0, len(data), MAX_PARTS)
        ]
    numbers = [int.from_bytes(data[at : at + 4], "little") for at in range(0, len(data), 4)]
    word: dict[int, Value] = {number: ir.ConstantInt(types.I32, number) for number in set(numbers)}
    runs = [numbers[at : at + MAX_PARTS] for at in range(0, len(numbers), MAX_PARTS)]
    return [
        ir.ConstantAggregate(types.array(types.I32, len(r)), [word[n] for n in r]) for r in runs
    ]


def _packed(parts: list[Value]) -> Value:
    return ir.ConstantAggregate(types.struct((part.type for part in parts), packed=True), parts)
