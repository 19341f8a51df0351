"""Which functions and variables refer to which."""

from __future__ import annotations

from collections.abc import Iterable

from . import cfg
from .mangling import demangle
from .module import Module
from .values import (
    COMPOUND,
    Constant,
    Function,
    GlobalValue,
    GlobalVariable,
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


def callers_of(module: Module, roots: Iterable[GlobalValue]) -> set[Function]:
    """The functions that lead to one of the roots, and the roots that are functions."""
    users: dict[GlobalValue, list[GlobalValue]] = {}
    for function in module.definitions:
        for used in references(function):
            users.setdefault(used, []).append(function)
    found = cfg.postorder(roots, lambda value: users.get(value, ()))
    return {value for value in found if isinstance(value, Function)}


def builtin_name(function: Function | None) -> str:
    """What follows `__spirv_` in a builtin's name; empty for any other function."""
    name = demangle(function.name).name if function and not function.blocks else ""
    return name[8:] if name.startswith("__spirv_") else ""
