"""When each of Vulkan's stages has work. These are apart so that none is imported idle."""

from __future__ import annotations

from ..ir.census import Census
from ..ir.types import HALF
from ..options import Settings


def slots(census: Census, settings: Settings) -> bool:
    return "alloca" in census.by_op


def warps(census: Census, settings: Settings) -> bool:
    if not any("!intel_reqd_sub_group_size " in function.metadata for function in census.functions):
        return False
    from ..dialects.nvvm.warps import LANES, WARP_WIDE

    has_warps = any(call.text == WARP_WIDE for call in census.having("call"))
    return has_warps and settings.sub_group_size != LANES


def late_builtins(census: Census, settings: Settings) -> bool:
    """Whether lowering or a math routine has called for a builtin, or has a `half` to round."""
    if "__spirv_ocl_" in census.declared_names:
        return True
    return any(cast.type.scalar is HALF for cast in census.having("fptrunc"))


def math(census: Census, settings: Settings) -> bool:
    return "frem" in census.by_op or "__spirv_ocl_" in census.declared_names


def branches(census: Census, settings: Settings) -> bool:
    return any(len(function.blocks) > 1 for function in census.functions)
