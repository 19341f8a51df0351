"""The scopes and memory semantics that `__spirv_*` atomics and barriers take as arguments."""

from typing import Final

from . import spaces

CROSS_DEVICE: Final = 0
DEVICE: Final = 1
WORKGROUP: Final = 2
SUBGROUP: Final = 3
INVOCATION: Final = 4

ORDERINGS: Final = {
    "unordered": 0, "monotonic": 0, "acquire": 0x2, "release": 0x4, "acq_rel": 0x8, "seq_cst": 0x10,
}  # fmt: skip
"""By LLVM's names."""

MEMORY_OF_SPACE: Final = {spaces.LOCAL: 0x100, spaces.GLOBAL: 0x200}
SHARED_MEMORY: Final = 0x300
"""Workgroup and global memory together."""
