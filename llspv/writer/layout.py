"""The header, and the order of the instructions, that every form of output shares."""

from ..libspirv import SPIRVEntry, SPIRVFunction, SPIRVModule, op
from ..libspirv.entry import flatten
from ..libspirv.grammar import MAGIC


def header(module: SPIRVModule) -> list[int]:
    major, minor = module.version
    return [MAGIC, major << 16 | minor << 8, module.generator, module.bound, module.schema]


def instructions(module: SPIRVModule) -> list[SPIRVEntry]:
    """Every instruction, in the specification's order.

    A decoded module keeps its producer's order, right or wrong, until its sections change.
    """
    entries = list(module)
    if module.as_read and module.as_read[0] == entries:
        entries = module.as_read[1]
    elif functions := module.sections["functions"]:  # the last section
        entries[-len(functions) :] = sorted(functions, key=_follows_declarations)
    flat: list[SPIRVEntry] = []
    flatten(entries, flat)
    return flat


def _follows_declarations(entry: SPIRVEntry) -> bool:
    if not isinstance(entry, SPIRVFunction):
        return True
    return any(child.opcode == op.Label for child in entry.children)
