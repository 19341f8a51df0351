"""LLVM's quoting of names and strings. Bytes that are not UTF-8 travel as surrogate escapes."""

import re
from typing import Final

# Compiled on first use, which most runs never come to.
_ESCAPE: Final = rb"\\([0-9A-Fa-f]{2}|\\)"
_NEEDS_ESCAPE: Final = rb'[^ -~]|["\\]'
_PLAIN: Final = r"(?a)[-A-Za-z$._][-\w$.]*"


def unescape(text: str) -> bytes:
    """The bytes that the text between two quotes stands for."""
    data = text.encode("utf-8", "surrogateescape")
    if b"\\" not in data:
        return data
    return re.sub(_ESCAPE, lambda m: b"\\" if m[1] == b"\\" else bytes([int(m[1], 16)]), data)


def unquote(text: str) -> str:
    """A name without its sigil, or a string, with any quotes and escapes undone."""
    return unescape(text[1:-1]).decode("utf-8", "surrogateescape") if text[:1] == '"' else text


def quote(text: str | bytes) -> str:
    data = text.encode("utf-8", "surrogateescape") if isinstance(text, str) else text
    return '"' + re.sub(_NEEDS_ESCAPE, lambda m: b"\\%02X" % m[0][0], data).decode() + '"'


def spell(sigil: str, name: str) -> str:
    """A name as LLVM writes it, in quotes if it needs them."""
    return sigil + (name if re.fullmatch(_PLAIN, name) else quote(name))
