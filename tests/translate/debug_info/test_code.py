"""Debug info is valid, and leaves the code alone."""

import re
import subprocess
import sys

import numpy as np
import pytest

import llspv
from tests.support import SPIR64, disassemble, run, translate, validate

from .support import (
    OPENCL,
    SHADER,
    Info,
    both_sets,
    code_of,
    kernel,
)


@both_sets
def test_a_kernel_runs(program, version, tmp_path):
    info = Info(program, version)
    info.read_back(tmp_path)
    data, out = np.array([5, 2, 7, 20, 1], np.int32), np.zeros(4, np.int32)
    run(info.spirv, "sum", [out, data, np.uint32(5)], 4, 4)
    assert list(out) == [(15 - 2 + 28 + 20 - 3) + 7 + 2 + 5 + 3 + 127] * 4


@both_sets
def test_the_code_is_the_same(program, version):
    bare = re.sub(r"(?m)^ +#dbg_.*\n", "", program)
    plain = code_of(translate(bare, strip_debug=True))
    assert code_of(translate(program, debug_info_version=version)) == plain
    assert code_of(translate(program, strip_debug=True)) == plain


def test_strip_debug_drops_lines_and_names(unoptimized):
    text = disassemble(translate(unoptimized, strip_debug=True))
    assert not re.findall(r"OpLine|OpString|OpName|OpMemberName|DebugInfo", text)


def test_the_output_is_deterministic(program):
    assert llspv.to_spirv(program) == llspv.to_spirv(program)


def test_a_plain_module_does_not_import_it():
    source = SPIR64 + "define spir_kernel void @k() { ret void }"
    script = f"import llspv, sys; llspv.to_spirv({source!r}); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    assert b"llspv.translate" in loaded
    assert not re.search(rb"llspv\S*debug", loaded)


@pytest.mark.parametrize(
    ("version", "name", "extensions"),
    [
        ("legacy", "OpenCL.DebugInfo.100", []),
        (OPENCL, "OpenCL.DebugInfo.100", []),
        (SHADER, "NonSemantic.Shader.DebugInfo.100", ["SPV_KHR_non_semantic_info"]),
        ("nonsemantic-shader-200", "NonSemantic.Shader.DebugInfo.100", ["SPV_KHR_non_semantic_info"]),
    ],
)  # fmt: skip
def test_the_choice_of_set(version, name, extensions):
    info = Info(kernel("ret void, !dbg @2"), version, max_version="1.0")
    validate(info.spirv, "spv1.0")
    assert [entry.text for entry in info.module.sections["imports"]] == [name]
    assert info.module.extensions == extensions
