"""Targets. Each is a record of facts; shared code reads those, and never asks for a name."""

from __future__ import annotations

from typing import Final, NamedTuple

from .ir import spaces

MAX_FIELDS: Final = 16_383
"""The specification's limit for a struct, on every target."""


class Target(NamedTuple):
    backend: str
    """The module whose `BACKEND` has the target's own stages and its translator."""
    execution_model: str
    memory_model: str
    capabilities: tuple[str, ...]
    """What every module declares."""
    forbidden_capabilities: frozenset[str]
    storage_classes: dict[int, str]
    """By address space."""
    vector_lengths: frozenset[int]
    newest_version: tuple[int, int] = (1, 6)
    extensions: frozenset[str] | None = None
    """Those that its drivers may have; None for any."""
    adds_barriers: bool = False
    """Whether a driver may put barriers of its own into loops."""


TARGETS: Final = {
    "opencl": Target(
        backend="opencl",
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
        adds_barriers=True,
    ),
    "vulkan": Target(
        backend="vulkan",
        execution_model="GLCompute",
        memory_model="GLSL450",
        capabilities=("Shader", "PhysicalStorageBufferAddresses"),
        forbidden_capabilities=frozenset(["Kernel", "Addresses", "Linkage"]),
        storage_classes={
            spaces.PRIVATE: "Private",
            spaces.GLOBAL: "PhysicalStorageBuffer",
            spaces.LOCAL: "Workgroup",
        },
        vector_lengths=frozenset([2, 3, 4]),
        newest_version=(1, 5),
        extensions=frozenset(
            [
                "SPV_EXT_shader_atomic_float_add",
                "SPV_EXT_shader_atomic_float_min_max",
                "SPV_KHR_integer_dot_product",
                "SPV_KHR_non_semantic_info",
                "SPV_KHR_shader_clock",
            ]
        ),
    ),
}
