"""What a call has to arrange with the process that it runs in: the cycle collector, and forks.

Python's cycle collector would walk, again and again, what will all be freed together, so it rests
during a call.

A forked child has only the thread that forked. Whatever another thread held stays held for ever:
llvmlite's lock, or Python's own lock on a stage that is half imported. So a fork waits for the
calls on other threads to end, and new ones wait for the fork.
"""

from __future__ import annotations

import gc
import os
import time
from _thread import RLock, get_ident

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Final

_PATIENCE: Final = 5.0
"""Seconds. The call that a fork waits for might itself be waiting for the thread that forks."""

_GATE: Final = RLock()
_LOCKS: Final[list[Any]] = []
_held: Final[list[Any]] = []
_calls: Final[list[Call]] = []


class Call:
    """Spans one call of the library. Only the call that turned the collector off turns it on."""

    __slots__ = ("has_paused", "thread")

    def __init__(self) -> None:
        self.thread = get_ident()
        self.has_paused = False

    def __enter__(self) -> None:
        with _GATE:
            _calls.append(self)
            if gc.isenabled():
                self.has_paused = True
                gc.disable()

    def __exit__(self, *exception: object) -> None:
        if self.has_paused:
            gc.enable()
        _calls.remove(self)


def hold_across_forks(lock: Any) -> None:
    """Keep a child from inheriting `lock`, an RLock, while another thread has it."""
    _LOCKS.append(lock)


def _others() -> list[Call]:
    return [call for call in _calls.copy() if call.thread != get_ident()]


def _before_fork() -> None:
    _GATE.acquire()
    _held.append(_GATE)
    deadline = time.monotonic() + _PATIENCE
    while _others() and time.monotonic() < deadline:
        time.sleep(0.001)
    for lock in _LOCKS.copy():
        lock.acquire()
        _held.append(lock)


def _after_fork() -> None:
    for _ in range(len(_held)):  # the gate is last, and then the list is the next fork's
        _held.pop().release()


def _after_fork_in_child() -> None:
    for call in _others():
        call.__exit__()
    while _held:
        lock = _held.pop()
        lock.release()
        if not lock._is_owned():  # it may have been promised to a waiter, who is gone
            lock._at_fork_reinit()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork_in_child
    )
