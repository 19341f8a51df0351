"""Keeps of an exception only its status.

Numba describes an exception through the `excinfo` parameter, with pointers that only CPython could
use. A wrapper then raises it, and there the work-item ends instead. A call into CPython on any
other path, such as `print`, stays, and is refused.
"""

from __future__ import annotations

from typing import Final

from ...ir import cfg, types
from ...ir.builder import Builder
from ...ir.module import Module
from ...ir.rewrite import replace_uses
from ...ir.types import I32, VOID
from ...ir.values import Block, Function, Instruction, Value, constant, zero
from ..editing import trap
from ..kernels import TRAPPED, report

_DESCRIPTIONS: Final = (".const.picklebuf.", ".const.pickledata.", "__excinfo_unwrap_args")
_RAISING: Final = (
    "PyErr_Set", "PyErr_Format", "PyErr_NoMemory", "PyErr_WriteUnraisable", "Py_FatalError",
    "numba_do_raise", "numba_fatal_error",
)  # fmt: skip
_CPYTHON: Final = ("Py", "_Py", "numba_gil_", "numba_unpickle", *_RAISING)


def remove(module: Module) -> None:
    symbols = [*module.variables, *module.functions]
    nulls: dict[Value, Value] = {
        v: zero(v.type) for v in symbols if v.name.startswith(_DESCRIPTIONS)
    }
    calls_python = any(function.name.startswith(_CPYTHON) for function in module.declarations)
    for function in module.definitions:
        if nulls:
            replace_uses(function, nulls)
        if [argument.name for argument in function.arguments[1:2]] == ["excinfo"]:
            _drop_stores(function, function.arguments[1])
        if calls_python:
            _end_error_paths(module, function)


def _drop_stores(function: Function, pointer: Value) -> None:
    if pointer.type is types.PTR:
        for block in function.blocks:
            code = block.instructions
            block.instructions = [
                i for i in code if i.op != "store" or i.operands[1] is not pointer
            ]


def _calls(instruction: Instruction, prefixes: tuple[str, ...]) -> bool:
    callee = instruction.callee
    return callee is not None and not callee.blocks and callee.name.startswith(prefixes)


def _doomed(function: Function) -> set[Block]:
    """The blocks from which every path raises."""
    if function.name.startswith("cfunc."):  # it has no other business with CPython
        return set(function.blocks)
    doomed: set[Block] = set()
    for block in function.blocks[::-1]:
        after, code = block.successors, block.instructions
        ends = doomed.issuperset(after) if after else code[-1].op == "unreachable"
        if ends or any(_calls(instruction, _RAISING) for instruction in code):
            doomed.add(block)
    return doomed


def _end_error_paths(module: Module, function: Function) -> None:
    doomed = _doomed(function)
    for block in [block for block in function.blocks if block in doomed]:
        code = block.instructions
        first = next((n for n, i in enumerate(code) if _calls(i, _CPYTHON)), None)
        if first is None:
            continue
        b = Builder(module, function, block)
        b.origin, block.instructions = code[first], code[:first]
        if function.is_kernel:
            report(b, constant(I32, TRAPPED))
            b.ret()
        else:
            trap(b)
            b.emit("unreachable", VOID)
    cfg.prune_phis(function.blocks)
    cfg.order_blocks(function)
