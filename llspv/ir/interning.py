"""Keeps the table of types that the process shares from growing with every new input.

The first few thousand short ones stay for good, in a plain dictionary that anyone may read. Any
other is known only while something refers to it: a running call, a stage's table or a cache.
"""

from __future__ import annotations

from functools import partial
from threading import RLock
from typing import TYPE_CHECKING, Final
from weakref import WeakValueDictionary

from ..host import hold_across_forks

if TYPE_CHECKING:
    from .types import Type

_MOST_KEPT: Final = 2048
_LONGEST_KEPT: Final = 400
_LOCK: Final = RLock()
hold_across_forks(_LOCK)
# An instance of a compiled class cannot be referred to weakly, so each holds an anchor that can.
_PASSING: Final[WeakValueDictionary[str, partial[int]]] = WeakValueDictionary()


def share(kept: dict[str, Type], type: Type) -> Type:
    """The process's one type that is spelt as `type` is."""
    text = type.text
    with _LOCK:
        if text in kept or (len(kept) < _MOST_KEPT and len(text) <= _LONGEST_KEPT):
            return kept.setdefault(text, type)
        anchor = _PASSING.get(text)
        if anchor is None:
            anchor = type.anchor = _PASSING[text] = partial(id, type)
        found: Type = anchor.args[0]
        return found
