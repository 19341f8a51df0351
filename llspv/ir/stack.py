"""Gives LLVM as much stack as an input could need.

LLVM recurses once for each link in a chain of metadata nodes or named structs, and overflowing the
stack ends the process. Valid debug info has long chains, so they are given room, not refused.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from typing import Final, TypeVar

from ..errors import UnsupportedError

T = TypeVar("T")

_SAFE_LINKS: Final = 200  # on any thread's stack
_BYTES_PER_LINK: Final = 2048  # four times what was measured; only what is used takes memory
_MEGABYTE: Final = 1 << 20
_SETTING: Final = threading.Lock()


def with_enough_stack(inputs: Iterable[str | bytes], work: Callable[[], T]) -> T:
    """Run `work`, on a thread of its own if the text or bitcode in `inputs` could nest deeply."""
    links = sum(len(data) // 4 if isinstance(data, bytes) else _links(data) for data in inputs)
    if links < _SAFE_LINKS:
        return work()
    outcome: list[T] = []
    faults: list[BaseException] = []

    def run() -> None:
        try:
            outcome.append(work())
        except BaseException as fault:
            faults.append(fault)

    thread = threading.Thread(target=run, name="llspv")
    size = min(8 + links * _BYTES_PER_LINK // _MEGABYTE, 2000) * _MEGABYTE
    with _SETTING:  # the size is process-wide
        previous = threading.stack_size(size)
        try:
            thread.start()
        except RuntimeError:
            raise UnsupportedError(f"cannot start a thread with {size} bytes of stack") from None
        finally:
            threading.stack_size(previous)
    thread.join()
    if faults:
        raise faults.pop()
    return outcome[0]


def _links(text: str) -> int:
    """Each tuple and each struct opens a brace, and any other node starts with `!DI`."""
    return text.count("{") + text.count("!DI") + text.count("!Generic")
