"""Which functions and variables refer to which."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from . import cfg
from .mangling import demangle
from .module import Module
from .values import (
    COMPOUND,
    Constant,
    Function,
    GlobalValue,
    GlobalVariable,
    Instruction,
    Value,
    nested_constants,
)


def globals_in(value: Value | None) -> list[GlobalValue]:
    """The functions and variables whose addresses a constant holds."""
    if isinstance(value, COMPOUND):
        return [part for part in nested_constants(value) if isinstance(part, GlobalValue)]
    return [value] if isinstance(value, GlobalValue) else []


def references(owner: GlobalValue) -> list[GlobalValue]:
    """What a function calls or names, or a variable's initializer names."""
    if isinstance(owner, GlobalVariable):
        return globals_in(owner.initializer)
    assert isinstance(owner, Function)
    code = [instruction for instruction in owner.instructions() if instruction.op != "debug"]
    used = dict.fromkeys(v for i in code for v in i.operands if isinstance(v, Constant))
    callees = [instruction.callee for instruction in code if instruction.callee]
    return list(dict.fromkeys([*callees, *(found for v in used for found in globals_in(v))]))


def reachable(roots: Iterable[GlobalValue]) -> list[GlobalValue]:
    """The roots and all that they refer to, each after what it refers to."""
    return cfg.postorder(roots, references)


class Users:
    """`references` turned round, for asking what leads to something."""

    def __init__(self, owners: Iterable[GlobalValue]) -> None:
        self._users: dict[GlobalValue, list[GlobalValue]] = {}
        for owner in owners:
            for used in references(owner):
                self._users.setdefault(used, []).append(owner)

    def leading_to(self, roots: Iterable[GlobalValue]) -> list[Function]:
        """The functions that lead to one of the roots, and the roots that are functions."""
        found = cfg.postorder(roots, lambda value: self._users.get(value, ()))
        return [value for value in found if isinstance(value, Function)]


def callers_of(module: Module, roots: Iterable[GlobalValue]) -> set[Function]:
    """`Users.leading_to`, through the module's functions alone."""
    return set(Users(module.definitions).leading_to(roots))


def functions_with(module: Module, wanted: Callable[[Instruction], bool]) -> list[Function]:
    return [f for f in module.definitions if any(map(wanted, f.instructions()))]


def builtin_name(function: Function | None) -> str:
    """What follows `__spirv_` in a builtin's name; empty for any other function."""
    name = demangle(function.name).name if function and not function.blocks else ""
    return name[8:] if name.startswith("__spirv_") else ""
