"""Entries that describe other entries: decorations, names and source lines."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import grammar
from .entry import Operand, SPIRVEntry

if TYPE_CHECKING:
    from .module import SPIRVModule


class SPIRVAnnotation(SPIRVEntry):
    """An entry whose first operand is the entry that it describes."""

    __slots__ = ()

    @property
    def target(self) -> SPIRVEntry:
        return self.reference(0)


class SPIRVDecorate(SPIRVAnnotation):
    """OpDecorate, OpDecorateId or OpDecorateString."""

    __slots__ = ()

    @property
    def kind(self) -> str:
        return grammar.name("Decoration", self.literal(1))

    @property
    def arguments(self) -> list[Operand]:
        return self.operands[2:]


class SPIRVMemberDecorate(SPIRVAnnotation):
    __slots__ = ()

    @property
    def member(self) -> int:
        return self.literal(1)

    @property
    def kind(self) -> str:
        return grammar.name("Decoration", self.literal(2))

    @property
    def arguments(self) -> list[Operand]:
        return self.operands[3:]


class SPIRVName(SPIRVAnnotation):
    __slots__ = ()

    @property
    def text(self) -> str:
        return self.string(1)


class SPIRVMemberName(SPIRVAnnotation):
    __slots__ = ()

    @property
    def member(self) -> int:
        return self.literal(1)

    @property
    def text(self) -> str:
        return self.string(2)


class SPIRVLine(SPIRVEntry):
    """A source position. Assign it to an entry's `line`; one can serve many entries."""

    __slots__ = ()

    def __init__(self, module: SPIRVModule, opcode: int, id: int, operands: list[Operand]) -> None:
        super().__init__(module, opcode, id, operands)
        module.has_lines = True

    @property
    def file(self) -> str:
        return self.reference(0).string(0)

    @property
    def number(self) -> int:
        return self.literal(1)

    @property
    def column(self) -> int:
        return self.literal(2)
