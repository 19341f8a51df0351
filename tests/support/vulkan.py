"""Runs SPIR-V kernels on a Vulkan driver, which lives in a worker process.

The driver is lavapipe, unless `LLSPV_TEST_VULKAN` names another one's manifest (its `.json` file),
or is `system` to let the system's loader choose. The launcher is that of the examples.
"""

import importlib.util
import math
import os
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from scripts import toolchain

from .opencl import TIMEOUT, BuildError, Local, _size
from .tools import installed, missing
from .worker import Worker, update


def _environment():
    if importlib.util.find_spec("vulkan") is None:
        missing("the vulkan package")
    chosen = os.environ.get("LLSPV_TEST_VULKAN")
    if chosen == "system":
        return {}
    prefix = installed("vulkan", "lavapipe")
    manifest = chosen or next(prefix.glob("share/vulkan/icd.d/lvp_icd*.json"))
    libraries = [str(prefix / "lib"), os.environ.get("LD_LIBRARY_PATH")]
    return {
        "VK_DRIVER_FILES": str(Path(manifest).absolute()),
        "LD_LIBRARY_PATH": os.pathsep.join(filter(None, libraries)),
        "MESA_SHADER_CACHE_DIR": os.environ.get(
            "MESA_SHADER_CACHE_DIR", str(toolchain.home() / "mesa-kernels")
        ),
    }


worker = Worker("the Vulkan driver", _environment)


def run(spirv, kernel, global_size, local_size, args, *, spec_constants=None, timeout=TIMEOUT):
    """Launches a kernel, and updates the arrays in `args`.

    An argument is a NumPy array (a buffer), a NumPy scalar, `bytes` (a vector or struct by value),
    None (a null pointer) or a Local. A size is an int or a tuple; a `local_size` of None is the one
    that the kernel requires, or else one that fits. `spec_constants` maps ids to NumPy scalars.

    Raises BuildError if the driver rejects the module, and Crash if it dies or hangs.
    """
    request = spirv, kernel, _size(global_size), _size(local_size), args, spec_constants
    for index, contents in worker.call(_launch, *request, timeout=timeout).items():
        update(args[index], contents)


def _reflect(spirv, name, args):
    parameters, size, spec_id = [], 0, 65003
    for arg in args:
        if isinstance(arg, Local):
            parameters.append(SimpleNamespace(offset=None, spec_id=spec_id))
            spec_id += 1
            continue
        n = len(arg) if isinstance(arg, bytes) else arg.nbytes if isinstance(arg, np.generic) else 8
        size += -size % (n if n & n - 1 == 0 else min(n & -n, 8))
        parameters.append(SimpleNamespace(offset=size, size=n))
        size += n
    kernel = SimpleNamespace(
        name=name, parameters=parameters, block_size=size, spills=size > 128, work_group_size=None
    )
    return SimpleNamespace(
        kernels=[kernel], features=[], device_extensions=[], to_bytes=lambda: spirv
    )


def _launch(spirv, name, global_size, local_size, args, spec_constants):
    import vulkan as vk

    from examples.vulkan_launcher import Program

    program = Program(_reflect(spirv, name, args))
    local_size = local_size or program.kernels[name].work_group_size
    local_size = local_size or [math.gcd(global_size[0], 64)]
    plain = [arg.nbytes if isinstance(arg, Local) else arg for arg in args]
    try:
        program.launch(name, plain, global_size, local_size, spec_constants)
    except vk.VkError as error:
        raise BuildError(repr(error)) from None
    finally:
        program.close()
    return {index: arg for index, arg in enumerate(args) if isinstance(arg, np.ndarray)}
