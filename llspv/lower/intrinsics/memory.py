"""Copying and filling memory, of any length, and masking a pointer."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from ...ir import memory_model as model
from ...ir import spaces, types
from ...ir.builder import Builder
from ...ir.layout import alignment_at
from ...ir.rewrite import REMOVED
from ...ir.types import I8, VOID, Type
from ...ir.values import Value, constant, integer_of
from .rules import Call, Rule, formula

_MOST_UNROLLED: Final = 16


def _length(b: Builder, length: Value) -> Value:
    return b.resize(length, b.layout.address_type.bits)


def _unit(length: Value, align: int) -> Type:
    """The widest word that both the alignment and a known length allow."""
    return types.integer(8 * alignment_at(min(align, 8), integer_of(length) or 1))


def _for_each_word(b: Builder, length: Value, unit: Type, body: Callable[[Value], object]) -> None:
    count = b.lshr(length, (unit.bits // 8).bit_length() - 1)
    known = integer_of(count)
    if known is None or known > _MOST_UNROLLED:
        b.repeat(count, body)
    else:
        for index in range(known):
            body(constant(count.type, index))


def _copy(b: Builder, call: Call) -> Value:
    target, source, length, volatile = call.arguments
    length = _length(b, length)
    align = min(call.alignment(0) or 1, call.alignment(1) or 1, 1 << 31)
    if integer_of(length) != 0:  # a constant size of zero is invalid
        access = model.ALIGNED | model.VOLATILE * bool(integer_of(volatile))
        b.builtin("CopyMemorySized", VOID, target, source, length, access, align)
    return REMOVED


def _move(b: Builder, call: Call) -> Value:
    """Copy downwards if the target lies above the source, and upwards otherwise."""
    target, source, length, _ = call.arguments
    both = {types.space_of(target.type), types.space_of(source.type)}
    memories = {spaces.GLOBAL if space in spaces.PARTS_OF_GLOBAL else space for space in both}
    if len(memories) > 1 and spaces.GENERIC not in memories:  # so they cannot overlap
        return _copy(b, call)
    length, volatile = _length(b, length), bool(integer_of(call.arguments[3]))
    unit = _unit(length, min(call.alignment(0) or 1, call.alignment(1) or 1))
    common = types.pointer(max(both))
    above = b.icmp("ugt", *(b.cast("addrspacecast", end, common) for end in (target, source)))
    last = b.sub(b.lshr(length, (unit.bits // 8).bit_length() - 1), 1)

    def move_word(index: Value) -> None:
        index = b.select(above, b.sub(last, index), index)
        word = b.load(unit, b.offset(source, index, unit), unit.bits // 8, volatile)
        b.store(word, b.offset(target, index, unit), unit.bits // 8, volatile)

    _for_each_word(b, length, unit, move_word)
    return REMOVED


def fill(b: Builder, target: Value, byte: Value, length: Value, align: int, volatile: bool) -> None:
    unit = _unit(length, align)
    word = b.mul(b.resize(byte, unit.bits), 0x0101_0101_0101_0101)
    size = unit.bits // 8
    _for_each_word(
        b, length, unit, lambda n: b.store(word, b.offset(target, n, unit), size, volatile)
    )


def _set(b: Builder, call: Call) -> Value:
    target, byte, length, volatile = call.arguments
    fill(b, target, byte, _length(b, length), call.alignment(0) or 1, bool(integer_of(volatile)))
    return REMOVED


def _set_pattern(b: Builder, call: Call) -> Value:
    target, pattern, count, volatile = call.arguments
    type, is_volatile = pattern.type, bool(integer_of(volatile))
    align = alignment_at(call.alignment(0) or 1, b.layout.size(type))
    b.repeat(
        _length(b, count), lambda n: b.store(pattern, b.offset(target, n, type), align, is_volatile)
    )
    return REMOVED


def _mask_pointer(b: Builder, pointer: Value, mask: Value) -> Value:
    """As an offset, so that the result still points into the same object."""
    address = b.resize(b.bits_of(pointer), mask.type.bits)
    return b.offset(pointer, b.sub(b.and_(address, mask), address), I8)


def _load_relative(b: Builder, table: Value, offset: Value) -> Value:
    return b.offset(table, b.load(types.I32, b.offset(table, offset)))


RULES: Final[dict[str, Rule]] = {
    **dict.fromkeys(["memcpy", "memcpy.inline"], _copy),
    **dict.fromkeys(["memset", "memset.inline"], _set),
    "memmove": _move,
    "experimental.memset.pattern": _set_pattern,
    "load.relative": formula(_load_relative, 2),
    "ptrmask": formula(_mask_pointer, 2),
}
