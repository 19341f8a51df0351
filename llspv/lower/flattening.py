"""Restates a type or a constant as plain words, with the same bytes in memory."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from ..errors import UnsupportedError
from ..ir import types
from ..ir import values as ir
from ..ir.layout import DataLayout
from ..ir.types import Type
from ..ir.values import Value
from ..targets import MAX_FIELDS
from .legality import MAX_PARTS, is_odd_integer

_LONGEST_GAP: Final = 1024  # bytes of zeros that are spelt out


def storage_type(layout: DataLayout, type: Type) -> Type:
    """Words as wide as the type's alignment. SPIR-V has nothing of size zero."""
    step = min(layout.align(type), 8)
    count = max(layout.size(type) // step, 1)
    word = types.integer(8 * step)
    return word if count == 1 else types.array(word, count)


def flatten(layout: DataLayout, value: Value) -> Value:
    """A packed struct of word arrays, and of the addresses and long runs of zeros between them."""
    if isinstance(value, ir.ConstantNull):
        return ir.zero(storage_type(layout, value.type))
    image = _Image(layout)
    for at, piece in pieces(layout, value, 0):
        image.put(at, piece)
    image.advance(max(layout.size(value.type), 1))
    parts = image.flush()
    while len(parts) > 1:
        parts = [_packed(parts[at : at + MAX_FIELDS]) for at in range(0, len(parts), MAX_FIELDS)]
    return parts[0]


class _Image:
    """Is filled from the lowest address up, and takes no room for what is left blank."""

    def __init__(self, layout: DataLayout) -> None:
        self._layout = layout
        self._parts: list[Value] = []
        self._bytes = bytearray()
        self._end = 0

    def flush(self) -> list[Value]:
        self._parts += _words(bytes(self._bytes))
        self._bytes.clear()
        return self._parts

    def advance(self, to: int) -> None:
        gap, self._end = to - self._end, to
        if gap > _LONGEST_GAP:
            padding = -len(self._bytes) % 4
            blank, gap = (gap - padding) // 4 * 4, (gap - padding) % 4
            self._bytes += bytes(padding)
            self.flush().append(ir.zero(types.array(types.I8, blank)))
        self._bytes += bytes(gap)

    def put(self, at: int, piece: bytes | Value) -> None:
        self.advance(at)
        if isinstance(piece, bytes):
            self._bytes += piece
            self._end += len(piece)
        else:
            self.flush().append(piece)
            self._end += self._layout.store_size(piece.type)


def pieces(layout: DataLayout, value: Value, at: int) -> Iterator[tuple[int, bytes | Value]]:
    """The bytes and the addresses in a constant that lies `at` an offset, from the lowest up."""
    type = value.type
    if isinstance(value, ir.ConstantBytes):
        yield at, value.data
    elif isinstance(value, ir.ConstantAggregate) and not (type.lanes and type.bits % 8):
        for index, member in enumerate(value.operands):
            yield from pieces(layout, member, at + layout.offset(type, index))
    elif isinstance(value, (ir.GlobalValue, ir.ConstantExpr)) and not is_odd_integer(type):
        yield at, value
    elif not isinstance(value, (ir.ConstantNull, ir.Undef)):
        yield at, _bits(value).to_bytes(layout.store_size(type), "little")


def paint(
    layout: DataLayout, value: Value, at: int, image: bytearray, addresses: list[tuple[int, Value]]
) -> None:
    for start, piece in pieces(layout, value, at):
        if isinstance(piece, bytes):
            image[start : start + len(piece)] = piece
        else:
            addresses.append((start, piece))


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
