"""The OpenCL target's own stages."""

from __future__ import annotations

from typing import Final

from .lower import conditions as needs
from .stages import Backend
from .translate import translate

BACKEND: Final = Backend(
    interface={
        "lower.aliases": needs.aliases,
        "lower.reserved_names": needs.reserved_names,
        "lower.entry_points": needs.entry_points,
        "lower.local_initializers": needs.local_initializers,
        "lower.address_patching": needs.address_patching,
        "lower.expressions": needs.expressions,
        "lower.workgroup_variables": needs.workgroup_variables,
    },
    builtins={},
    finish={},
    translate=translate,
)
