"""OpLine for each instruction, which needs no debug-info set."""

from __future__ import annotations

from typing import Final, NamedTuple

from ...ir.metadata import Node
from ...ir.values import Function, Instruction
from ...libspirv import SPIRVLine, op
from ..context import FunctionContext, ModuleContext
from .sources import path_of

MERGES: Final = frozenset([op.LoopMerge, op.SelectionMerge, op.LoopControlINTEL])
"""Nothing may stand between one of these and its branch."""


class Location(NamedTuple):
    node: Node
    file: Node | None
    line: SPIRVLine
    """The same object for equal positions, so that OpLine is not repeated."""


class Lines:
    def __init__(self, context: ModuleContext) -> None:
        self._context = context
        self._locations: dict[Node, Location] = {}
        self._lines: dict[tuple[Node | None, int, int], SPIRVLine] = {}

    def location(self, owner: Instruction | Function) -> Location | None:
        node = self._context.ir.metadata.attached(owner, "dbg")
        if node is None:
            return None
        found = self._locations.get(node)
        if found is None:
            scope = node.node("scope") if node.kind == "DILocation" else node
            file = scope.node("file") if scope else None
            key = file, node.integer("line"), node.integer("column")
            if key not in self._lines:
                self._lines[key] = self._context.spirv.add_line(path_of(file), *key[1:])
            found = self._locations[node] = Location(node, file, self._lines[key])
        return found

    def mark(self, body: FunctionContext) -> None:
        """Give the function, and each entry in it, its `line`."""
        if start := self.location(body.ir):
            body.function.line = start.line
        for instruction, entries in body.origins.items():
            if location := self.location(instruction):
                for entry in entries:
                    entry.line = location.line
                if instruction.op == "alloca" and not entries:
                    body.values[instruction].line = location.line
        for block in body.function.blocks:
            *code, last = block.instructions
            if code and code[-1].opcode in MERGES:
                code[-1].line = last.line
