"""Builds a kernel with llvmlite.ir, translates it with llspv, and launches it with pyopencl."""

import numpy as np
import pyopencl as cl
from llvmlite import ir

import llspv

f32, i32, i64 = ir.FloatType(), ir.IntType(32), ir.IntType(64)

# No triple, address spaces or calling conventions are needed. Math comes from libm's names.
module = ir.Module()
get_global_id = ir.Function(module, ir.FunctionType(i64, [i32]), "_Z13get_global_idj")
hypot = ir.Function(module, ir.FunctionType(f32, [f32, f32]), "hypotf")

function = ir.Function(module, ir.FunctionType(ir.VoidType(), [f32.as_pointer(), f32]), "lengths")
sides, other = function.args
sides.name, other.name = "sides", "other"
builder = ir.IRBuilder(function.append_basic_block())
side = builder.gep(sides, [builder.call(get_global_id, [i32(0)])])
builder.store(builder.call(hypot, [builder.load(side), other]), side)
builder.ret_void()

spirv = llspv.to_module(module, kernels=["lengths"])
for parameter in spirv.kernels[0].parameters:
    print(parameter.name, parameter.kind, parameter.size, parameter.address_space)

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
values = np.array([5, 9, 16, 35], np.float32)
buffer = cl.Buffer(context, cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
cl.Program(context, spirv.to_bytes()).build().lengths(queue, [4], None, buffer, np.float32(12))
cl.enqueue_copy(queue, values, buffer)
print(values.round(3).tolist())
