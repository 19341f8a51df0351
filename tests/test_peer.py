"""llspv beside llvm-spirv, on this project's own OpenCL C: the same interface, the same results."""

from pathlib import Path

import numpy as np
import pytest

import llspv
from llspv.diff import cli as diff
from tests.support import compile_opencl, llvm_spirv, run, translate

SOURCES = sorted((Path(__file__).parent.parent / "test_inputs" / "opencl").glob("*.cl"))


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.stem)
def test_both_translators_agree(source, level, tmp_path):
    ir = compile_opencl(source.read_text(), "-cl-std=CL1.2", level)
    modules = {tmp_path / "ours.spv": translate(ir), tmp_path / "theirs.spv": llvm_spirv(ir)}
    results = []
    for path, spirv in modules.items():
        path.write_bytes(spirv)
        out = np.zeros(16, np.int32)
        run(spirv, "run", [out, np.arange(-20, 60, 5, dtype=np.int32)], 16, 8)
        results.append(out.tolist())
    assert diff.main([*map(str, modules)]) == 0
    assert results[0] == results[1]
    assert any(results[0])


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.stem)
def test_with_32_bit_addresses(source):
    ir = compile_opencl(source.read_text(), "-cl-std=CL1.2", "--target=spir")
    module = llspv.read_spirv(translate(ir))
    assert module.sections["memory_model"][0].addressing == "Physical32"
