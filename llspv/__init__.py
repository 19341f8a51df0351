"""llspv translates LLVM IR to SPIR-V.

Importing it is cheap: llvmlite and the translator are loaded by the first translation.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from .collector import CollectorPause
from .errors import Error, InvalidIRError, InvalidSPIRVError, UnsupportedError, as_error
from .libspirv import SPIRVModule
from .options import DEFAULTS, Options, Settings

if TYPE_CHECKING:
    from typing_extensions import Unpack

    # llvmlite has no type annotations, so its two kinds of module can only be Any.
    Source = str | bytes | os.PathLike[str] | Sequence[Any] | Any

__version__ = "0.1.0"
__all__ = [
    "Error",
    "InvalidIRError",
    "InvalidSPIRVError",
    "SPIRVModule",
    "UnsupportedError",
    "read_spirv",
    "to_module",
    "to_spirv",
]


def to_module(source: Source, **options: Unpack[Options]) -> SPIRVModule:
    """Translate LLVM IR to a SPIR-V module.

    `source` is IR text (a `str`, never a path), `bytes` of bitcode or text, a `pathlib.Path`, an
    `llvmlite.ir.Module`, an `llvmlite.binding.ModuleRef`, or a list of these to link. It is left
    as it was. Raises InvalidIRError or UnsupportedError with the cause and the place.
    """
    from . import pipeline

    with CollectorPause():
        return pipeline.run(source, Settings(options) if options else DEFAULTS)


def to_spirv(source: Source, **options: Unpack[Options]) -> bytes:
    """Translate LLVM IR to a SPIR-V binary. The arguments are those of `to_module`."""
    with CollectorPause():
        return _encoded(to_module(source, **options))


def _encoded(module: SPIRVModule) -> bytes:
    try:
        return module.to_bytes()
    except Exception as fault:
        raise as_error(fault) from fault.__cause__


def read_spirv(data: bytes) -> SPIRVModule:
    """Decode any producer's SPIR-V binary. Raises InvalidSPIRVError, with the word offset."""
    from .libspirv import decoder

    return decoder.read_spirv(data)
