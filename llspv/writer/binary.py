"""The binary form: a header, then each instruction's words."""

import sys
from array import array

from ..libspirv import SPIRVModule
from .layout import header, instructions


def module_words(module: SPIRVModule) -> list[int]:
    words = header(module)
    for entry in instructions(module):
        entry.encode(words)
    return words


def write_binary(module: SPIRVModule) -> bytes:
    words = array("I", module_words(module))
    if sys.byteorder == "big":
        words.byteswap()
    return words.tobytes()
