"""Functions, their blocks and their instructions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from . import op
from .entry import Operand, SPIRVEntry, flatten
from .types import SPIRVType, SPIRVTypeFunction
from .values import SPIRVValue

if TYPE_CHECKING:
    from .annotations import SPIRVLine
    from .module import SPIRVModule

TERMINATORS: Final = frozenset([
    op.Branch, op.BranchConditional, op.Switch, op.Return, op.ReturnValue, op.Unreachable,
    op.Kill, op.TerminateInvocation, op.IgnoreIntersectionKHR, op.TerminateRayKHR,
    op.EmitMeshTasksEXT,
])  # fmt: skip


class SPIRVInstruction(SPIRVValue):
    """Any instruction in a block. The grammar, not a subclass, tells one opcode from another."""

    __slots__ = ()


class SPIRVFunctionParameter(SPIRVValue):
    __slots__ = ()


class SPIRVBasicBlock(SPIRVEntry):
    """An OpLabel, and the instructions that follow it."""

    __slots__ = ("instructions",)

    def __init__(self, module: SPIRVModule, opcode: int, id: int, operands: list[Operand]) -> None:
        super().__init__(module, opcode, id, operands)
        self.instructions: list[SPIRVEntry] = []

    def flatten_children(self, flat: list[SPIRVEntry], line: SPIRVLine | None) -> None:
        flatten(self.instructions, flat, line)

    def validate(self) -> None:
        super().validate()
        code = [entry for entry in self.instructions if entry.opcode not in (op.Line, op.NoLine)]
        ends = [entry for entry in code if entry.opcode in TERMINATORS]
        self.check(bool(ends) and ends == code[-1:], "must end with its only terminator")
        for instruction in self.instructions:
            instruction.validate()


class SPIRVFunction(SPIRVValue):
    """A function; its `type` is the return type. Without blocks it is a declaration."""

    __slots__ = ("children",)

    def __init__(
        self, module: SPIRVModule, opcode: int, id: int, operands: list[Operand], type: SPIRVType
    ) -> None:
        super().__init__(module, opcode, id, operands, type)
        self.children: list[SPIRVEntry] = []
        """The parameters, then the blocks; if decoded, also any OpLine between them."""

    @property
    def parameters(self) -> list[SPIRVFunctionParameter]:
        return [child for child in self.children if isinstance(child, SPIRVFunctionParameter)]

    @property
    def blocks(self) -> list[SPIRVBasicBlock]:
        return [child for child in self.children if isinstance(child, SPIRVBasicBlock)]

    def add_block(self) -> SPIRVBasicBlock:
        block = SPIRVBasicBlock(self.module, op.Label, self.module.new_id(), [])
        self.children.append(block)
        return block

    def flatten_children(self, flat: list[SPIRVEntry], line: SPIRVLine | None) -> None:
        if self.module.has_lines:
            flatten(self.children, flat, line)
        else:
            for child in self.children:
                flat.append(child)
                if isinstance(child, SPIRVBasicBlock):
                    flat += child.instructions
        flat.append(SPIRVEntry(self.module, op.FunctionEnd, 0, []))

    def validate(self) -> None:
        super().validate()
        signature = self.reference(1)
        own = [self.type, *(parameter.type for parameter in self.parameters)]
        agrees = isinstance(signature, SPIRVTypeFunction) and own == [
            signature.return_type,
            *signature.parameter_types,
        ]
        self.check(agrees, "must agree with its function type")
        self.check(bool(self.blocks) or self.linkage_type == "Import", "needs a body or an import")
        for child in self.children:
            child.validate()
