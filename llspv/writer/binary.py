"""The binary form: a header, then each instruction's words."""

import sys
from array import array

from ..libspirv import SPIRVModule
from ..libspirv.encoding import encode_all
from .layout import header, instructions


def module_words(module: SPIRVModule) -> list[int]:
    words = header(module)
    encode_all(instructions(module), words)
    return words


def write_binary(module: SPIRVModule) -> bytes:
    words = array("I", module_words(module))
    if sys.byteorder == "big":
        words.byteswap()
    return words.tobytes()
