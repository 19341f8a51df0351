"""Replaces calls of a library's functions, found by name and signature, with instructions."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Final, NamedTuple

from ..ir import types
from ..ir.builder import Builder
from ..ir.module import Module
from ..ir.rewrite import rewrite_all
from ..ir.types import IntType, PointerType, Type
from ..ir.values import Instruction, Value
from ..options import Settings

_LETTERS: Final[dict[str, Type]] = {
    "v": types.VOID, "b": types.I1, "s": types.I16, "i": types.I32, "l": types.I64,
    "h": types.HALF, "f": types.FLOAT, "d": types.DOUBLE,
}  # fmt: skip


class Formula(NamedTuple):
    signature: str
    """A letter for the result, then one for each parameter: those of `_LETTERS`, `p` for any
    pointer, `n` for any integer and `*` for any type. `F` and `D` are two floats or doubles, in a
    struct, an array or a vector."""
    build: Callable[..., Value]
    """Takes the builder and the arguments. An integer or a pair is given the type of the call."""

    def fits(self, call: Instruction) -> bool:
        given = [call.type, *(operand.type for operand in call.operands)]
        return len(given) == len(self.signature) and all(map(_is_a, given, self.signature))


def _is_a(type: Type, letter: str) -> bool:
    if letter in _LETTERS:
        return type is _LETTERS[letter]
    if letter.isupper():
        members = range(min(types.member_count(type), 3))
        return [types.member_type(type, n) for n in members] == [_LETTERS[letter.lower()]] * 2
    return letter == "*" or isinstance(type, PointerType if letter == "p" else IntType)


def math(name: str) -> Callable[..., Value]:
    return lambda b, *arguments: b.math(name, *arguments)


def in_both_widths(rows: Mapping[str, tuple[str, Callable[..., Value]]]) -> dict[str, Formula]:
    """C's pairs: each row is for `double`, and gains a twin for `float` with an `f` after it."""
    return {
        name + suffix: Formula(signature.replace("d", suffix or "d"), build)
        for name, (signature, build) in rows.items()
        for suffix in ("", "f")
    }


def expand_calls(module: Module, settings: Settings, find: Callable[[str], Formula | None]) -> None:
    """A call that fits no formula stays, to be imported or refused."""
    names = [f for f in module.declarations if f.name not in settings.imports]
    formulas = {function: found for function in names if (found := find(function.name))}

    def visit(b: Builder, call: Instruction) -> Value | None:
        formula = formulas.get(call.callee) if call.callee else None
        if formula is None or not formula.fits(call):
            return None
        value = formula.build(b, *call.operands)
        if isinstance(call.type, IntType):
            return b.resize(value, call.type.bits, signed=value.type.bits > 1)
        if formula.signature[0].isupper():
            return b.assemble(call.type, b.members(value))
        return value

    if formulas:
        rewrite_all(module, visit, ("call",))
