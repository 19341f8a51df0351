import pytest

from tests.support import compile_opencl

from .support import PROGRAM


@pytest.fixture(scope="module", params=["-O0", "-O2"])
def program(request):
    return compile_opencl(PROGRAM, "-g", request.param)


@pytest.fixture(scope="module")
def unoptimized():
    return compile_opencl(PROGRAM, "-g", "-O0")
