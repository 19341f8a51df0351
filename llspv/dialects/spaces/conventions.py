"""What the numbers of address spaces mean to each producer."""

from __future__ import annotations

from typing import Final, NamedTuple

from ...errors import UnsupportedError
from ...ir.module import Module
from ...ir.spaces import CONSTANT, GENERIC, GLOBAL, LOCAL, PRIVATE
from ...options import Settings
from ..producers import is_flat, is_nvvm


class Convention(NamedTuple):
    fixed: dict[int, int]
    """The numbers that tell where a pointer points, with SPIR's number for each."""
    inferred: dict[int, int]
    """The other numbers, with what each means where other modules can see it."""

    def outer(self, space: int) -> int:
        if space not in self.fixed and space not in self.inferred:
            raise UnsupportedError(f"address space {space} has no SPIR-V storage class")
        return self.fixed[space] if space in self.fixed else self.inferred[space]


_NAMED: Final = {GLOBAL: GLOBAL, CONSTANT: CONSTANT, LOCAL: LOCAL}
_SPIR: Final = Convention({**_NAMED, **{n: n for n in range(5, 10)}}, {0: PRIVATE, 4: GENERIC})
_HOST: Final = Convention(_NAMED, {0: GENERIC, 4: GENERIC})
# CUDA's constant memory (4) is inferred, since it may meet other memory and SPIR-V's may not.
_NVVM: Final = Convention({1: GLOBAL, 3: LOCAL, 5: PRIVATE}, {0: GENERIC, 4: GLOBAL, 101: GENERIC})


def convention_of(module: Module, settings: Settings) -> Convention:
    return _NVVM if is_nvvm(module) else _HOST if is_flat(module, settings) else _SPIR
