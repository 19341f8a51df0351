"""Runs LLVM IR on the host with llvmlite's JIT: the reference for what the IR means.

It runs in a worker process, because LLVM aborts on what it cannot compile or link.
"""

import ctypes
import ctypes.util
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np

from scripts import toolchain

from .worker import Worker, update

SCALARS = {
    "void": None,
    "i1": ctypes.c_bool,
    "i8": ctypes.c_int8,
    "i16": ctypes.c_int16,
    "i32": ctypes.c_int32,
    "i64": ctypes.c_int64,
    "float": ctypes.c_float,
    "double": ctypes.c_double,
    "ptr": ctypes.c_void_p,
}
RUNTIME_LIBRARIES = ("gcc_s", "m")
BUFFER_ALIGNMENT = 128  # what OpenCL promises
DEVICE_ONLY = re.compile(r"^target (triple|datalayout) = .*|\bspir_(kernel|func) ", re.MULTILINE)

worker = Worker("the host JIT")


def run_native(ir_text, function, args, global_size=1, *, timeout=60, level=0):
    """Calls `function`, updates the NumPy arrays in `args`, and returns its result.

    The other arguments are numbers, or None for a null pointer; integer results are signed. SPIR
    modules run too: a kernel is called once for each of `global_size` work-items, in order, and
    may use `get_global_id`, `get_sub_group_size` (which is 1) and `sub_group_reduce_add` of an int.
    If it has a `barrier`, they are one work-group, of threads.
    The host's data layout replaces the module's.
    SPIR64's differs from it only in aligning integers wider than 64 bits to 8 bytes, not 16.
    `level` is the code generator's: 0 selects instructions in another way than the rest do.
    """
    request = ir_text, function, args, global_size, level
    result, arrays = worker.call(_call, *request, timeout=timeout)
    for index, contents in arrays.items():
        update(args[index], contents)
    return result


_work_item = threading.local()
_INT = ctypes.c_uint32
BARRIER = "_Z7barrierj"
BUILTINS = {
    "_Z13get_global_idj": ctypes.CFUNCTYPE(ctypes.c_uint64, _INT)(
        lambda axis: _work_item.id[axis] if axis < len(_work_item.id) else 0
    ),
    BARRIER: ctypes.CFUNCTYPE(_INT, _INT)(lambda _: _work_item.barrier.wait()),
    "_Z18get_sub_group_sizev": ctypes.CFUNCTYPE(_INT)(lambda: 1),
    "_Z20sub_group_reduce_addi": ctypes.CFUNCTYPE(_INT, _INT)(lambda value: value),
}


@cache
def _llvm():
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    # Generated code calls libm, and libgcc for __divti3, __truncsfhf2 and the like. The system's
    # libgcc may be too old to have __truncsfbf2, so the toolchain's is preferred.
    libgcc = toolchain.prefix("spirv") / "lib" / "libgcc_s.so.1"
    preferred = [libgcc] if libgcc.exists() else []
    for library in (*preferred, *map(ctypes.util.find_library, RUNTIME_LIBRARIES)):
        if library and not str(library).endswith(".so"):  # conda's Python finds linker scripts
            llvm.load_library_permanently(str(library))
    for name, builtin in BUILTINS.items():
        llvm.add_symbol(name, ctypes.cast(builtin, ctypes.c_void_p).value)
    return llvm


def _aligned_copy(array):
    room = np.empty(array.nbytes + BUFFER_ALIGNMENT, np.uint8)
    start = -room.ctypes.data % BUFFER_ALIGNMENT
    copy = room[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


def _prototype(function):
    types = function.global_value_type.elements  # the result, then the parameters
    return ctypes.CFUNCTYPE(*(SCALARS[str(each).split()[0]] for each in types))


def _for_each_item(function, values, global_size, together):
    """The result of the last work-item."""
    items = list(np.ndindex(global_size))
    barrier = threading.Barrier(len(items))

    def work(item):
        _work_item.id, _work_item.barrier = item, barrier
        return function(*values)

    with ThreadPoolExecutor(len(items)) as threads:
        return list((threads.map if together else map)(work, items))[-1]


def _call(ir_text, name, args, global_size, level):
    llvm = _llvm()
    copies = {id(arg): _aligned_copy(arg) for arg in args if isinstance(arg, np.ndarray)}
    values = [copies[id(arg)].ctypes.data if id(arg) in copies else arg for arg in args]
    values = [value.item() if isinstance(value, np.generic) else value for value in values]
    # The baseline CPU, as newer instructions differ: AVX-512 flushes denormal bfloats.
    machine = llvm.Target.from_default_triple().create_target_machine(opt=level, jit=True)
    header = f'target datalayout = "{machine.target_data}"\ntarget triple = "{machine.triple}"\n'
    with (
        llvm.create_context() as context,
        llvm.parse_assembly(header + DEVICE_ONLY.sub("", ir_text), context) as module,
    ):
        module.verify()
        prototype = _prototype(module.get_function(name))
        with llvm.create_mcjit_compiler(module, machine) as engine:
            engine.finalize_object()
            function = prototype(engine.get_function_address(name))
            result = _for_each_item(function, values, global_size, BARRIER in ir_text)
    return result, {index: copies[id(arg)] for index, arg in enumerate(args) if id(arg) in copies}
