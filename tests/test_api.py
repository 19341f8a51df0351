"""`to_spirv` and `to_module`: every kind of source, and every kind of error."""

import gc
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import llvmlite.binding as llvm
import llvmlite.ir
import numpy as np
import pytest

import llspv
from llspv import pipeline
from tests.support import SPIR64, compile_opencl, run, translate

ROOT = Path(__file__).parent.parent
SAXPY = ROOT / "test_inputs" / "saxpy.ll"
TEXT = SAXPY.read_text()


def test_saxpy_runs():
    x, y = np.arange(4, dtype=np.float32), np.ones(4, np.float32)
    run(translate(SAXPY), "saxpy", [np.float32(2), x, y], 4)
    assert y.tolist() == [1, 3, 5, 7]


@pytest.mark.parametrize(
    "make",
    [
        lambda: SAXPY,
        lambda: [TEXT],
        lambda: TEXT.encode(),
        lambda: TEXT.encode("utf-8-sig"),
        lambda: TEXT.encode("utf-16"),
        lambda: TEXT.replace("\n", "\r\n").rstrip(),
        lambda: ("; caf\xe9\n" + TEXT).encode("latin-1"),
        lambda: llvm.parse_assembly(TEXT),
        lambda: llvm.parse_assembly(TEXT).as_bitcode(),
    ],
)
def test_every_kind_of_source_gives_the_same_bytes(make):
    assert llspv.to_spirv(make()) == llspv.to_spirv(TEXT) == llspv.to_module(TEXT).to_bytes()


def test_a_module_built_with_llvmlite():
    module = llvmlite.ir.Module()
    module.triple = "spir64-unknown-unknown"
    word = llvmlite.ir.IntType(32)
    signature = llvmlite.ir.FunctionType(llvmlite.ir.VoidType(), [word.as_pointer(1)])
    kernel = llvmlite.ir.Function(module, signature, "answer")
    kernel.calling_convention = "spir_kernel"
    builder = llvmlite.ir.IRBuilder(kernel.append_basic_block())
    builder.store(word(42), kernel.args[0])
    builder.ret_void()
    out = np.zeros(1, np.int32)
    run(translate(module), "answer", [out], 1)
    assert out[0] == 42


def test_a_list_is_linked_and_the_callers_modules_stay_as_they_were(capfd):
    library = llvm.parse_assembly("define spir_func i32 @seven() {\n ret i32 7\n}")
    user = f"""{SPIR64}
declare spir_func i32 @seven()
define spir_kernel void @k(ptr addrspace(1) %out) {{
  %v = call spir_func i32 @seven()
  store i32 %v, ptr addrspace(1) %out
  ret void
}}"""
    before, out = str(library), np.zeros(1, np.int32)
    run(translate([user, library]), "k", [out], 1)
    assert (out[0], str(library), capfd.readouterr().err) == (7, before, "")
    with pytest.raises(llspv.InvalidIRError, match=r"cannot link.*seven"):
        llspv.to_spirv([library, library])


@pytest.mark.parametrize(
    ("triple", "addressing"),
    [("spir", 32), ("spirv32", 32), ("spir64", 64), ("spirv64v1.2-unknown-unknown", 64)],
)
def test_the_triple_gives_the_width_of_an_address(triple, addressing):
    module = llspv.to_module(f'target triple = "{triple}"')
    assert module.sections["memory_model"][0].addressing == f"Physical{addressing}"


def test_the_version_is_the_lowest_that_serves():
    hinted = TEXT.replace("  %x.at", "  %next = add nsw i64 %i, 1\n  %x.at", 1)
    assert llspv.to_module(TEXT).version == (1, 0)
    assert llspv.to_module(hinted).version == (1, 4)
    assert llspv.to_module(hinted, max_version="1.2").version == (1, 0)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("", "is empty"),
        ("\n; a\0", ":2:4: a NUL"),
        (b"\x7fELF\2\1", "object file"),
        (b"\x03\x02\x23\x07", "SPIR-V binary"),
        (b"BC\xc0\xde\1\2\3\4", "not bitcode"),
        ("define void @f() {\n  oops\n}", r":2:3: expected instruction opcode\n  oops"),
        ("define i8 @f() {\n  %x = add i8 %x, 1\n  ret i8 %x\n}", "reference their own value"),
        ("kernel.ll", "pathlib.Path"),
        (Path("no such file.ll"), "cannot read no such file.ll"),
        ([], "empty"),
    ],
)
def test_invalid_input_is_named(source, words):
    with pytest.raises(llspv.InvalidIRError, match=words):
        llspv.to_spirv(source)


def test_a_wrong_call_is_the_programs_fault():
    with pytest.raises(TypeError, match="not int"):
        llspv.to_spirv(3)
    with pytest.raises(TypeError, match="unknown option 'targets'"):
        llspv.to_spirv(TEXT, targets="opencl")
    with pytest.raises(ValueError, match="max_version"):
        llspv.to_spirv(TEXT, max_version="2.0")


