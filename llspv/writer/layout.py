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
    functions = module.sections["functions"]  # the last section
    first = len(entries) - len(functions)
    if module.as_read and module.as_read[0] == entries:
        entries = module.as_read[1]
    else:
        entries[first:] = sorted(functions, key=_follows_declarations)
    if module.has_lines or module.as_read:
        first = 0
    flat = entries[:first]  # these have neither lines nor children
    flatten(entries[first:], flat)
    return flat


def _follows_declarations(entry: SPIRVEntry) -> bool:
    if not isinstance(entry, SPIRVFunction):
        return True
    children = entry.children  # a block is last, unless a decoded line follows it
    if children and children[-1].opcode == op.Label:
        return True
    return op.Label in [child.opcode for child in children]
