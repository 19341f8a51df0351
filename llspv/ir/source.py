"""Turns each kind of source into IR text or bitcode, and turns away what is neither."""

from __future__ import annotations

import codecs
import os
import sys
from typing import Final

from ..errors import InvalidIRError
from .loader import printout

_BITCODE: Final = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
_OTHER_FORMATS: Final = {
    b"\x03\x02\x23\x07": "a SPIR-V binary",
    b"\x07\x23\x02\x03": "a SPIR-V binary",
    b"\x7fELF": "an ELF object file",
    b"\xcf\xfa\xed\xfe": "a Mach-O object file",
    b"!<ar": "an archive",
}


def gather(source: object) -> list[tuple[str | bytes, str]]:
    """The text (a str) or the bitcode (bytes) of each source, and a name for messages."""
    sources = source if isinstance(source, (list, tuple)) else [source]
    if not sources:
        raise InvalidIRError("the list of sources is empty")
    return [_contents(item) for item in sources]


def _contents(source: object) -> tuple[str | bytes, str]:
    if isinstance(source, os.PathLike):
        name = os.fsdecode(source)
        try:
            with open(source, "rb") as file:
                return _decode(file.read(), name), name
        except OSError as error:
            raise InvalidIRError(f"cannot read {name}: {error.strerror}") from None
    name = "<input>"
    if isinstance(source, (bytes, bytearray, memoryview)):
        return _decode(bytes(source), name), name
    if isinstance(source, str):
        return _checked(source.removeprefix("\ufeff"), name), name
    # A caller who has one of llvmlite's modules has imported its class.
    binding, ir = sys.modules.get("llvmlite.binding"), sys.modules.get("llvmlite.ir")
    if binding and isinstance(source, binding.ModuleRef):
        if source.closed:
            raise InvalidIRError("the llvmlite module has been closed, or linked into another")
        return printout(source), name
    if ir and isinstance(source, ir.Module):
        return _checked(str(source), name), name
    raise TypeError(
        "the source must be IR text, bytes, a pathlib.Path, an llvmlite module or a list of these,"
        f" not {type(source).__name__}"
    )


def _decode(data: bytes, name: str) -> str | bytes:
    if data.startswith(_BITCODE):
        return data
    if data[:4] in _OTHER_FORMATS:
        raise InvalidIRError(f"{name} is {_OTHER_FORMATS[data[:4]]}, not LLVM IR")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        try:
            return _checked(data.decode("utf-16"), name)
        except UnicodeDecodeError as error:
            raise InvalidIRError(f"{name} is damaged UTF-16: {error.reason}") from None
    return _checked(data.decode("utf-8-sig", "surrogateescape"), name)


def _checked(text: str, name: str) -> str:
    if not text or text.isspace():
        raise InvalidIRError(f"{name} is empty")
    if (at := text.find("\0")) >= 0:  # LLVM would silently stop reading there
        line, column = text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at)
        raise InvalidIRError(
            f"{name}:{line}:{column}: a NUL byte: this is not IR text, or is UTF-16 without a BOM"
        )
    return text