def test_a_refusal_points_at_the_source_line_and_can_be_pickled():
    ir = compile_opencl('kernel void k(void) {\n\n  __asm__ volatile("nop");\n}', "-g")
    with pytest.raises(llspv.UnsupportedError) as refusal:
        llspv.to_spirv(ir)
    copy = pickle.loads(pickle.dumps(refusal.value))
    assert (copy.function, copy.location) == ("@k", "<stdin>:3:3")
    assert 'asm sideeffect "nop"' in str(copy)


def test_a_fault_in_llspv_is_no_refusal(monkeypatch):
    monkeypatch.setattr(pipeline, "load", lambda *arguments: 1 / 0)
    with pytest.raises(llspv.Error, match=r"^internal error.*ZeroDivisionError") as fault:
        llspv.to_spirv(TEXT)
    assert type(fault.value) is llspv.Error


ABORTING = {
    "invalid with debug info": 'define i8 @f() {\n %x = add i8 %x, 1\n ret i8 %x\n}\n!llvm.module.flags = !{!0}\n!0 = !{i32 2, !"Debug Info Version", i32 3}',
    "deep nesting": "@g = external global " + "[1 x " * 100_000 + "i8" + "]" * 100_000,
    "long chain of structs": "".join(f"%s{n} = type {{ %s{n + 1} }}\n" for n in range(100_000)) + "%s100000 = type { i8 }\n@g = global %s0 zeroinitializer",
    "huge splat": "@g = global <1000000000 x i8> splat (i8 1)",
    "bare spirv.Type": '@g = external global target("spirv.Type")',
    "variable alignment": "declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i32, i1)\ndefine void @f(ptr %p, i32 %a) {\n call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %p, i64 1, i32 %a, i1 false)\n ret void\n}",
    "malformed annotation": 'define void @f() {\n ret void\n}\n!nvvm.annotations = !{!0}\n!0 = !{ptr @f, !"kernel"}',
}  # fmt: skip
REFUSE = """import gc, sys, llspv
try:
    llspv.to_spirv(sys.stdin.read())
except (llspv.InvalidIRError, llspv.UnsupportedError) as error:
    kept = [error]
    kept.append(kept)
    print("refused")
kept = None
gc.collect()
"""


@pytest.mark.parametrize("text", ABORTING.values(), ids=ABORTING)
def test_what_would_abort_llvm_is_refused(text):
    done = python(REFUSE, text)
    assert (done.returncode, done.stdout, done.stderr) == (0, "refused\n", "")


def test_a_long_chain_of_metadata_on_a_small_stack():
    chain = "".join(f"!{n} = !{{!{n + 1}}}\n" for n in range(100_000))
    code = """import sys, threading, llspv
threading.stack_size(512 * 1024)
threading.Thread(target=lambda: print(len(llspv.to_spirv(sys.stdin.read())))).start()"""
    done = python(code, f"{TEXT}!chain = !{{!0}}\n{chain}!100000 = !{{}}")
    assert (done.returncode, done.stdout) == (0, f"{len(llspv.to_spirv(TEXT))}\n")


def python(code, input="", **environment):
    return subprocess.run(
        [sys.executable, "-c", code], input=input, cwd=ROOT, env=os.environ | environment,
        capture_output=True, text=True, timeout=60,
    )  # fmt: skip


@pytest.mark.parametrize("switch", [gc.disable, gc.enable])
def test_the_cycle_collector_is_left_as_it_was(switch):
    switch()
    with pytest.raises(llspv.InvalidIRError):
        llspv.to_spirv("nonsense")
    llspv.to_spirv(TEXT)
    is_enabled = gc.isenabled()
    gc.enable()
    assert is_enabled == (switch is gc.enable)


def test_a_plain_kernel_imports_only_what_it_needs():
    listing = "print(*sorted(sys.modules))"
    assert "llvmlite" not in python(f"import sys, llspv.cli; {listing}").stdout.split()
    loaded = python(f"import sys, llspv; llspv.to_spirv(sys.stdin.read()); {listing}", TEXT).stdout
    assert "llspv.translate" in loaded.split()
    assert not {"networkx", "llspv.lower.retyping", "llspv.ir.printer"} & set(loaded.split())


def test_the_bytes_depend_on_neither_hashing_nor_threads():
    paths = sorted((ROOT / "test_inputs" / "ir").glob("*.ll"))
    code = """import hashlib, pathlib, sys, llspv
for name in sys.stdin.read().splitlines():
    print(hashlib.sha1(llspv.to_spirv(pathlib.Path(name))).hexdigest())"""
    names = "\n".join(map(str, paths))
    first, second = (python(code, names, PYTHONHASHSEED=seed).stdout for seed in "12")
    assert first == second
    assert len(first.split()) == len(paths)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(llspv.to_spirv, paths)) == [llspv.to_spirv(path) for path in paths]
