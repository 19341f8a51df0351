"""What a rule for an OpenCL C builtin is, and how it is found."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from ...ir.builder import Builder
from ...ir.mangling import Signature
from ...ir.types import FloatType, Type
from ...ir.values import Instruction, Value
from ...options import Settings


class Call(NamedTuple):
    instruction: Instruction
    signature: Signature
    parts: tuple[str, ...]
    """The groups of the pattern that matched the name."""
    settings: Settings

    @property
    def name(self) -> str:
        return self.signature.name

    @property
    def arguments(self) -> list[Value]:
        return self.instruction.operands

    @property
    def type(self) -> Type:
        return self.instruction.type

    def kind(self, index: int) -> str:
        """Whether an argument is a float ("F"), or a signed ("S") or unsigned ("U") integer."""
        if isinstance(self.arguments[index].type.scalar, FloatType):
            return "F"
        return "U" if self.signature.parameter(index).unsigned else "S"


Rule = Callable[[Builder, Call], Value | None]
"""Builds what stands for a call. None leaves it: a user's own overload of a builtin's name."""


def taking(count: int, rule: Rule) -> Rule:
    """`rule`, for calls with just so many arguments."""
    return lambda builder, call: rule(builder, call) if len(call.arguments) == count else None


class RuleTable:
    """Rules by name. A key with a parenthesis is a pattern, tried after the plain names."""

    def __init__(self, rules: Mapping[str, Rule]) -> None:
        self._rules = rules
        self._patterns = [key for key in rules if "(" in key]

    def find(self, name: str) -> tuple[Rule, tuple[str, ...]] | None:
        if name in self._rules:
            return self._rules[name], ()
        for pattern in self._patterns:
            # Compiling a pattern is slow, so its plain start is checked first.
            start = pattern[: pattern.index("(")]
            if name.startswith(start) and (found := re.fullmatch(pattern, name)):
                return self._rules[pattern], found.groups("")
        return None
