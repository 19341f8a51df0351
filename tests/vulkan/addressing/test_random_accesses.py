import pytest

from tests.support import translate, vulkan

from .programs import Program


@pytest.mark.parametrize("seed", range(8))
def test_memory_holds_what_a_model_of_its_bytes_does(seed):
    program = Program(seed, steps=6)
    arguments = program.arguments()
    vulkan.run(translate(program.text, target="vulkan"), "k", 1, 1, arguments)
    assert arguments[-1].tobytes() == program.output
    assert arguments[0].tobytes() == program.objects[0].data
