"""The binary form: a header, then the sections in the specification's order."""

import sys
from array import array
from typing import Final

from ..libspirv import SPIRVEntry, SPIRVFunction, SPIRVModule, op
from ..libspirv.entry import encode_all

MAGIC: Final = 0x07230203


def module_words(module: SPIRVModule) -> list[int]:
    major, minor = module.version
    words = [MAGIC, major << 16 | minor << 8, module.generator, module.bound, 0]
    for name, entries in module.sections.items():
        encode_all(_declarations_first(entries) if name == "functions" else entries, words)
    return words


def write_binary(module: SPIRVModule) -> bytes:
    words = array("I", module_words(module))
    if sys.byteorder == "big":
        words.byteswap()
    return words.tobytes()


def _declarations_first(entries: list[SPIRVEntry]) -> list[SPIRVEntry]:
    functions = [entry for entry in entries if isinstance(entry, SPIRVFunction)]
    defined = {f for f in functions if any(child.opcode == op.Label for child in f.children)}
    in_order = all(f in defined for f in functions[len(functions) - len(defined) :])
    return entries if in_order else sorted(entries, key=lambda entry: entry in defined)
