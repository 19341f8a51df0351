"""Keeps Python's cycle collector from walking, again and again, what will all be freed together."""

from __future__ import annotations

import gc
import os

_pauses: list[object] = []


class CollectorPause:
    """Within it nothing is collected. Only the one that turned the collector off turns it on."""

    def __enter__(self) -> None:
        if gc.isenabled():
            _pauses.append(self)
            gc.disable()

    def __exit__(self, *exception: object) -> None:
        if self in _pauses:
            gc.enable()
            _pauses.remove(self)


def _resume_in_child() -> None:
    """The thread that would have ended the pause does not exist after a fork."""
    if _pauses:
        _pauses.clear()
        gc.enable()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_resume_in_child)
