"""Damaged bitcode, which only a child process contains."""

import sys
from pathlib import Path

import pytest

import llspv
from tests.support import child

SOUND = Path(__file__).parents[2] / "test_inputs" / "clang" / "19.bc"
FLIPS = """import pathlib, random, sys
from llspv.command.job import Job, diagnostic
sound, path = pathlib.Path(sys.argv[1]).read_bytes(), pathlib.Path(sys.argv[2])
for bit in random.Random(1).sample(range(32, 8 * len(sound)), 60):
    data = bytearray(sound)
    data[bit // 8] ^= 1 << bit % 8
    path.write_bytes(data)
    try:
        Job({}, ".spv", False).run(str(path))
    except Exception as fault:
        status, message = diagnostic(fault)
        assert status == 1, message
        if "did not survive" in message and "memory" not in message:
            path.with_name("fatal.bc").write_bytes(data)
"""


@pytest.fixture(scope="module")
def fatal(tmp_path_factory):
    """Bitcode that ends LLVM. Finding it shows that other damage gets a diagnostic too."""
    folder = tmp_path_factory.mktemp("damaged")
    child.python(FLIPS, SOUND, folder / "flipped.bc")
    return folder / "fatal.bc"


def test_the_command_ends_with_a_diagnostic(fatal):
    assert child.run("-c", f"import llspv; llspv.to_spirv({fatal.read_bytes()})").returncode < 0
    done = child.command("-o", "-", input=fatal.read_bytes())
    assert (done.returncode, done.stdout, done.stderr.count(b"\n")) == (1, b"", 1)
    assert done.stderr.startswith(b"llspv: error: <stdin> is damaged bitcode, which LLVM did not")


def test_it_costs_a_batch_one_file(fatal, tmp_path):
    done = child.command(fatal, SOUND, "-o", tmp_path, "-j1")
    assert done.returncode == 1
    assert b"fatal.bc is damaged bitcode" in done.stderr
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [llspv.to_spirv(SOUND)]


def test_the_library_isolates_on_request(fatal):
    code = """import pathlib, signal, sys, llspv
from concurrent.futures import ThreadPoolExecutor
signal.signal(signal.SIGCHLD, signal.SIG_IGN)
def attempt(source):
    try:
        return llspv.to_spirv(source, isolate=True) == llspv.to_spirv(source)
    except llspv.InvalidIRError as error:
        return str(error)
with ThreadPoolExecutor(3) as pool:
    print(*pool.map(attempt, [*map(pathlib.Path, sys.argv[1:]), "oops"]), sep="\\n")"""
    said = child.python(code, SOUND, fatal).splitlines()
    assert said[0] == "True"
    assert "fatal.bc is damaged bitcode" in said[1]
    assert said[2] == "<input>:1:1: expected top-level entity"


@pytest.mark.parametrize("name", ["python-that-is-gone", "host"])
def test_a_child_that_cannot_start_does_not_blame_the_input(name, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / name))
    with pytest.raises(llspv.UnsupportedError, match="cannot start the child"):
        llspv.to_spirv(SOUND, isolate=True)
