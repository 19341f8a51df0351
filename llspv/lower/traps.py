"""Makes `llvm.trap` end the work-item, since SPIR-V cannot end a launch.

A function that traps returns at once, and tells its caller through a flag that the kernel owns.
But a work-item that leaves while the others go on to a barrier can hang the device. So where a
barrier may follow, it does not leave: what it does after the trap is then undefined.
"""

from __future__ import annotations

from collections.abc import Callable

from ..ir import cfg, types
from ..ir.builder import Builder
from ..ir.module import Module
from ..ir.rewrite import REMOVED, prepend, rewrite
from ..ir.types import I8
from ..ir.uses import builtin_name, references
from ..ir.values import Argument, Block, Function, GlobalValue, Instruction, Value, constant, zero
from ..options import Settings
from .conditions import TRAPS
from .wrappers import split_off_bodies


def run(module: Module, settings: Settings) -> None:
    trapping = _callers(module, lambda function: function.name in TRAPS)
    code = [i for function in module.definitions for i in function.instructions()]
    called = {instruction.callee for instruction in code}
    taken = {operand for instruction in code for operand in instruction.operands}
    taken.update(named for variable in module.variables for named in references(variable))
    inner = [f for f in module.definitions if f in trapping and f in called]
    fixed = [f for f in inner if not f.is_local or f in taken]  # their signatures must stay
    inner = [f for f in inner if f not in fixed] + split_off_bodies(module, fixed)
    flags = {function: Argument(types.PTR, "trapped") for function in inner}
    waiting = _callers(module, _is_barrier)
    for function in module.definitions:
        if function in trapping or function in flags:
            _rewrite(module, function, flags, waiting)
    for function, flag in flags.items():
        function.arguments.append(flag)


def _is_barrier(function: Function) -> bool:
    name = builtin_name(function)
    return name.startswith(("ControlBarrier", "Group")) and not name.startswith("GroupNonUniform")


def _callers(module: Module, wanted: Callable[[Function], bool]) -> set[GlobalValue]:
    """The `wanted` functions, and all that lead to one."""
    users: dict[GlobalValue, list[GlobalValue]] = {}
    for function in module.definitions:
        for used in references(function):
            users.setdefault(used, []).append(function)
    roots: list[GlobalValue] = [function for function in module.functions if wanted(function)]
    return set(cfg.postorder(roots, lambda value: users.get(value, ())))


def _before_barriers(function: Function, waiting: set[GlobalValue]) -> set[Instruction]:
    """The calls that a barrier may follow, for this work-item or one that took another branch."""
    sources = cfg.predecessors(function.blocks)
    holders = [b for b in function.blocks if any(i.callee in waiting for i in b.instructions)]
    earlier = [source for holder in holders for source in sources[holder]]
    leading = set(cfg.postorder(earlier, sources.__getitem__))
    aside: list[Block] = [s for block in leading for s in block.successors if s not in holders]
    beside = cfg.postorder(aside, lambda block: [s for s in block.successors if s not in holders])
    found = {i for block in leading.union(beside) for i in block.instructions}
    for holder in holders:
        last = max(n for n, i in enumerate(holder.instructions) if i.callee in waiting)
        found.update(holder.instructions[:last])
    return found


def _rewrite(
    module: Module, function: Function, flags: dict[Function, Argument], waiting: set[GlobalValue]
) -> None:
    must_stay = _before_barriers(function, waiting)
    own: list[Value] = [flags[function]] if function in flags else []
    if not own and any(instruction.callee in flags for instruction in function.instructions()):

        def make_flag(b: Builder) -> None:
            own.append(b.alloca(I8))
            b.store(constant(I8, 0), own[0])

        prepend(module, function, make_flag)

    def leave_if(b: Builder, condition: Value) -> None:
        leave, after = b.new_block(), b.new_block()
        b.branch(condition, leave, after)
        b.block = leave
        b.ret(None if function.result is types.VOID else zero(function.result))
        b.block = after

    def visit(b: Builder, call: Instruction) -> Value | None:
        if call.callee in flags:
            call.operands = call.operands[: len(call.callee.arguments)] + own
            b.append(call)
            if call not in must_stay:
                leave_if(b, b.icmp("ne", b.load(I8, own[0]), 0))
            return call
        if not (call.callee and call.callee.name in TRAPS):
            return None
        if function in flags:
            b.store(constant(I8, 1), own[0])
        if call not in must_stay:
            leave_if(b, constant(types.I1, 1))
        return REMOVED

    rewrite(module, function, visit, ("call",))
