"""Where memory lies among the 64-bit integers that stand for pointers.

A pointer to global memory is its device address. Any other has `TAG` as its high word, which no
device address has, and each kind of memory takes a quarter of what the low word can tell.
"""

from __future__ import annotations

from typing import Final

from ...ir import spaces
from ...ir.builder import Builder
from ...ir.values import Value

TAG: Final = 0x5A5A_5A5A
QUARTER_BITS: Final = 30

# The kinds of memory. The first four are also the numbers of their quarters.
TABLE: Final = 0
PRIVATE: Final = 1
WORKGROUP: Final = 2
HOST_SIZED: Final = 3
DEVICE: Final = 4
EVERY_KIND: Final = 0b11111

KINDS_OF_SPACE: Final = {
    spaces.PRIVATE: 1 << PRIVATE,
    spaces.CONSTANT: 1 << DEVICE,
    spaces.LOCAL: 1 << WORKGROUP | 1 << HOST_SIZED,
    spaces.GENERIC: EVERY_KIND,
    **dict.fromkeys([spaces.GLOBAL, *spaces.PARTS_OF_GLOBAL], 1 << DEVICE),
}
"""As sets of bits. A table counts for the space that it is declared in."""


def start_of(kind: int) -> int:
    return TAG << 32 | kind << QUARTER_BITS


def lies_in(b: Builder, address: Value, space: int) -> Value:
    """Whether an address is of private memory, of workgroup memory, or else of neither."""
    quarter = b.sub(b.lshr(address, QUARTER_BITS), TAG << 2)
    if space == spaces.PRIVATE:
        return b.icmp("eq", quarter, PRIVATE)
    if space == spaces.LOCAL:
        return b.icmp("ule", b.sub(quarter, WORKGROUP), HOST_SIZED - WORKGROUP)
    return b.icmp("ugt", b.sub(quarter, PRIVATE), HOST_SIZED - PRIVATE)


def is_device(b: Builder, address: Value) -> Value:
    return b.icmp("ne", b.resize(b.lshr(address, 32), 32), TAG)
