"""A small JIT: Numba compiles a Python function, llspv translates it, and pyopencl launches it."""

import llvmlite.binding as llvm
import numba
import numpy as np
import pyopencl as cl

import llspv

# OpenCL C's builtins are called by their mangled names. Numba also links what it compiles for the
# CPU, so the name must resolve there, though that code never runs.
get_global_id = numba.types.ExternalFunction("_Z13get_global_idj", numba.int64(numba.uint32))
llvm.add_symbol("_Z13get_global_idj", 1)

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)


class kernel:
    """Decorates a function. `function[size](*arguments)` runs it once for each work-item."""

    def __init__(self, function):
        self.function = numba.njit(function, boundscheck=True)
        self.kernels = {}

    def compile(self, signature):
        self.function.compile(signature)
        name = self.function.overloads[signature].fndesc.mangled_name
        ir = self.function.inspect_llvm(signature)
        spirv = llspv.to_spirv(ir, kernels={name: "kernel"}, status_parameter=True)
        return cl.Kernel(cl.Program(context, spirv).build(), "kernel")

    def __getitem__(self, size):
        return lambda *arguments: self.launch(np.atleast_1d(size).tolist(), arguments)

    def launch(self, size, arguments):
        signature = tuple(map(numba.typeof, arguments))
        if signature not in self.kernels:
            self.kernels[signature] = self.compile(signature)
        copies = []

        def buffer(array):
            flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
            copies.append((array, cl.Buffer(context, flags, hostbuf=array)))
            return copies[-1][1]

        # Numba's functions start with a place for the result and one for an exception.
        flat = [buffer(np.zeros(2)), None]
        for value, type in zip(arguments, signature, strict=True):
            if isinstance(value, np.ndarray):  # meminfo, parent, size, item size, data, and so on
                flat += [None, None, np.int64(value.size), np.int64(value.itemsize), buffer(value)]
                flat += map(np.int64, value.shape + value.strides)
            else:
                flat.append(np.dtype(str(type)).type(value))
        status = np.zeros(1, np.int32)
        self.kernels[signature](queue, size, None, *flat, buffer(status))
        for array, copy in copies:
            cl.enqueue_copy(queue, array, copy)
        if status[0]:
            raise RuntimeError(f"{self.function.__name__} raised an exception on the device")


@kernel
def saxpy(a, x, y):
    i = get_global_id(0)
    y[i] += a * x[i]


if __name__ == "__main__":
    x, y = np.arange(8, dtype=np.float32), np.ones(8, np.float32)
    saxpy[8](2.5, x, y)
    print(y.tolist())
    try:
        saxpy[9](2.5, x, y)  # one work-item too many
    except RuntimeError as error:
        print(error)
