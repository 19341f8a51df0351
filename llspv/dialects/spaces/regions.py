"""Regions of memory, and the sets of them that a value may point into."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from typing import Final

from ...ir.spaces import GENERIC, GLOBAL
from ...ir.values import Value


class Region:
    """A stack slot, a variable, or all the memory of one address space that others own."""

    __slots__ = ("contents", "movable", "owner", "space")

    def __init__(self, space: int, owner: Value | None = None, movable: bool = False) -> None:
        self.space, self.owner = space, owner
        self.movable = movable
        """Whether it may leave constant memory for global memory."""
        self.contents: dict[tuple[int, int], Origins] = {}


Origins = dict[Region, int | None]
"""Shared, so never changed."""
Facts = tuple[Origins, ...]
"""The origins of each leaf of a value."""

NUMBER: Final = Region(GLOBAL)
NOWHERE: Final[Origins] = {}
PLAIN: Final[Origins] = {NUMBER: None}


def join(old: Origins, new: Origins) -> Origins:
    """Returns `old` itself if `new` adds nothing."""
    if old is new or not new:
        return old
    if not old:
        return new
    grown = {
        region: None if region in old else offset
        for region, offset in new.items()
        if region not in old or old[region] not in (None, offset)
    }
    return {**old, **grown} if grown else old


def join_all(many: Iterable[Origins]) -> Origins:
    return reduce(join, many, NOWHERE)


def space_of(origins: Origins) -> int | None:
    found = {region.space for region in origins}
    return GENERIC if len(found) > 1 else found.pop() if found else None


def displaced(origins: Origins, distance: int | None) -> Origins:
    if distance == 0 or all(offset is None for offset in origins.values()):
        return origins
    return {
        r: None if at is None or distance is None else at + distance for r, at in origins.items()
    }
