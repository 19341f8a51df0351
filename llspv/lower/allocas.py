"""Makes every alloca one private object in the entry block, where its size allows.

One whose size comes from spec constants stays where it is, and so does any other that needs a real
stack, if SPV_INTEL_variable_length_array gives one.

An alloca in a loop gives fresh memory each round. One slot serves them all unless an address
lives on into the next round, which it can do only in memory or through a phi on an edge that leads
back to, or past, the alloca's block.
"""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property

from ..errors import UnsupportedError
from ..ir import cfg, spaces, types
from ..ir.builder import Builder
from ..ir.module import Module
from ..ir.private_addresses import accesses, move_addresses
from ..ir.rewrite import rewrite
from ..ir.uses import builtin_name
from ..ir.values import Block, Function, Instruction, Value, constant, integer_of
from ..options import Settings
from .legality import MACHINE_WIDTHS

_READERS = frozenset(["load", "icmp", "debug", "ret"])
_MISPLACED = (
    "an alloca must be in address space 0 (private) or 4 (generic), "
    "unless only this function's loads and stores use it"
)


def run(module: Module, settings: Settings) -> None:
    for function in module.definitions:
        _hoist(module, function, settings.permits("VariableLengthArrayINTEL"))


def _hoist(module: Module, function: Function, has_stack: bool) -> None:
    flow = _Flow(function)
    home = {i: block for block in function.blocks for i in block.instructions if i.op == "alloca"}
    late = [slot for slot, block in home.items() if block is not function.blocks[0]]
    cycles = cfg.cycles(function.blocks, lambda block: block.successors) if late else []
    in_loops = [slot for slot in late if any(home[slot] in cycle for cycle in cycles)]
    kept = {slot for slot in in_loops if flow.outlives_round(slot)}
    misplaced: dict[Value, Value] = {}

    def visit(b: Builder, slot: Instruction) -> Value | None:
        count = integer_of(slot.operands[0]) if slot.operands else 1
        is_specialized = count is None and _depends_on_spec_constant(slot)
        if count is None and not is_specialized and not has_stack:
            raise UnsupportedError(
                "the size of an alloca must be a constant, unless the extension is allowed "
                "with --spirv-ext=+SPV_INTEL_variable_length_array"
            )
        if slot in kept and (is_specialized or not has_stack):
            raise UnsupportedError(
                "an alloca in a loop may still be in use when it runs again, "
                "and SPIR-V has one slot for all rounds; move it out of the loop"
            )
        if count is None or slot in kept:
            size = slot.operands[0] if slot.operands else constant(types.I32, 1)
            size = size if size.type.bits in MACHINE_WIDTHS else b.resize(size, 64)
            new = b.append(slot.copy([size], types.PTR))
        else:
            new = b.alloca(types.array(slot.element, count) if slot.operands else slot.element)
        new.name, new.align, new.metadata = slot.name, slot.align, slot.metadata
        if types.space_of(slot.type) in (spaces.PRIVATE, spaces.GENERIC):
            return b.cast("addrspacecast", new, slot.type)
        misplaced[slot] = new
        return slot

    rewrite(module, function, visit, ("alloca",))
    if misplaced:
        move_addresses(module, function, misplaced, accesses, _MISPLACED)


def _depends_on_spec_constant(slot: Instruction) -> bool:
    def sources(value: Instruction) -> list[Instruction]:
        return [operand for operand in value.operands if isinstance(operand, Instruction)]

    return any(builtin_name(i.callee) == "SpecConstant" for i in cfg.postorder([slot], sources))


class _Flow:
    """Follows an address through what is computed from it."""

    def __init__(self, function: Function) -> None:
        self.function = function

    @cached_property
    def users(self) -> dict[Value, list[Instruction]]:
        found: dict[Value, list[Instruction]] = defaultdict(list)
        for instruction in self.function.instructions():
            for operand in instruction.operands:
                found[operand].append(instruction)
        return found

    @cached_property
    def rank(self) -> dict[Value, int]:
        blocks = enumerate(self.function.blocks)
        return {instruction: rank for rank, block in blocks for instruction in block.instructions}

    def derived(self, address: Value) -> list[Value]:
        def results(value: Value) -> list[Value]:
            return [user for user in self.users[value] if _passes_on(user)]

        return cfg.postorder([address], results)

    def outlives_round(self, slot: Instruction) -> bool:
        addresses = self.derived(slot)
        if self.is_freed_each_round(slot):
            return False
        phis = [v for v in addresses if isinstance(v, Instruction) and v.op == "phi"]
        return any(self.rank[phi] <= self.rank[slot] for phi in phis) or self.stores(slot, set())

    def is_freed_each_round(self, slot: Instruction) -> bool:
        """Whether every way from the alloca back to it frees its memory."""
        place = {instruction: n for n, instruction in enumerate(self.function.instructions())}

        def frees(call: Instruction) -> bool:
            operand = call.operands[-1] if call.operands else None
            if _calls(call, "llvm.stackrestore") and isinstance(operand, Instruction):
                return _calls(operand, "llvm.stacksave") and place[operand] < place[slot]
            return _calls(call, "llvm.lifetime.end") and operand is slot

        home = self.function.blocks[self.rank[slot]]

        def onward(block: Block) -> tuple[Block, ...]:
            return () if any(map(frees, block.instructions)) else block.successors

        return home not in cfg.postorder(onward(home), onward)

    def stores(self, address: Value, active: set[Value]) -> bool:
        """Whether the address may be written to memory, here or in a callee."""
        if address in active:
            return False
        active.add(address)
        for value in self.derived(address):
            for user in self.users[value]:
                for index in (n for n, operand in enumerate(user.operands) if operand is value):
                    if _stored_by(user, index, active):
                        return True
        return False


def _calls(instruction: Instruction, prefix: str) -> bool:
    return instruction.callee is not None and instruction.callee.name.startswith(prefix)


def _passes_on(user: Instruction) -> bool:
    if user.op == "call":  # it may return what it was given
        return any(isinstance(type, types.PointerType) for type in types.closure([user.type]))
    return user.op not in _READERS and user.type is not types.VOID and not user.atomic


def _stored_by(user: Instruction, index: int, active: set[Value]) -> bool:
    if user.op == "store":
        return index == 0
    if user.op in ("atomicrmw", "cmpxchg"):
        return index > 0
    callee = user.callee
    if callee is None or index >= len(callee.arguments):
        return user.op == "call.indirect"
    parameter = callee.arguments[index]
    if callee.blocks:
        return _Flow(callee).stores(parameter, active)
    harmless = builtin_name(callee) or callee.name.startswith("llvm.")
    return not harmless and parameter.attributes.arguments.get("captures") != "none"
