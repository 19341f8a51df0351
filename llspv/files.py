"""Writes the command line's output so that a failure leaves an earlier file as it was."""

from __future__ import annotations

import os
import stat
import sys
from contextlib import suppress


def same_file(first: str, second: str) -> bool:
    if "-" in (first, second) or not (os.path.isfile(first) and os.path.isfile(second)):
        return False
    return os.path.samefile(first, second)


def write_output(name: str, data: bytes) -> None:
    """Write to the file `name`, or to standard output if it is `-`."""
    if name == "-":
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        return
    try:
        if os.path.exists(name) and not os.path.isfile(name):  # a device or a pipe must stay one
            with open(name, "wb") as file:
                file.write(data)
        else:
            _replace(os.path.realpath(name), data)
    except OSError as error:
        error.filename = f"cannot write {name}"
        raise


def _replace(path: str, data: bytes) -> None:
    partial = os.path.join(os.path.dirname(path), f".llspv-{os.urandom(6).hex()}")
    try:
        with open(partial, "xb") as file:
            file.write(data)
        with suppress(FileNotFoundError):
            os.chmod(partial, stat.S_IMODE(os.stat(path).st_mode))
        os.replace(partial, path)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(partial)
