"""The keyword options of `to_spirv` and `to_module`, and the checked form that stages read."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Final, TypedDict, TypeVar

from .targets import TARGETS

T = TypeVar("T")

VERSIONS: Final = {f"1.{minor}": (1, minor) for minor in range(7)}


class Options(TypedDict, total=False):
    """See docs/api.md."""

    target: str
    max_version: str | tuple[int, int]
    extensions: Iterable[str]


class Settings:
    """Raises TypeError or ValueError for a wrong option: that is the calling program's fault."""

    def __init__(self, options: Options) -> None:
        if unknown := options.keys() - Options.__annotations__.keys():
            known = ", ".join(Options.__annotations__)
            raise TypeError(f"unknown option {min(unknown)!r}; the options are {known}")
        self.target = _choice("target", options.get("target", "opencl"), TARGETS)
        version = options.get("max_version", "1.6")
        text = ".".join(map(str, version)) if isinstance(version, tuple) else version
        self.max_version = _choice("max_version", text, VERSIONS)
        self.extensions = frozenset(_names(options.get("extensions", ())))


def _choice(option: str, value: str, choices: Mapping[str, T]) -> T:
    if value not in choices:
        raise ValueError(f"{option} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return choices[value]


def _names(value: Iterable[str]) -> list[str]:
    """A lone string is one name, not its letters."""
    return [value] if isinstance(value, str) else list(value)
