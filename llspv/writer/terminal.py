"""Colour for text that goes to a terminal."""

import os
from typing import Final, TextIO

_COLORS: Final = {
    "result": 34, "id": 33, "number": 31, "string": 32, "comment": 90, "removed": 31, "added": 32,
}  # fmt: skip


def wants_color(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def paint(text: str, style: str) -> str:
    """`text` in the colour of `style`, or as it is if `style` is empty."""
    return f"\x1b[{_COLORS[style]}m{text}\x1b[0m" if style else text
