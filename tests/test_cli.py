"""The `llspv` command."""

import shutil
import subprocess
import sys

import pytest

import llspv
from llspv import cli, pipeline

from .test_api import ROOT, SAXPY, TEXT

EXPECTED = llspv.to_spirv(TEXT)


def command(*arguments, input=b""):
    line = [sys.executable, "-m", "llspv", *map(str, arguments)]
    return subprocess.run(line, input=input, cwd=ROOT, capture_output=True, timeout=60)


def test_the_default_output_lies_beside_the_input(tmp_path):
    assert cli.main([str(shutil.copy(SAXPY, tmp_path / "é a.b.ll"))]) == 0
    assert (tmp_path / "é a.b.spv").read_bytes() == EXPECTED


@pytest.mark.parametrize("arguments", [[], ["-"], ["-", "-o", "-"], [SAXPY, "-o", "/dev/stdout"]])
def test_standard_input_and_output(arguments):
    done = command(*arguments, input=TEXT.encode())
    assert (done.returncode, done.stdout, done.stderr) == (0, EXPECTED, b"")


def test_help_and_version():
    assert command("--version").stdout.decode() == f"llspv {llspv.__version__}\n"
    assert b"--print-after" in command("--help").stdout


@pytest.mark.parametrize(
    ("text", "words"),
    [("what?", "bad.ll:1:1: expected"), ("define void @f(fp128 %x) {\n ret void\n}", "in @f")],
)
def test_an_error_is_one_diagnostic_and_keeps_the_earlier_output(tmp_path, text, words):
    source, output = tmp_path / "bad.ll", tmp_path / "bad.spv"
    source.write_text(text)
    output.write_text("earlier")
    done = command(source)
    assert (done.returncode, output.read_text()) == (1, "earlier")
    assert done.stderr.startswith(b"llspv: error: ")
    assert words in done.stderr.decode()
    assert b"Traceback" not in done.stderr
    assert len(list(tmp_path.iterdir())) == 2


def test_an_output_that_cannot_be_written(tmp_path, capsys):
    assert cli.main([str(SAXPY), "-o", str(tmp_path / "missing" / "out.spv")]) == 1
    assert "cannot write" in capsys.readouterr().err


def test_the_input_is_never_overwritten(tmp_path):
    source = shutil.copy(SAXPY, tmp_path / "named.spv")
    assert command(source).returncode == 2
    assert source.read_text() == TEXT


def test_a_link_to_the_output_stays_a_link(tmp_path):
    (tmp_path / "link.spv").symlink_to("real.spv")
    assert cli.main([str(SAXPY), "-o", str(tmp_path / "link.spv")]) == 0
    assert (tmp_path / "real.spv").read_bytes() == EXPECTED


def test_print_after(tmp_path, capsys):
    output = ["-o", str(tmp_path / "out.spv")]
    assert cli.main([str(SAXPY), "--print-after=opencl", *output]) == 0
    assert "call i64 @__spirv_BuiltInGlobalInvocationId(i32 0)" in capsys.readouterr().err
    with pytest.raises(SystemExit):
        cli.main([str(SAXPY), "--print-after=nothing", *output])
    assert "wide_integers" in capsys.readouterr().err


def test_a_fault_in_llspv_says_so(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(pipeline, "load", lambda *arguments: [][0])
    assert cli.main([str(SAXPY), "-o", str(tmp_path / "out.spv")]) == 70
    assert capsys.readouterr().err.startswith("llspv: internal error")
