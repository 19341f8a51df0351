import subprocess

import pytest

from llspv.errors import UnsupportedError
from llspv.libspirv import SPIRVModule
from llspv.libspirv.decoder import read_spirv
from tests.libspirv.samples import module_of
from tests.support import compile_opencl, llvm_spirv, tool, translate

SOURCE = """
kernel void f(global float4 *restrict p, global half *h, long n, read_only image2d_t image) {
    switch (n) { case -1: vstore_half_rtz(1.5f, 0, h); break; case 5: printf("%ld", n); }
    p[get_global_id(0)] = sin(read_imagef(image, (int2)(n)));
}"""


def convert(direction, data, folder):
    (folder / "input").write_bytes(data)
    command = [tool("llvm-spirv-19"), "--spirv-ext=+all", direction, folder / "input", "-o", "-"]
    return subprocess.run(command, capture_output=True, check=True, timeout=60).stdout


def rows(text):
    return sorted(line.split() for line in text.splitlines() if line)


@pytest.mark.parametrize("flags", [(), ("-gline-tables-only", "-fdebug-compilation-dir=/src")])
def test_it_is_what_llvm_spirv_writes_and_reads(flags, tmp_path):
    data = llvm_spirv(compile_opencl(SOURCE, *flags))
    ours, theirs = read_spirv(data).to_spirv_text().encode(), convert("-to-text", data, tmp_path)
    assert rows(ours) == rows(theirs)
    back = convert("-to-binary", ours, tmp_path)
    assert read_spirv(back).entry_points[0].entry_name == "f"


def test_llvm_spirv_reads_renamed_terms_and_awkward_names(tmp_path):
    module = SPIRVModule()
    module.set_memory_model("Physical64", "OpenCL")
    renamed = "DotProductInputAll", "BFloat16ConversionINTEL", "FPGARegALTERA"
    for name in renamed:
        module.add_capability(name)
    type = module.add_pointer_type("CrossWorkgroup", module.add_int_type(32))
    variables = [module.add_variable(type) for _ in range(3)]
    for variable, name in zip(variables, ['a"b\\c', "\x1b[2J", "end\\"], strict=True):
        variable.name = name
    variables[0].decorate("InitModeALTERA", 1)
    text = module.to_spirv_text()
    assert "\x1b" not in text
    back = read_spirv(convert("-to-binary", text.encode(), tmp_path))
    assert set(back.capabilities) >= set(renamed)
    assert [back.entry(each.id).name for each in variables] == ['a"b\\c', r"\x1b[2J", r"end\x5c"]
    assert [each.arguments for each in back.entry(variables[0].id).decorations] == [[1]]


def test_what_the_form_cannot_hold_is_refused():
    with pytest.raises(UnsupportedError, match=r"opcode 65520.*use -S"):
        read_spirv(module_of([0xFFF0])).to_spirv_text()
    module = SPIRVModule()
    module.add_void_type().set_linkage("\x1b", "Export")
    with pytest.raises(UnsupportedError, match=r'"\\x1b" of OpDecorate; use -S'):
        module.to_spirv_text()


def test_a_module_with_debug_info_reads_back(tmp_path):
    ir = compile_opencl("kernel void k(global int *out) { out[0] = 1; }", "-g")
    text = read_spirv(translate(ir)).to_spirv_text()
    back = read_spirv(convert("-to-binary", text.encode(), tmp_path))
    assert [kernel.name for kernel in back.kernels] == ["k"]
    assert back.functions[0].blocks
