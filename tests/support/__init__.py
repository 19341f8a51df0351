"""What the tests share: the oracles, an OpenCL driver and a JIT for the host.

Whatever needs a tool that is not installed skips the calling test, or fails it under `CI=true`.
`python3 scripts/test` installs them all.
"""

from .native import run_native
from .opencl import BuildError, Image, Local, Sampler, build, device_extensions, run
from .tools import (
    SPIR64,
    InvalidModule,
    ToolError,
    assemble,
    compile_opencl,
    disassemble,
    grammar_folder,
    link,
    llvm_spirv,
    tool,
    translate,
    validate,
)
from .worker import Crash, WorkerError

__all__ = [
    "SPIR64",
    "BuildError",
    "Crash",
    "Image",
    "InvalidModule",
    "Local",
    "Sampler",
    "ToolError",
    "WorkerError",
    "assemble",
    "build",
    "compile_opencl",
    "device_extensions",
    "disassemble",
    "grammar_folder",
    "link",
    "llvm_spirv",
    "run",
    "run_native",
    "tool",
    "translate",
    "validate",
]
