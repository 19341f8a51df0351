"""Entries as words."""

from __future__ import annotations

from ..errors import UnsupportedError
from .entry import MAX_WORDS, SPIRVEntry, string_words
from .values import SPIRVValue


def encode_all(entries: list[SPIRVEntry], words: list[int]) -> None:
    """Append each entry's own words. It is one loop, since a call for each would cost more."""
    start = len(words)
    for entry in entries:
        words.append(0)
        if entry.id:  # only then can it have a type
            if isinstance(entry, SPIRVValue) and (type_id := entry.type.id):
                words.append(type_id)
            words.append(entry.id)
        for operand in entry.operands:
            if type(operand) is int:
                words.append(operand)
            elif isinstance(operand, SPIRVEntry):
                words.append(operand.id)
            elif isinstance(operand, str):
                words += string_words(operand)
            else:
                words.append(operand)
        end = len(words)
        count = end - start
        if count > MAX_WORDS:
            raise UnsupportedError(
                f"{entry.opname} would take {count} words, and SPIR-V allows {MAX_WORDS}"
            )
        words[start] = count * 0x10000 + entry.opcode
        start = end
