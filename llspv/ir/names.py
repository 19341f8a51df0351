"""LLVM's quoting of names and strings. Bytes that are not UTF-8 travel as surrogate escapes."""

import re
from typing import Final

_ESCAPE: Final = re.compile(rb"\\([0-9A-Fa-f]{2}|\\)")
_NEEDS_ESCAPE: Final = re.compile(rb'[^ -~]|["\\]')
_PLAIN: Final = re.compile(r"[-A-Za-z$._][-\w$.]*", re.ASCII)


def unescape(text: str) -> bytes:
    """The bytes that the text between two quotes stands for."""
    data = text.encode("utf-8", "surrogateescape")
    if b"\\" not in data:
        return data
    return _ESCAPE.sub(lambda m: b"\\" if m[1] == b"\\" else bytes([int(m[1], 16)]), data)


def unquote(text: str) -> str:
    """A name without its sigil, or a string, with any quotes and escapes undone."""
    return unescape(text[1:-1]).decode("utf-8", "surrogateescape") if text[:1] == '"' else text


def quote(text: str | bytes) -> str:
    data = text.encode("utf-8", "surrogateescape") if isinstance(text, str) else text
    return '"' + _NEEDS_ESCAPE.sub(lambda m: b"\\%02X" % m[0][0], data).decode() + '"'


def spell(sigil: str, name: str) -> str:
    """A name as LLVM writes it, in quotes if it needs them."""
    return sigil + (name if _PLAIN.fullmatch(name) else quote(name))
