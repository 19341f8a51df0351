"""Intel's sub-group shuffles, block reads and writes, and `bfloat16` conversions."""

from __future__ import annotations

from typing import Final

from ...ir.builder import Builder
from ...ir.types import PointerType
from ...ir.values import Value
from .rules import Call, RuleTable, instruction, pointing_to, typed


def _block(b: Builder, call: Call) -> Value:
    direction = call.parts[0].title()
    if not isinstance(call.arguments[0].type, PointerType):
        return b.builtin(f"SubgroupImageBlock{direction}INTEL", call.type, *call.arguments)
    data = call.type if direction == "Read" else call.arguments[-1].type
    access = b.builtin(f"SubgroupBlock{direction}INTEL", call.type, *call.arguments)
    return pointing_to(access, data.scalar, 0)


def _media_write(b: Builder, call: Call) -> Value:
    *place, data, image = call.arguments
    return b.builtin("SubgroupImageMediaBlockWriteINTEL", call.type, image, *place, data)


def _media_read(b: Builder, call: Call) -> Value:
    *place, image = call.arguments
    return b.builtin("SubgroupImageMediaBlockReadINTEL", call.type, image, *place)


_LANES: Final = "(?:2|3|4|8|16)?"
_DATA: Final = f"(?:_u[csil])?{_LANES}"
_GROUP: Final = "intel_sub_group"
RULES: Final = RuleTable(
    {
        f"{_GROUP}_shuffle": typed("G T(T, uint)", instruction("SubgroupShuffleINTEL")),
        f"{_GROUP}_shuffle_xor": typed("G T(T, uint)", instruction("SubgroupShuffleXorINTEL")),
        f"{_GROUP}_shuffle_up": typed("G T(T, T, uint)", instruction("SubgroupShuffleUpINTEL")),
        f"{_GROUP}_shuffle_down": typed("G T(T, T, uint)", instruction("SubgroupShuffleDownINTEL")),
        f"{_GROUP}_block_(read){_DATA}": typed("I T(^); I T(image, int2)", _block),
        f"{_GROUP}_block_(write){_DATA}": typed("I void(*, T); I void(image, int2, T)", _block),
        f"{_GROUP}_media_block_read{_DATA}": typed("I T(int2, int, int, image)", _media_read),
        f"{_GROUP}_media_block_write{_DATA}": typed(
            "I void(int2, int, int, T, image)", _media_write
        ),
        f"intel_convert_bfloat16{_LANES}_as_ushort{_LANES}": typed(
            "float shortn(T)", instruction("ConvertFToBF16INTEL")
        ),
        f"intel_convert_as_bfloat16{_LANES}_float{_LANES}": typed(
            "float T(shortn)", instruction("ConvertBF16ToFINTEL")
        ),
    }
)
