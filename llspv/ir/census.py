"""What some IR uses, so that a pass runs only where it has work. Each part is counted on demand."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from . import types
from .module import Module
from .types import Type
from .values import (
    COMPOUND,
    Constant,
    ConstantExpr,
    Function,
    Instruction,
    Value,
    nested_constants,
)


class Census:
    """A snapshot: take a new one after changing the IR."""

    def __init__(self, module: Module, function: Function | None = None) -> None:
        """Count the whole module, or one function."""
        self.module = module
        self.functions = [function] if function else module.functions
        self.variables = [] if function else module.variables

    @cached_property
    def by_op(self) -> dict[str, list[Instruction]]:
        found: dict[str, list[Instruction]] = {}
        for function in self.functions:
            for block in function.blocks:
                for instruction in block.instructions:
                    if instruction.op in found:
                        found[instruction.op].append(instruction)
                    else:
                        found[instruction.op] = [instruction]
        found.pop("debug", None)  # debug info never changes the code
        return found

    def having(self, *ops: str) -> Sequence[Instruction]:
        by_op = self.by_op
        if len(ops) == 1:
            return by_op.get(ops[0], ())
        return [instruction for op in ops if op in by_op for instruction in by_op[op]]

    @cached_property
    def constants(self) -> set[Value]:
        """The constants that instructions use, and their parts."""
        used = {v for group in self.by_op.values() for i in group for v in i.operands}
        found: set[Value] = {value for value in used if isinstance(value, Constant)}
        nested = [value for value in found if isinstance(value, COMPOUND)]
        return found.union(*map(nested_constants, nested))

    @cached_property
    def has_expressions(self) -> bool:
        return any(isinstance(value, ConstantExpr) for value in self.constants)

    @cached_property
    def value_types(self) -> set[Type]:
        """The types of values, and their parts."""
        found = {instruction.type for group in self.by_op.values() for instruction in group}
        found.update(value.type for value in self.constants)
        for function in self.functions:
            found.add(function.result)
            found.update(argument.type for argument in function.arguments)
        return types.closure(found)

    @cached_property
    def memory_types(self) -> set[Type]:
        """The types that are laid out in memory."""
        found = {i.element for i in self.having("alloca", "getelementptr")}
        found.update(i.type for i in self.having("load"))
        found.update(i.operands[0].type for i in self.having("store"))
        found.update(variable.value_type for variable in self.variables)
        attributes = [a.attributes for function in self.functions for a in function.arguments]
        found.update(each.pointee for each in attributes if each.pointee)
        return found

    @cached_property
    def declared_names(self) -> str:
        """The names of the module's declarations, each after a newline, to be searched at once."""
        return "".join([f"\n{f.name}" for f in self.module.functions if not f.blocks])

    def declares(self, *prefixes: str) -> bool:
        """Whether the module declares a function whose name starts so."""
        return any(f"\n{prefix}" in self.declared_names for prefix in prefixes)
