"""Calls each function that clang's own header declares, in a sample of its overloads."""

import re
from collections import Counter

import pytest

from tests.support import compile_opencl

from .common import FULL_HEADER, module

DECLARATION = re.compile(r"FunctionDecl .*? (\w+) '([^'(]*)\((.*?)\)(?: __attribute__[^']*)?'")
# Vendors' functions that have no rule, and the one variadic function.
LEFT_OUT = re.compile(r"amd_|arm_|intel_sub_group_(avc|ime)_|printf")
EVERY = 7


def callers(flags):
    seen = Counter()
    tree = compile_opencl("", *flags, "-fsyntax-only", "-Xclang", "-ast-dump")
    for index, (name, result, listed) in enumerate(DECLARATION.findall(tree)):
        family = re.sub(r"^(convert_|vload|vstore).*", r"\1", name)
        seen[family] += 1
        if LEFT_OUT.match(name) or seen[family] % EVERY != 1:
            continue
        kinds = [] if listed in ("", "void") else listed.split(", ")
        parameters = ", ".join(f"{kind} p{n}" for n, kind in enumerate(kinds))
        arguments = [f"p{n}" for n in range(len(kinds))]
        if "clustered" in name:
            arguments[-1] = "4u"
        if name.startswith("write_image") and len(kinds) == 4:
            arguments[2] = "0"
        yield f"{result} f{index}({parameters or 'void'}) {{ return {name}({', '.join(arguments)}); }}"


@pytest.mark.parametrize(
    "flags",
    ["-cl-std=CL1.2 --target=spir -O0", "-cl-std=CL2.0 -O0", "-cl-std=CL3.0 --target=spir -O1"],
)
def test_every_builtin_gives_a_valid_module(flags):
    flags = [*FULL_HEADER, *flags.split()]
    lines = list(callers(flags))
    assert len(lines) > 1000
    source = "\n".join(["#pragma OPENCL EXTENSION cl_khr_fp16 : enable", *lines])
    module(source, *flags, extensions=["SPV_INTEL_subgroups", "SPV_KHR_shader_clock"])
