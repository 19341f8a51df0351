"""Targets. Each is a record of facts; shared code reads those, and never asks for a name."""

from __future__ import annotations

from typing import Final, NamedTuple

from .ir import spaces

MAX_FIELDS: Final = 16_383
"""The specification's limit for a struct, on every target."""


class Target(NamedTuple):
    execution_model: str
    memory_model: str
    capabilities: tuple[str, ...]
    """What every module declares."""
    forbidden_capabilities: frozenset[str]
    storage_classes: dict[int, str]
    """By address space."""
    vector_lengths: frozenset[int]


TARGETS: Final = {
    "opencl": Target(
        execution_model="Kernel",
        memory_model="OpenCL",
        capabilities=("Addresses", "Kernel"),
        forbidden_capabilities=frozenset(["Shader", "VulkanMemoryModel"]),
        storage_classes={
            spaces.PRIVATE: "Function",
            spaces.GLOBAL: "CrossWorkgroup",
            spaces.CONSTANT: "UniformConstant",
            spaces.LOCAL: "Workgroup",
            spaces.GENERIC: "Generic",
        },
        vector_lengths=frozenset([2, 3, 4, 8, 16]),
    ),
}
