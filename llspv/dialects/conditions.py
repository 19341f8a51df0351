"""When each dialect has work. These are apart so that an idle dialect is never imported."""

from __future__ import annotations

from ..ir.census import Census
from ..options import Settings


def opencl(census: Census, settings: Settings) -> bool:
    return census.declares("_Z", "printf", "__translate_sampler_initializer")


def opaque_types(census: Census, settings: Settings) -> bool:
    return False


def friendly(census: Census, settings: Settings) -> bool:
    return False
