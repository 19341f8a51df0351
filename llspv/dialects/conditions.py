"""When each dialect has work. These are apart so that an idle dialect is never imported."""

from __future__ import annotations

from typing import Final

from ..ir.census import Census
from ..ir.module import Module
from ..ir.uses import BUILT_IN
from ..options import Settings

_HANDLE_CALLS: Final = (
    "__translate_sampler_initializer", "__enqueue_kernel_", "__read_pipe", "__write_pipe",
    "__reserve_", "__commit_", "__work_group_", "__sub_group_", "__get_pipe_",
)  # fmt: skip
NOT_MANGLED: Final = (*_HANDLE_CALLS, "printf", "__get_kernel_", "__to_")
"""How the builtins start that clang calls by a plain name."""

_HANDLE_WORDS: Final = (
    "ocl_image", "ocl_sampler", "ocl_pipe", "ocl_reserveid", "event", "queue", "__spirv_Image",
    "__spirv_Sample", "Event", "Queue", "Pipe", "ReserveId",
)  # fmt: skip
_HANDLE_ARGUMENTS: Final = (
    "image1d",
    "image2d",
    "image3d",
    "sampler_t",
    "queue_t",
    "event_t",
    "pipe",
)
_FRIENDLY_CALLS: Final = (
    "EnqueueKernel", "GetKernel", "SDot", "UDot", "SUDot", "ConvertFToBF16", "ConvertBF16",
    "BitReverse", "Fma", "Expect", "AssumeTrue",
)  # fmt: skip
_FRIENDLY_NAMES: Final = tuple(f"__spirv_{start}" for start in _FRIENDLY_CALLS)
_HANDLE_NAMES: Final = _HANDLE_WORDS + _HANDLE_CALLS


def _holds(text: str, words: tuple[str, ...]) -> bool:
    return bool([word for word in words if word in text])


def has_blocks(module: Module) -> bool:
    return "_block_invoke" in " ".join([function.name for function in module.functions])


def opencl(census: Census, settings: Settings) -> bool:
    return census.declares("_Z", *NOT_MANGLED) or has_blocks(census.module)


def opaque_types(census: Census, settings: Settings) -> bool:
    names = " ".join([function.name for function in census.functions])
    return _holds(names, _HANDLE_NAMES) or _holds(census.module.metadata.text, _HANDLE_ARGUMENTS)


def friendly(census: Census, settings: Settings) -> bool:
    for variable in census.variables:
        if variable.name.startswith(BUILT_IN):
            return True
    names = census.declared_names
    if "__spirv_" in names and _holds(names, _FRIENDLY_NAMES):
        return True
    return ".annotation" in names
