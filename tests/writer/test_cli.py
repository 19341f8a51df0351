"""The `llspv` command's text outputs."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import llspv
from llspv.cli import main
from tests.libspirv.samples import binary, kernel, words
from tests.support import SPIR64, assemble, validate

IR = (
    SPIR64
    + "define spir_kernel void @k(ptr addrspace(1) %p) { store i8 7, ptr addrspace(1) %p\nret void }"
)
ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("k.ll").write_text(IR)
    Path("walk.bin").write_bytes(binary(words(kernel()), ">"))


@pytest.mark.parametrize("flag", ["-S", "--spirv-tools-dis"])
def test_ir_is_printed_as_assembly(flag, capsys):
    assert main([flag, "k.ll"]) == 0
    text = capsys.readouterr().out
    assert text == llspv.to_module(IR).to_text()
    validate(assemble(text))


def test_a_binary_is_printed_whatever_its_name():
    assert main(["-S", "walk.bin", "-o", "walk.txt"]) == 0
    assert Path("walk.txt").read_text() == llspv.read_spirv(kernel()).to_text()


def test_spirv_text_goes_to_an_spt_file():
    assert main(["--spirv-text", "k.ll"]) == 0
    assert Path("k.spt").read_text() == llspv.to_module(IR).to_spirv_text()


def test_a_damaged_binary_gets_one_message(capsys):
    Path("cut.spv").write_bytes(kernel()[:24])
    assert main(["-S", "cut.spv"]) == 1
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert "at word 5" in err


@pytest.mark.parametrize(("no_color", "colored"), [("", True), ("1", False)])
def test_color_on_a_terminal(no_color, colored):
    pty = pytest.importorskip("pty")
    screen, terminal = pty.openpty()
    try:
        subprocess.run(
            [sys.executable, "-m", "llspv", "-S"],
            input=kernel()[:20],
            stdout=terminal,
            env={**os.environ, "TERM": "xterm", "NO_COLOR": no_color, "PYTHONPATH": str(ROOT)},
            check=True,
        )
        shown = os.read(screen, 1000)
    finally:
        os.close(screen)
        os.close(terminal)
    assert b"; SPIR-V" in shown
    assert (b"\x1b[" in shown) == colored
