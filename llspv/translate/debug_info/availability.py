"""Tells where a value may be named. LLVM lets a debug record name any; SPIR-V does not."""

from __future__ import annotations

from ...ir import cfg
from ...libspirv import SPIRVBasicBlock, SPIRVEntry, SPIRVFunction, op


class Availability:
    """A snapshot of one function's code."""

    def __init__(self, function: SPIRVFunction) -> None:
        blocks = function.blocks
        self._places = {
            entry: (block, index)
            for block in blocks
            for index, entry in enumerate(block.instructions)
        }
        self._spans = _dominator_spans(blocks[0])

    def reaches(self, value: SPIRVEntry, user: SPIRVEntry) -> bool:
        """Whether `value` is defined on every path that leads to the instruction `user`."""
        if value.opcode == op.SampledImage:  # only an image instruction may name one
            return False
        if value not in self._places:
            return True  # a parameter, a constant or a global
        (home, defined), (block, used) = self._places[value], self._places[user]
        if home is block:
            return defined < used
        inner = self._spans.get(block)
        return inner is not None and inner[-1] in self._spans.get(home, ())


def _successors(block: SPIRVBasicBlock) -> list[SPIRVBasicBlock]:
    return [to for to in block.instructions[-1].operands if isinstance(to, SPIRVBasicBlock)]


def _dominator_spans(entry: SPIRVBasicBlock) -> dict[SPIRVBasicBlock, range]:
    """Numbers the dominator tree in postorder, and gives each block its subtree's numbers.

    The tree comes from Cooper, Harvey and Kennedy's iteration over the reverse postorder.
    """
    blocks = cfg.postorder([entry], _successors)[::-1]
    rank = {block: index for index, block in enumerate(blocks)}
    edges = [(rank[block], rank[to]) for block in blocks for to in _successors(block)]
    parents = {0: 0}
    changed = True
    while changed:
        changed = False
        for source, target in edges:
            other = old = parents.get(target, source)
            while source != other:
                source, other = min(source, other), parents[max(source, other)]
            changed |= source != old
            parents[target] = source
    children: list[list[int]] = [[] for _ in blocks]
    for index in range(1, len(blocks)):
        children[parents[index]].append(index)
    spans: dict[SPIRVBasicBlock, range] = {}
    for number, index in enumerate(cfg.postorder([0], children.__getitem__)):
        first = spans[blocks[children[index][0]]].start if children[index] else number
        spans[blocks[index]] = range(first, number + 1)
    return spans
