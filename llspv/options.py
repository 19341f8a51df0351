"""The keyword options of `to_spirv` and `to_module`, and the checked form that stages read."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Final, TypedDict, TypeVar

from .extensions import allowed_extensions
from .libspirv.requirements import Limits, Requirements, capability
from .targets import TARGETS

T = TypeVar("T")

VERSIONS: Final = {f"1.{minor}": (1, minor) for minor in range(7)}
DEBUG_INFO_SETS: Final = {
    "ocl-100": "OpenCL.DebugInfo.100",
    "nonsemantic-shader-100": "NonSemantic.Shader.DebugInfo.100",
    # llvm-spirv's other two have no published grammar, so each means the nearest that has one.
    "legacy": "OpenCL.DebugInfo.100",
    "nonsemantic-shader-200": "NonSemantic.Shader.DebugInfo.100",
}
FP_CONTRACT_MODES: Final = {"on": None, "off": False, "fast": True}
EXTENDED_SETS: Final = {"OpenCL.std": True, "none": False}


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
    fp_contract: str
    allow_unknown_intrinsics: bool | Iterable[str]
    ext_inst: str
    replace_fmuladd_with_ocl_mad: bool
    preserve_auxdata: bool
    preserve_ocl_kernel_arg_type_metadata_through_string: bool


class Settings:
    """Raises TypeError or ValueError for a wrong option: that is the calling program's fault."""

    def __init__(self, options: Options) -> None:
        if unknown := options.keys() - Options.__annotations__.keys():
            known = ", ".join(Options.__annotations__)
            raise TypeError(f"unknown option {min(unknown)!r}; the options are {known}")
        self.target = _choice("target", options.get("target", "opencl"), TARGETS)
        version = options.get("max_version", "1.6")
        text = ".".join(map(str, version)) if isinstance(version, tuple) else version
        self.max_version = min(_choice("max_version", text, VERSIONS), self.target.newest_version)
        self.is_version_stated = "max_version" in options
        """Whether the caller vouches that the driver takes `max_version`."""
        self.preserve_auxdata = bool(options.get("preserve_auxdata"))
        debug_info_version = options.get("debug_info_version", "ocl-100")
        self.debug_info_set = _choice("debug_info_version", debug_info_version, DEBUG_INFO_SETS)
        non_semantic = self.preserve_auxdata or self.debug_info_set.startswith("NonSemantic.")
        implied = ["SPV_KHR_non_semantic_info"] * non_semantic
        self.extensions = allowed_extensions(implied + _names(options.get("extensions", ())))
        if self.target.extensions is not None:
            self.extensions &= self.target.extensions
        self.limits = Limits(self.max_version, self.extensions, self.target.forbidden_capabilities)
        self.kernels = _entry_names(options.get("kernels", ()))
        """The entry point's name for each LLVM name; empty if the module marks its own kernels."""
        self.imports = frozenset(_names(options.get("imports", ())))
        self.status_parameter = bool(options.get("status_parameter"))
        self.strip_debug = bool(options.get("strip_debug"))
        self.contracts = _choice("fp_contract", options.get("fp_contract", "on"), FP_CONTRACT_MODES)
        """Whether a driver may fuse any product with a sum; None if the IR decides."""
        self.imported_intrinsics = _prefixes(options.get("allow_unknown_intrinsics", False))
        """The prefixes of the unknown intrinsics that become imports."""
        has_mad = _choice("ext_inst", options.get("ext_inst", "OpenCL.std"), EXTENDED_SETS)
        self.fmuladd_is_mad = has_mad and bool(options.get("replace_fmuladd_with_ocl_mad", True))
        self.preserve_argument_types = bool(
            options.get("preserve_ocl_kernel_arg_type_metadata_through_string")
        )

    def permits(self, name: str) -> bool:
        """Whether the target, the version and the extensions allow this capability."""
        return _permits(self.limits, name)


@lru_cache(maxsize=256)
def _permits(limits: Limits, name: str) -> bool:
    return Requirements(limits).permits(capability(name))


def _prefixes(value: bool | Iterable[str]) -> tuple[str, ...]:
    if isinstance(value, bool):
        return ("llvm.",) * value
    prefixes = _names(value)
    if not all(isinstance(prefix, str) for prefix in prefixes):
        raise TypeError("allow_unknown_intrinsics must be True, False or prefixes of names")
    return tuple(prefixes)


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


DEFAULTS: Final = Settings({})
