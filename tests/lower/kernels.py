"""Wraps a few lines of IR in a kernel `k(%out, %in)`, and runs it."""

import numpy as np

from tests.support import SPIR64, run, translate

G = "ptr addrspace(1)"


def module(body, rest="", parameters=""):
    return f"""{SPIR64}
{rest}
declare spir_func i64 @_Z13get_global_idj(i32)
define spir_kernel void @k({G} %out, {G} %in{parameters}) {{
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
{body}
  ret void
}}
"""


def results(text, out, given=(0,), *more, items=1, local=None, **options):
    """What the kernel leaves in `out`, as a list. Plain sequences are `i32`."""
    out, given = (a if isinstance(a, np.ndarray) else np.array(a, np.int32) for a in (out, given))
    run(translate(text, **options), "k", [out, given, *more], items, local)
    return out.tolist()


def mapped(type_in, type_out, expression, values, rest=""):
    """`expression`, which computes %y from %x, for each of `values`. Types are (LLVM, NumPy)."""
    body = f"""
  %from = getelementptr {type_in[0]}, {G} %in, i64 %id
  %x = load {type_in[0]}, {G} %from
  {expression}
  %to = getelementptr {type_out[0]}, {G} %out, i64 %id
  store {type_out[0]} %y, {G} %to"""
    out = np.zeros(len(values), type_out[1])
    return results(module(body, rest), out, np.array(values, type_in[1]), items=len(values))


I16, I32, I64 = ("i16", np.uint16), ("i32", np.int32), ("i64", np.int64)
F32, F64 = ("float", np.float32), ("double", np.float64)
