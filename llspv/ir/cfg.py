"""The control-flow graph of a function, and walks that serve any graph."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeVar

from .values import Block, Function

N = TypeVar("N")


def postorder(roots: Iterable[N], successors: Callable[[N], Iterable[N]]) -> list[N]:
    """What the roots reach, each node after its successors unless they lie on a cycle."""
    order: list[N] = []
    seen: set[N] = set()
    for root in roots:
        stack = [] if root in seen else [(root, iter(successors(root)))]
        seen.add(root)
        while stack:
            for node in stack[-1][1]:
                if node not in seen:
                    seen.add(node)
                    stack.append((node, iter(successors(node))))
                    break
            else:
                order.append(stack.pop()[0])
    return order


def order_blocks(function: Function) -> None:
    """Put each block after those that dominate it, and drop the ones that nothing reaches."""
    if len(function.blocks) == 1:
        return
    # Visiting the last successor first keeps a branch's arms in the order that it names them.
    order = postorder(function.blocks[:1], lambda block: block.successors[::-1])[::-1]
    if len(order) < len(function.blocks):
        prune_phis(order)
    function.blocks = order


def prune_phis(blocks: list[Block]) -> None:
    """Remove the incoming values whose edge no longer comes from one of `blocks`."""
    for block, sources in predecessors(blocks).items():
        live = set(sources)
        for phi in block.phis():
            edges = [
                edge for edge in zip(phi.operands, phi.targets, strict=True) if edge[1] in live
            ]
            phi.operands = [value for value, _ in edges]
            phi.targets = tuple(source for _, source in edges)


def predecessors(blocks: list[Block]) -> dict[Block, list[Block]]:
    return _reversed_edges(blocks, lambda block: block.successors)


def _reversed_edges(nodes: list[N], successors: Callable[[N], Iterable[N]]) -> dict[N, list[N]]:
    found: dict[N, list[N]] = {node: [] for node in nodes}
    for node in nodes:
        for successor in dict.fromkeys(successors(node)):
            found[successor].append(node)
    return found


def dominator_tree(blocks: list[N], successors: Callable[[N], Iterable[N]]) -> dict[N, N]:
    """Each block's closest dominator; the entry is its own. `blocks` is in reverse postorder.

    This is the iteration of Cooper, Harvey and Kennedy: a block's dominator is where the paths
    from its predecessors up the tree meet, repeated until nothing changes.
    """
    rank = {block: index for index, block in enumerate(blocks)}
    sources = _reversed_edges(blocks, successors)
    parent = {blocks[0]: blocks[0]}
    changed = True
    while changed:
        changed = False
        for block in blocks[1:]:
            meet, *others = [source for source in sources[block] if source in parent]
            for other in others:
                while meet is not other:
                    if rank[meet] > rank[other]:
                        meet = parent[meet]
                    else:
                        other = parent[other]
            changed |= parent.get(block) is not meet
            parent[block] = meet
    return parent


def cycles(nodes: Iterable[N], successors: Callable[[N], Iterable[N]]) -> list[set[N]]:
    """The strongly connected components that hold a cycle."""
    edges = {node: list(successors(node)) for node in nodes}
    rank = {node: index for index, node in enumerate(postorder(edges, edges.__getitem__))}
    if all(rank[to] < rank[node] for node, targets in edges.items() for to in targets):
        return []
    import networkx  # costs a hundred small translations, so only where there is a cycle

    graph: networkx.DiGraph[N] = networkx.DiGraph()
    graph.add_edges_from((node, to) for node, targets in edges.items() for to in targets)
    components = networkx.strongly_connected_components(graph)
    return [c for c in components if len(c) > 1 or any(node in edges[node] for node in c)]
