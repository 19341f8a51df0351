"""llspv translates LLVM IR to SPIR-V.

Importing it is cheap: llvmlite, the translator and the object model are loaded on first use.
"""

from __future__ import annotations

from .errors import Error, InvalidIRError, InvalidSPIRVError, UnsupportedError, as_error
from .host import Call

TYPE_CHECKING = False  # as `typing` has it, which takes longer to import than all of this
if TYPE_CHECKING:
    import os
    from collections.abc import Sequence
    from typing import Any

    from typing_extensions import Unpack

    from .keywords import Options
    from .libspirv import SPIRVModule

    # llvmlite has no type annotations, so its two kinds of module can only be Any.
    Source = str | bytes | os.PathLike[str] | Sequence[Any] | Any
else:

    def __getattr__(name):
        if name != "SPIRVModule":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from .libspirv import SPIRVModule

        return SPIRVModule

    def __dir__():
        return sorted({*globals(), *__all__})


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
    with Call():
        return _translated(source, options)


def to_spirv(source: Source, **options: Unpack[Options]) -> bytes:
    """Translate LLVM IR to a SPIR-V binary. The arguments are those of `to_module`."""
    with Call():
        return _encoded(_translated(source, options))


def _translated(source: Source, given: Options) -> SPIRVModule:
    from . import options, pipeline

    return pipeline.run(source, options.Settings(given) if given else options.DEFAULTS)


def _encoded(module: SPIRVModule) -> bytes:
    try:
        return module.to_bytes()
    except Exception as fault:
        raise as_error(fault) from fault.__cause__


def read_spirv(data: bytes) -> SPIRVModule:
    """Decode any producer's SPIR-V binary. Raises InvalidSPIRVError, with the word offset."""
    with Call():
        from .libspirv import decoder

        return decoder.read_spirv(data)
