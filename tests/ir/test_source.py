"""Files as users save them, and files that are not IR."""

import gzip
import json
import struct
from pathlib import Path

import llvmlite.binding as llvm
import pytest

import llspv
from llspv.cli import main
from tests.support import SPIR64, assemble, translate

INPUTS = Path(__file__).parents[2] / "test_inputs"
TEXT = (INPUTS / "saxpy.ll").read_text()
BITCODE = llvm.parse_assembly(TEXT).as_bitcode()
WINDOWS = TEXT.replace("\n", "\r\n")

ORDINARY = {
    "UTF-8 with a mark": TEXT.encode("utf-8-sig"),
    "two marks": ("\ufeff" + TEXT).encode("utf-16"),
    "PowerShell": b"\xff\xfe" + WINDOWS.encode("utf-16-le"),
    "big-endian UTF-16": b"\xfe\xff" + TEXT.encode("utf-16-be"),
    "UTF-32": TEXT.encode("utf-32"),
    "CRLF": WINDOWS.encode(),
    "CR": TEXT.replace("\n", "\r").encode(),
    "no final newline": TEXT.rstrip().encode(),
    "a comment at the very end": (TEXT + "; done").encode(),
    "Latin-1": ("; caf\xe9 \x85 \xff\n" + TEXT).encode("latin-1"),
    "comments that look dangerous": (
        f'; {"(" * 200} i123456 <99999999 x i8> splat target("spirv.Type") "\n/* {"[" * 200} */'
        + TEXT
    ).encode(),
    "bitcode": BITCODE,
    "wrapped bitcode": struct.pack("<5I", 0x0B17C0DE, 0, 20, len(BITCODE), 0) + BITCODE + bytes(12),
}


@pytest.mark.parametrize("data", ORDINARY.values(), ids=ORDINARY)
def test_an_ordinary_file_gives_the_clean_ones_bytes(data, tmp_path):
    path = tmp_path / "mon noyau é (2).TXT"
    path.write_bytes(data)
    assert main([str(path)]) == 0
    written = path.with_suffix(".spv").read_bytes()
    assert written == llspv.to_spirv(path) == llspv.to_spirv(data) == llspv.to_spirv(TEXT)


@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_older_text_is_upgraded_whatever_its_line_ends(end):
    text = (INPUTS / "clang" / "14.ll").read_text()
    assert llspv.to_spirv(text.replace("\n", end)) == llspv.to_spirv(text)


