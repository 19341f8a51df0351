import json
import re
from pathlib import Path

import pytest

import llspv
from llspv.diff.cli import main
from tests.libspirv.samples import KERNEL, kernel
from tests.support import assemble, compile_opencl

SOURCE = """
typedef struct { char c; long n; } S;
constant int table[] = {1, 2, 3};
int outside(int);
kernel __attribute__((reqd_work_group_size(4, 1, 1)))
void f(global long *p, local float *scratch, S s, read_only image2d_t image) {
    p[get_global_id(0)] = s.n + table[s.c] + outside(get_image_width(image));
}"""


@pytest.fixture
def diff(tmp_path, monkeypatch, capsys):
    """Compares the sample kernel with `other`, and returns the status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)

    def run(other, *flags):
        Path("a.spv").write_bytes(kernel())
        Path("b.spv").write_bytes(other)
        return main(["a.spv", "b.spv", *flags]), *capsys.readouterr()

    return run


def test_agreement(diff):
    assert diff(assemble(KERNEL, env="spv1.5")) == (
        0,
        "note: version 1.4 in a.spv, 1.5 in b.spv\nthe modules agree\n",
        "",
    )


def test_a_difference(diff):
    other = assemble(KERNEL.replace("LocalSize 4", "LocalSize 8"))
    report = (
        "--- a.spv\n+++ b.spv\nkernel walk: mode LocalSize\n  - 4 1 1\n  + 8 1 1\n1 difference\n"
    )
    assert diff(other) == (1, report, "")


def test_strict(diff):
    other = assemble(KERNEL.replace("fmax", "fmin"))
    assert diff(other)[0] == 0
    status, out, _ = diff(other, "--strict")
    assert status == 1
    assert re.search(r"^  -.* fmax .*\n  \+.* fmin ", out, re.M)


def test_names_stay_data(diff):
    other = kernel().replace(b"outside", b'\x1b[2J"\n\xff')
    assert 'import \\x1b[2J"\\x0a\\xff\n' in diff(other)[1]
    status, out, _ = diff(other, "--json")
    assert out.isascii()
    assert (status, json.loads(out)["agree"]) == (1, False)
    assert json.loads(out)["differences"][0] == {
        "subject": 'import \x1b[2J"\n\udcff',
        "a": None,
        "b": "a function",
        "diff": [],
    }


def test_errors_name_the_file(diff, capsys):
    status, out, err = diff(kernel()[:30])
    assert (status, out) == (2, "")
    assert err.startswith("llspv-diff: error: b.spv: invalid SPIR-V at word 7")
    assert main(["a.spv", "absent.ll"]) == 2
    assert "cannot read absent.ll" in capsys.readouterr().err
    Path("bad.ll").write_text("define oops")
    assert main(["a.spv", "bad.ll"]) == 2
    assert "error: bad.ll" in capsys.readouterr().err


def test_translation_flags_apply_to_ir(diff, capsys):
    Path("f.ll").write_text(compile_opencl("kernel void f(global int *p) { *p += 1; }"))
    assert main(["f.ll", "f.ll", "--strict"]) == 0
    Path("b.spv").write_bytes(llspv.to_spirv(Path("f.ll"), max_version="1.0"))
    assert main(["f.ll", "b.spv", "--strict", "--spirv-max-version=1.0"]) == 0
    assert capsys.readouterr().out == "the modules agree\n" * 2
