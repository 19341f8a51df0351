"""Complex arithmetic from C's runtime, NVVM's exit, and host addresses as offsets from null."""

from math import inf, nan

import numpy as np
import pytest

import llspv
from tests.support import run, translate

X86 = 'target triple = "x86_64-unknown-linux-gnu"\n'
FINITE = [(1 + 2j, 3 - 4j), (0j, 1j), (-7.5 + 0.25j, 2 + 0j), (3e10 - 1e10j, 2e25 + 1e25j)]
SPECIAL = {
    "mul": [
        (complex(inf, nan), 2 + 3j, complex(inf, inf)),
        (1 + 0j, complex(-inf, inf), complex(-inf, inf)),
        (complex(nan, 1), 2 + 3j, complex(nan, nan)),
        (complex(inf, inf), 0j, complex(nan, nan)),
    ],
    "div": [
        (1 - 2j, 0j, complex(inf, -inf)),
        (complex(inf, nan), 2 + 3j, complex(inf, -inf)),
        (1 + 2j, complex(inf, inf), 0j),
        (0j, 0j, complex(nan, nan)),
        (complex(inf, 0), complex(inf, 0), complex(nan, nan)),
    ],
}


@pytest.mark.parametrize("name", SPECIAL)
@pytest.mark.parametrize(
    ("mode", "part", "pair"),
    [
        ("d", "double", "{double, double}"),
        ("s", "float", "<2 x float>"),
        ("s", "float", "[2 x float]"),
    ],
)
def test_complex_products_and_quotients(name, mode, part, pair):
    loads = "".join(
        f"%p{n} = getelementptr [4 x {part}], ptr %in, i64 %id, i32 {n}\n"
        f"%v{n} = load {part}, ptr %p{n}\n"
        for n in range(4)
    )
    text = f"""{X86} declare i64 @_Z13get_global_idj(i32)
      declare {pair} @__{name}{mode}c3({part}, {part}, {part}, {part})
      define void @k(ptr %out, ptr %in) {{ %id = call i64 @_Z13get_global_idj(i32 0)
        {loads} %r = call {pair} @__{name}{mode}c3({", ".join(f"{part} %v{n}" for n in range(4))})
        %to = getelementptr {pair}, ptr %out, i64 %id   store {pair} %r, ptr %to   ret void }}"""
    rows = [(z, w, z * w if name == "mul" else z / w) for z, w in FINITE] + SPECIAL[name]
    table = np.array(rows, np.complex128 if mode == "d" else np.complex64)
    out = np.zeros(2 * len(rows), table.real.dtype)
    operands = table[:, :2].copy().view(out.dtype).ravel()
    run(translate(text, kernels=["k"]), "k", [out, operands], len(rows))
    np.testing.assert_allclose(out, table[:, 2].copy().view(out.dtype), rtol=1e-6)


def test_exit_ends_a_thread_without_a_failure_and_the_others_pass_their_barrier():
    text = """target triple = "nvptx64-nvidia-cuda"
      define internal void @leave() { call void @llvm.nvvm.exit()   unreachable }
      define ptx_kernel void @k(ptr %out) {
        %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
        %odd = trunc i32 %id to i1   br i1 %odd, label %away, label %on
      away: call void @leave()   br label %on
      on: call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
        %to = getelementptr i32, ptr %out, i32 %id   store i32 7, ptr %to   ret void }"""
    out, status = np.zeros(4, np.int32), np.zeros(1, np.int32)
    run(translate(text, status_parameter=True), "k", [out, status], 4, 4)
    assert (out.tolist(), status[0]) == ([7, 0, 7, 0], 0)


@pytest.mark.parametrize(
    "code",
    [
        "%p = getelementptr i8, ptr null, i64 HOST   store i8 0, ptr %p",
        "store i8 0, ptr getelementptr (i8, ptr null, i64 HOST)",
        "%a = add i64 %i, HOST   %p = getelementptr i8, ptr null, i64 %a   store i8 0, ptr %p",
    ],
)
def test_a_host_address_as_an_offset_from_null_is_refused(code):
    text = f"{X86} define void @k(i64 %i) {{ {code}   ret void }}"
    with pytest.raises(llspv.UnsupportedError, match="0x7f0000001000 is a host address"):
        llspv.to_spirv(text.replace("HOST", str(0x7F0000001000)), kernels=["k"])


def test_the_size_of_a_type_as_an_offset_from_null_is_no_address():
    text = f"""{X86} define void @k(ptr %out) {{
      %end = getelementptr [100000 x i32], ptr null, i64 1   %size = ptrtoint ptr %end to i64
      store i64 %size, ptr %out   ret void }}"""
    out = np.zeros(1, np.int64)
    run(translate(text, kernels=["k"]), "k", [out], 1)
    assert out[0] == 400_000
