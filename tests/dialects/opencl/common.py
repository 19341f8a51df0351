"""What the tests of OpenCL C's builtins share."""

import re

import pytest

from tests.support import compile_opencl, disassemble, translate

levels = pytest.mark.parametrize("level", ["-O0", "-O2"])
triples = pytest.mark.parametrize("triple", ["--target=spir", "--target=spir64"])
FULL_HEADER = ("-cl-no-stdinc", "-include", "opencl-c.h")
"""Declares the builtins that clang does not know by itself."""


def module(source, *clang_flags, **options):
    """OpenCL C as a valid module in which no builtin is left as an import."""
    spirv = translate(compile_opencl(source, *clang_flags), **options)
    assert imports(spirv) == set()
    return spirv


def imports(spirv):
    names = re.findall(r'LinkageAttributes "(.*)" Import', disassemble(spirv))
    return {name for name in names if not name.startswith("__spirv_BuiltIn")}


def operands(spirv, name):
    """What follows each `name` in the disassembly, with `%uint_2` as `2`."""
    rows = re.findall(rf"\b{name}\b ?(.*)", disassemble(spirv))
    return [re.sub(r"%u(?:int|long)_(\d+)(?:_\d+)?", r"\1", row).split() for row in rows]
