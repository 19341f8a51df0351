"""Checks IR text for what would make LLVM end the process instead of reporting an error."""

from __future__ import annotations

import re
from itertools import accumulate
from typing import Final

from ..errors import InvalidIRError, UnsupportedError
from .cursor import MAX_SPLAT

MAX_NESTING: Final = 100
"""LLVM's parser recurses, and a thread's 512 KB stack holds about 400 levels."""

_INERT: Final = re.compile(rb'"[^"]*"|;[^\n]*')
_BRACKETS: Final = bytes.maketrans(b"[{<]}>", b"((()))")
_IRRELEVANT: Final = bytes(set(range(256)) - set(b'()[]{}<>";\n'))
_SPLAT: Final = re.compile(r"<\s*(\d{5,})\s+x[^>]*>\s*splat")
_BARE_SPIRV_TYPE: Final = re.compile(r'target\s*\(\s*"spirv\.Type"\s*\)')
_OLD_MEMORY_CALL: Final = re.compile(
    r'@"?llvm\.mem(?:cpy|move|set)\.[^(\n]*\((?:(?:[^,()\n]|\([^()\n]*\))*,){3}'
    r"\s*i32 [^\d,]*%[^,\n]*,\s*i1 [^%]"
)
_ANNOTATIONS: Final = re.compile(r"^\s*!nvvm\.annotations\s*=\s*!\s*\{([^}]*)\}", re.M)
_NODE: Final = re.compile(r"^\s*(!\d+)\s*=\s*(?:distinct\s*)?(.*)", re.M)
_ANNOTATION: Final = re.compile(
    r'!\s*\{(?:[^!]*|[^!]*"[^"]*"\s*)'
    r'(?:,\s*!"(?:grid_constant"\s*,\s*!\d+|[^"]*"\s*,\s*i\d+ -?\d+)\s*)*\}'
)


def check_text(text: str, data: bytes) -> None:
    """`data` is the same text, encoded."""
    _check_nesting(data)
    if "splat" in text and any(int(lanes[:20]) > MAX_SPLAT for lanes in _SPLAT.findall(text)):
        raise UnsupportedError(f"a splat is longer than the limit of {MAX_SPLAT} lanes")
    if '"spirv.Type"' in text and _BARE_SPIRV_TYPE.search(text):
        raise InvalidIRError('target("spirv.Type") needs an opcode, a size and an alignment')
    if "llvm.mem" in text and _OLD_MEMORY_CALL.search(text):
        raise InvalidIRError("the alignment of a five-argument llvm.mem* call must be a constant")
    if "!nvvm.annotations" in text:
        nodes = dict(_NODE.findall(text))
        for name in re.findall(r"!\d+", " ".join(_ANNOTATIONS.findall(text))):
            if name in nodes and not _ANNOTATION.match(nodes[name]):
                raise InvalidIRError(
                    f"{name} in !nvvm.annotations must be a global, then pairs of name and number"
                )


def _check_nesting(data: bytes) -> None:
    brackets = _INERT.sub(b"", data.translate(_BRACKETS, _IRRELEVANT).replace(b'""', b""))
    brackets = brackets.translate(None, b'\n"')
    # Removing the innermost pairs lowers the depth by one at most, and leaves little to count.
    outer = brackets.replace(b"()", b"")
    steps = (1 if byte == 40 else -1 for byte in outer)
    if outer.count(b"(") >= MAX_NESTING and max(accumulate(steps)) >= MAX_NESTING:
        raise UnsupportedError(f"brackets nest deeper than the limit of {MAX_NESTING}")
