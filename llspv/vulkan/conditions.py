"""When each of Vulkan's stages has work. These are apart so that none is imported idle."""

from __future__ import annotations

from ..ir.census import Census
from ..options import Settings


def slots(census: Census, settings: Settings) -> bool:
    return "alloca" in census.by_op


def builtins(census: Census, settings: Settings) -> bool:
    return True


def math(census: Census, settings: Settings) -> bool:
    return "frem" in census.by_op or "__spirv_ocl_" in census.declared_names


def branches(census: Census, settings: Settings) -> bool:
    return any(len(function.blocks) > 1 for function in census.functions)
