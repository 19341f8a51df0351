import pytest

from llspv.errors import UnsupportedError
from llspv.libspirv import SPIRVModule, op
from llspv.libspirv.requirements import Limits, version

WRAP = "SPV_KHR_no_integer_wrap_decoration"  # core from 1.4


def decorated(kind, **limits):
    module = SPIRVModule(Limits(**limits))
    module.add_int_type(32).decorate(kind)
    return module


def test_types_declare_their_capabilities_once():
    module = SPIRVModule()
    module.add_vector_type(module.add_int_type(8), 16)
    module.add_vector_type(module.add_float_type(64), 8)
    module.add_capability("Kernel")  # which Vector16 implies
    assert module.capabilities == ["Int8", "Vector16", "Float64"]
    assert (module.version, module.extensions) == ((1, 0), [])


def test_an_entry_tells_what_it_needs():
    module = SPIRVModule()
    decoration = module.add_int_type(32).decorate("MaxByteOffset", 4)
    assert decoration.required_capabilities == [("Addresses",)]
    assert decoration.required_version == module.version == (1, 1)


def test_a_version_up_to_1_4_is_preferred_to_an_extension():
    module = decorated("NoSignedWrap")
    assert (module.version, module.extensions) == ((1, 4), [])
    module = decorated("NoSignedWrap", max_version=(1, 2))
    assert (module.version, module.extensions) == ((1, 0), [WRAP])


def test_an_extension_is_preferred_to_a_later_version():
    for allowed, expected in (None, ((1, 0), 1)), (frozenset(), ((1, 6), 0)):
        module = SPIRVModule(Limits(extensions=allowed))
        module.add_capability("DotProduct")
        assert (module.version, len(module.extensions)) == expected


def test_a_renamed_extension_goes_by_the_name_that_consumers_know():
    module = SPIRVModule()
    module.add_int_type(24)
    assert module.extensions == ["SPV_INTEL_arbitrary_precision_integers"]


def test_a_refusal_gives_the_reason_and_the_ways_out():
    with pytest.raises(UnsupportedError) as refusal:
        decorated("NoSignedWrap", max_version=(1, 2), extensions=frozenset())
    for words in "NoSignedWrap", "SPIR-V 1.4", "--spirv-max-version", f"--spirv-ext=+{WRAP}":
        assert words in str(refusal.value)


def test_a_forbidden_capability_is_refused_even_when_implied():
    module = SPIRVModule(Limits(forbidden_capabilities=frozenset(["Kernel"])))
    with pytest.raises(UnsupportedError, match="16 components needs the capability Kernel"):
        module.add_vector_type(module.add_float_type(32), 16)
    assert module.capabilities == []
    assert op.TypeVector not in [entry.opcode for entry in module]


def test_a_hint_never_raises_the_version_past_1_4():
    requirements = SPIRVModule().requirements
    assert requirements.permits_hint(version(1, 4))
    assert requirements.permits(version(1, 5))
    assert not requirements.permits_hint(version(1, 5))
    requirements.require(version(1, 5), "a test")
    assert requirements.permits_hint(version(1, 5))
