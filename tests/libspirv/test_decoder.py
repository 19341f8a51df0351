import random

import pytest

from llspv import libspirv as spv
from llspv.diff import compare
from llspv.errors import InvalidSPIRVError, UnsupportedError
from llspv.libspirv import op
from llspv.libspirv.decoder import read_spirv
from tests.support import assemble, compile_opencl, llvm_spirv, validate

from .samples import HEAD, binary, kernel, module_of, words

INT = (op.TypeInt, 1, 32, 0)
VOID_FUNCTION = (op.TypeVoid, 1), (op.TypeFunction, 2, 1), (op.Function, 1, 3, 0, 2)
END = (op.FunctionEnd,)


def test_either_byte_order_encodes_to_the_same_words():
    validate(kernel())
    for order in "<>":
        assert read_spirv(binary(words(kernel()), order)).to_bytes() == kernel()


def test_entries_have_their_classes_and_refer_to_each_other():
    module = read_spirv(kernel())
    module.validate()
    assert module.version == (1, 4)
    assert module.capabilities == ["Addresses", "Linkage", "Kernel", "Int64"]
    assert module.extensions == ["SPV_KHR_non_semantic_info"]
    outside, function = module.functions
    assert (outside.linkage_type, outside.linkage_name, outside.blocks) == ("Import", "outside", [])
    assert module.entry_points[0].function is function
    link = function.parameters[0].type
    assert link.pointee.name == "Node"
    assert link.pointee.operands[1] is link
    phi, more = function.blocks[1].instructions[1:3]
    assert phi.name == "sum"
    assert phi.operands[2] is more
    assert phi.operands[0].value == 0.5
    assert function.parameters[0].decoration("Alignment").arguments == [8]  # through a group
    assert [each.spec_id for each in module.section("globals", spv.SPIRVSpecConstant)] == [7]


def test_lines_reach_to_the_end_of_the_block():
    module = read_spirv(kernel())
    function = module.functions[1]

    def lines(entries):
        return [e.line and e.line.number for e in entries if e.opcode not in (op.Line, op.NoLine)]

    assert lines(module.section("globals", spv.SPIRVVariable)) == [1, None]
    assert lines([function, *function.blocks]) == [2, 2, 4, None]
    assert [lines(block.instructions) for block in function.blocks] == [
        [2, 3, 3],
        [4, 4, 4, None, 5],
        [None, None],
    ]
    assert function.line.file == "walk.cl"


@pytest.mark.parametrize("flags", [(), ("-g", "-O0")])
def test_llvm_spirv_output(flags):
    source = "kernel void f(global float4 *p, int n) { while (n--) p[n] = sin(p[n]) * 2; }"
    data = llvm_spirv(compile_opencl(source, *flags))
    module = read_spirv(data)
    assert module.to_bytes() == data
    assert [point.entry_name for point in module.entry_points] == ["f"]


KEPT = {
    "unknown opcodes": [(0xFFF0, 9, 9), (op.Capability, 6), (0xFFF1,)],
    "a type of unknown opcode": [(0xFFF0, 1, 7), (op.Constant, 1, 2, 5), (op.TypePointer, 3, 7, 1)],
    "a value of unknown opcode": [INT, (0xFFF0, 1, 2, 7), (op.TypeArray, 3, 1, 2)],
    "unknown enumerants": [(op.Capability, 99999), INT, (op.Decorate, 1, 99999, 77, 88)],
    "an unknown mask bit": [INT, (op.Load, 1, 2, 1, 1 << 30 | 2, 4, 77)],
    "an unknown extended set": [(op.ExtInstImport, 5, 0x78), INT, (op.ExtInst, 1, 2, 5, 3, 77)],
    "an unknown operation": [INT, (op.SpecConstantOp, 1, 2, 0xFFF0, 77)],
    "surplus operands": [(op.TypeVoid, 1, 77)],
    "string padding": [(op.String, 1, 0x41420043)],
    "bytes that are not UTF-8": [(op.String, 1, 0x80C3FF)],
    "sections out of order": [INT, (op.Name, 1, 0x61), (op.Capability, 6)],
    "a late declaration": [*VOID_FUNCTION, (op.Label, 4), (op.Return,), END, (op.Function, 1, 5, 0, 2), END],
    "a line before the end": [(op.String, 9, 0), *VOID_FUNCTION, (op.Label, 4), (op.Return,), (op.Line, 9, 1, 1), END, (op.NoLine,)],
    "an unknown terminator": [(op.String, 9, 0), *VOID_FUNCTION, (op.Label, 4), (op.Line, 9, 1, 1), (0xFFF0,), (op.Label, 5), (op.Return,), END],
}  # fmt: skip


@pytest.mark.parametrize("case", KEPT)
def test_oddities_survive_encoding_and_printing(case):
    data = module_of(*KEPT[case])
    module = read_spirv(data)
    assert module.to_bytes() == data
    again = assemble(module.to_text(), "--preserve-numeric-ids")
    assert len(again) == len(data)
    assert read_spirv(again).to_text().splitlines()[5:] == module.to_text().splitlines()[5:]


