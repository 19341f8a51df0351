"""The keyword options of `to_spirv` and `to_module`, and the checked form that stages read."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Final, TypedDict, TypeVar

from .targets import TARGETS

T = TypeVar("T")

VERSIONS: Final = {f"1.{minor}": (1, minor) for minor in range(7)}
DEBUG_INFO_SETS: Final = {
    "ocl-100": "OpenCL.DebugInfo.100",
    "nonsemantic-shader-100": "NonSemantic.Shader.DebugInfo.100",
}


class Options(TypedDict, total=False):
    """See docs/api.md."""

    target: str
    max_version: str | tuple[int, int]
    extensions: Iterable[str]
    kernels: Iterable[str] | Mapping[str, str]
    imports: Iterable[str]
    status_parameter: bool
    debug_info_version: str
    strip_debug: bool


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
        self.kernels = _entry_names(options.get("kernels", ()))
        """The entry point's name for each LLVM name; empty if the module marks its own kernels."""
        self.imports = frozenset(_names(options.get("imports", ())))
        self.status_parameter = bool(options.get("status_parameter"))
        debug_info_version = options.get("debug_info_version", "ocl-100")
        self.debug_info_set = _choice("debug_info_version", debug_info_version, DEBUG_INFO_SETS)
        self.strip_debug = bool(options.get("strip_debug"))


def _entry_names(kernels: Iterable[str] | Mapping[str, str]) -> dict[str, str]:
    names = dict(kernels) if isinstance(kernels, Mapping) else {n: n for n in _names(kernels)}
    taken: set[str] = set()
    for name, entry in names.items():
        if not (isinstance(name, str) and isinstance(entry, str)):
            raise TypeError(
                "kernels must be names, or a mapping from LLVM name to entry-point name"
            )
        if not entry or entry in taken:
            raise ValueError(f"each kernel needs an entry-point name of its own, not {entry!r}")
        taken.add(entry)
    return names


def _choice(option: str, value: str, choices: Mapping[str, T]) -> T:
    if value not in choices:
        raise ValueError(f"{option} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return choices[value]


def _names(value: Iterable[str]) -> list[str]:
    """A lone string is one name, not its letters."""
    return [value] if isinstance(value, str) else list(value)
