"""spirv-val's verdict from its library, since starting the program takes longer than the rest."""

import ctypes
from functools import cache

from tests import support

_NEWEST = "spv1.6"
_POINTER = ctypes.c_void_p


def validate(spirv, env):
    """Like `support.validate`, which has the last word on whatever is not plainly valid."""
    if not _is_valid(spirv, env or _NEWEST):
        support.validate(spirv, env)


def _is_valid(spirv, env):
    library = _library()
    if library is None:
        return False
    context, options = _setup(env)
    binary = (ctypes.c_size_t * 2)(ctypes.cast(spirv, _POINTER).value, len(spirv) // 4)
    return library.spvValidateWithOptions(context, options, binary, None) == 0


@cache
def _library():
    folder = support.tool("spirv-val").parent.parent / "lib"
    path = next(folder.glob("libSPIRV-Tools-shared.*"), None)
    return path and ctypes.CDLL(str(path))


@cache
def _setup(env):
    library, number = _library(), ctypes.c_int()
    library.spvContextCreate.restype = library.spvValidatorOptionsCreate.restype = _POINTER
    assert library.spvParseTargetEnv(env.encode(), ctypes.byref(number))
    options = _POINTER(library.spvValidatorOptionsCreate())
    library.spvValidatorOptionsSetScalarBlockLayout(options, env.startswith("vulkan"))
    return _POINTER(library.spvContextCreate(number)), options
