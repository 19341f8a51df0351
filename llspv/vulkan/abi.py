"""The numbers of the Vulkan ABI, and a kernel's record of where its parameters lie.

The record rides on the kernel as an attribute, and ends as an OpString, where reflection finds it:
the module's own types do not tell of unused parameters, nor which words are addresses.
"""

from __future__ import annotations

import json
from typing import Final, NamedTuple

from ..ir.names import quote, unquote
from ..ir.values import Function

PUSH_CONSTANT_BYTES: Final = 128
WORKGROUP_SIZE_IDS: Final = (65_000, 65_001, 65_002)
FIRST_MEMORY_ID: Final = 65_003

_ATTRIBUTE: Final = '"llspv.block"'


class Field(NamedTuple):
    """In the order of `reflection.Parameter`."""

    name: str
    kind: str
    size: int
    alignment: int
    address_space: str | None
    offset: int | None
    spec_id: int | None


class Block(NamedTuple):
    size: int
    fields: list[Field]

    @property
    def spills(self) -> bool:
        return self.size > PUSH_CONSTANT_BYTES


def attach(kernel: Function, block: Block) -> None:
    record = {"block_size": block.size, "spills": block.spills, "parameters": block.fields}
    arguments = {**kernel.attributes.arguments, _ATTRIBUTE: quote(json.dumps(record))}
    kernel.attributes = kernel.attributes._replace(arguments=arguments)


def record(kernel: Function, sub_group_size: int | None) -> str:
    """The text of the kernel's OpString."""
    fields = json.loads(unquote(kernel.attributes.arguments[_ATTRIBUTE]))
    whole = {"name": kernel.name, "sub_group_size": sub_group_size, **fields}
    return "llspv.kernel " + json.dumps(whole, separators=(",", ":"))
