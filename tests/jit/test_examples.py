"""Runs the programs in examples/."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.opencl import _environment

ROOT = Path(__file__).resolve().parents[2]
OUTPUT = {
    "numba_jit": [
        "[1.0, 3.5, 6.0, 8.5, 11.0, 13.5, 16.0, 18.5]",
        "saxpy raised an exception on the device",
    ],
    "llvmlite_kernel": ["sides pointer 8 global", "other float 4 None", "[13.0, 15.0, 20.0, 37.0]"],
}


@pytest.mark.parametrize("name", OUTPUT)
def test_example(name):
    if name == "numba_jit":
        pytest.importorskip("numba")
    environment = {**os.environ, **_environment(), "PYTHONPATH": str(ROOT)}
    command = [sys.executable, ROOT / "examples" / f"{name}.py"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert done.stdout.splitlines() == OUTPUT[name], done.stderr