def test_an_unknown_enumerant_is_named_by_its_number():
    module = read_spirv(module_of(*KEPT["unknown enumerants"]))
    assert module.capabilities == ["99999"]
    assert module.entry(1).decorations[0].kind == "99999"


def test_header_fields_are_kept():
    data = binary([0x07230203, 0x10900, 0xABCD0123, 0xFFFFFFFF, 5])
    module = read_spirv(data)
    assert (module.version, module.generator, module.bound) == ((1, 9), 0xABCD0123, 0xFFFFFFFF)
    assert module.to_bytes() == data


DAMAGED = [
    (b"", "0: the input is empty"),
    (b"; ModuleID = 'x'", "0: the magic number"),
    (module_of()[:12], "3: the input ends inside the header"),
    (module_of(INT)[:-1], "8: the input ends inside a word"),
    (module_of(INT)[:-4], "5: the input ends inside OpTypeInt"),
    (binary([0x07230203, 0x20000, 0, 1, 0]), "1: 0x00020000 is not a version"),
    (module_of(INT) + bytes(4), "9: OpNop cannot have a word count of 0"),
    (module_of(INT, INT), "9: OpTypeInt defines %1 a second time"),
    (module_of(INT, bound=1), "5: OpTypeInt defines %1, but the id bound is 1"),
    (module_of((op.TypeInt, 1, 32)), "5: OpTypeInt has too few operands"),
    (module_of((op.TypeInt, 1, 0, 0)), "5: OpTypeInt has a width of 0"),
    (module_of((op.TypeInt, 1, 0xFFFFFFFF, 1), (op.Constant, 1, 2, 0)), "9: OpConstant has too few"),
    (module_of((op.String, 1, 0x41414141)), "5: OpString has a string without an end"),
    (module_of((op.Name, 8, 0)), "5: OpName uses %8, which nothing defines"),
    (module_of((op.Undef, 1, 1)), "5: OpUndef has the result type %1, not a type"),
    (module_of((op.Label, 1)), "5: OpLabel is outside any function"),
    (module_of(*VOID_FUNCTION), "10: OpFunction has no OpFunctionEnd"),
    (module_of(*VOID_FUNCTION, (op.Function, 1, 4, 0, 2)), "15: OpFunction is inside another"),
]  # fmt: skip


@pytest.mark.parametrize(("data", "message"), DAMAGED, ids=[message for _, message in DAMAGED])
def test_damage_is_reported_with_its_offset(data, message):
    with pytest.raises(InvalidSPIRVError, match=f"at word {message}"):
        read_spirv(data)


def test_building_on_a_decoded_module_repeats_nothing():
    module = read_spirv(kernel())
    long, single = module.add_int_type(64), module.add_float_type(32)
    module.add_constant(single, 0.5)
    module.add_vector_type(long, 3)
    module.add_ext_inst_import("OpenCL.std")
    module.add_capability("Kernel")
    assert module.to_bytes() == kernel()

    declared = module.add_function(module.add_function_type(module.add_float_type(64), [long]))
    declared.set_linkage("later", "Import")
    assert module.capabilities == ["Addresses", "Linkage", "Kernel", "Int64", "Float64"]
    validate(module.to_bytes())


def test_a_decorated_type_is_not_handed_out_as_a_plain_one():
    text = "OpDecorate %p ArrayStride 8\n%f = OpTypeFloat 32\n%p = OpTypePointer Workgroup %f"
    module = read_spirv(assemble(HEAD + text))
    assert module.add_pointer_type("Workgroup", module.add_float_type(32)).decorations == []


def mutated(original, rng):
    changed = list(original)
    for _ in range(rng.choice([1, 1, 2, 4])):
        at = rng.randrange(1, len(changed))
        word = changed[at]
        choices = [
            [word ^ 1 << rng.randrange(32)],
            [word & 0xFFFF0000 | rng.randrange(400)],  # another opcode, or another id
            [rng.randrange(original[3])],
            [rng.choice([0, 0xFFFF, 0x7FFFFFFF, 0xFFFFFFFF])],
            [rng.choice(original)],
            [],
            [word, word],
        ]
        changed[at : at + 1] = rng.choices(choices, [4, 4, 6, 2, 2, 1, 1])[0]
    return binary(changed)


def use_fully(module):
    """Calls everything that a user might. Only a stated refusal may stop a call."""
    calls = [module.validate, module.to_spirv_text]
    for entry in [module, *module, *module.entries.values()]:
        cls = type(entry)
        names = [name for name in dir(cls) if isinstance(getattr(cls, name), property)]
        calls += [lambda entry=entry, name=name: getattr(entry, name) for name in names]
    for call in calls:
        try:  # noqa: SIM105 - suppress() would take longer than the calls
            call()
        except (InvalidSPIRVError, UnsupportedError):
            pass
    assert "\x1b" not in module.to_text().encode().decode()
    assert compare(module, module, strict=True).agree


def test_mutations_are_kept_exactly_or_refused():
    rng, original, accepted = random.Random(1), words(kernel()), 0
    for _ in range(500):
        data = mutated(original, rng)
        try:
            module = read_spirv(data)
        except InvalidSPIRVError as error:
            assert "at word" in str(error)
            continue
        accepted += 1
        assert module.to_bytes() == data
        use_fully(module)
    assert 50 < accepted < 450