def bits(*fields):
    """Pairs of value and width, lowest first, padded to whole words."""
    text = "".join(f"{value:0{width}b}" for value, width in reversed(fields))
    return int(text, 2).to_bytes(-(-len(text) // 32) * 4, "little")


def block(kind, code, operands):
    """A block of bitcode that has one record."""
    numbers = [field for n in operands for field in ((32 | n & 31, 6), (n >> 5, 6))]
    body = bits((3, 3), (code, 6), (len(operands), 6), *numbers, (0, 3))
    return bits((1, 2), (kind, 8), (3, 4)) + struct.pack("<I", len(body) // 4) + body


# Its producer's name, then a module of a version that does not exist yet.
NEWER = b"BC\xc0\xde" + block(13, 1, b"LLVM99.0.0") + block(8, 1, [9]) + bytes(4)

WRONG = {
    "empty": (b"\xef\xbb\xbf \r\n", "k.ll is empty"),
    "NUL": (b"; a\n; b\0c", "k.ll:2:4: a NUL byte.*\n; b.c\n   \\^"),
    "UTF-16 without a mark": (TEXT.encode("utf-16-le"), "UTF-16 without a BOM"),
    "half a UTF-16 character": (TEXT.encode("utf-16")[:-1], "damaged UTF-16"),
    "bitcode through PowerShell": (BITCODE.decode("cp437").encode("utf-16"), "saved as text"),
    "OpenCL C": (b"// a\n__kernel void k(__global int *p) {}", "OpenCL C source.*-emit-llvm"),
    "CUDA": (b"__global__ void k(int *p) {}", "CUDA source"),
    "PTX": (b"//\n.version 8.0\n.target sm_80\n", "looks like PTX"),
    "object file": (b"\x7fELF\2\1\1\0", "ELF object file"),
    "SPIR-V": (llspv.to_spirv(TEXT), "is a SPIR-V binary"),
    "SPIR-V assembly": (llspv.to_module(TEXT).to_text().encode(), "SPIR-V assembly"),
    "gzip": (gzip.compress(TEXT.encode()), "gzip"),
    "syntax": (
        'define void @"é"() { oops\n}'.encode(),
        'k.ll:1:22: expected instruction opcode\ndefine void @"é".. . oops\n {21}\\^$',
    ),
    "a long line": (b" " * 5000 + b"oops", r"k.ll:1:5001: .*\n\.\.\. {100}oops\n {103}\^$"),
    "CR": (b'; "\rsource_filename = "a\rb"\r oops\r', "k.ll:3:2: .*\n oops\n \\^$"),
    "no-break space": ("define\xa0void".encode(), r":1:7: .*U\+00A0 \(no-break space\)"),
    "colour codes": (b"\x1b[32mdefine", r"colour code\)\n\?\[32m"),
    "cut short": (TEXT.encode()[:-3], "k.ll:16:11: found end of file"),
    "long name": (TEXT.replace("%sum", "%" + "s" * 1025).encode(), "name at 1,024 characters"),
    "newer text": (b'novelty\n!0 = !{!"clang version 99.0"}', "clang 99, which is newer"),
    "verifier": (
        b"define i8 @f() {\n  %x = add i8 %x, 1\n  ret i8 %x\n}",
        "k.ll:2:3: not valid LLVM IR: Only PHI nodes may reference their own value!\n  %x = add",
    ),
    "verifier, no line": (b"@g = common global i8 1", "k.ll is not valid LLVM IR: 'common'"),
    "truncated bitcode": (BITCODE[:400], "not bitcode that LLVM .* reads; is it damaged"),
    "newer bitcode": (NEWER, "bitcode from a newer LLVM.*LLVM99"),
}


@pytest.mark.parametrize(("data", "words"), WRONG.values(), ids=WRONG)
def test_a_wrong_file_gets_one_message(data, words, tmp_path, capfd):
    path = tmp_path / "k.ll"
    path.write_bytes(data)
    with pytest.raises(llspv.InvalidIRError, match=words) as refusal:
        llspv.to_spirv(path)
    assert capfd.readouterr() == ("", "")
    assert main([str(path)]) == 1
    assert capfd.readouterr() == ("", f"llspv: error: {refusal.value}\n")
    assert list(tmp_path.iterdir()) == [path]


def test_a_list_tells_which_source_is_wrong():
    with pytest.raises(llspv.InvalidIRError, match=r"^<input 2>:1:1"):
        llspv.to_spirv([TEXT, "oops"])


@pytest.mark.parametrize("name", [b'a"b', b"a\\b", b'a"\nOpNop ; \r', "é名".encode(), b"\xff\xc3"])
def test_odd_names_stay_data(name, tmp_path):
    spelt = "".join(f"\\{byte:02X}" for byte in name)
    source, spirv, reflection, text = (tmp_path / n for n in ("k.ll", "k.spv", "k.json", "k.txt"))
    source.write_text(
        f'{SPIR64}define spir_kernel void @"k{spelt}"(i32 %"p{spelt}") {{\n ret void\n}}'
    )
    assert main([str(source), "--reflect", str(reflection)]) == 0
    assert main([str(source), "-S", "-o", str(text)]) == 0
    assert spirv.read_bytes() == translate(source)
    assert b"k" + name + b"\0" in spirv.read_bytes()
    (kernel,) = json.loads(reflection.read_bytes())["kernels"]
    names = [kernel["name"], kernel["parameters"][0]["name"]]
    assert [each.encode("utf-8", "surrogateescape") for each in names] == [b"k" + name, b"p" + name]
    back = llspv.read_spirv(assemble(text.read_bytes().decode("utf-8", "surrogateescape")))
    assert [each.name for each in back.kernels] == names[:1]
