"""Entry points, with their interfaces and execution modes."""

from __future__ import annotations

from typing import Final

from ..errors import UnsupportedError
from ..ir import cfg, types
from ..ir import values as ir
from ..ir.metadata import Node
from ..ir.places import located
from ..ir.uses import globals_in
from ..libspirv import SPIRVEntry
from .context import FunctionContext, ModuleContext

_SIZE_MODES: Final = {
    "reqd_work_group_size": ("LocalSize", 3),
    "work_group_size_hint": ("LocalSizeHint", 3),
    "intel_reqd_sub_group_size": ("SubgroupSize", 1),
}
# Unless told not to, a driver may fuse a product with a sum, even across memory and calls. LLVM
# allows that only where both have the `contract` flag. An import might hold any of these.
_FUSIBLE: Final = frozenset(["product", "sum", "strict"])
_HINTED_TYPES: Final = (
    types.I8, types.I16, types.I32, types.I64, types.HALF, types.FLOAT, types.DOUBLE,
)  # fmt: skip


def add_entry_points(context: ModuleContext, bodies: dict[ir.Function, FunctionContext]) -> None:
    kernels = [function for function in bodies if function.is_kernel]
    if not kernels:
        context.spirv.add_capability("Linkage")  # the only way for a module to have none
    uses: dict[ir.GlobalValue, list[ir.GlobalValue]] = {
        function: [used for value in body.constants for used in globals_in(value)]
        for function, body in bodies.items()
    }
    uses.update((variable, globals_in(variable.initializer)) for variable in context.ir.variables)
    uses.update((function, []) for function in context.ir.declarations)
    roots: list[ir.GlobalValue] = [*kernels]
    reached = {root: cfg.postorder([root], uses.__getitem__) for root in roots}
    arithmetic = {function: _float_arithmetic(function) for function in bodies}
    for kernel in kernels:
        try:
            _add_execution_modes(context, kernel)
        except Exception as fault:
            raise located(fault, context.ir, kernel) from fault.__cause__
        functions = [value for value in reached[kernel] if isinstance(value, ir.Function)]
        if set().union(*(arithmetic.get(f, _FUSIBLE) for f in functions)) == _FUSIBLE:
            context.spirv.add_execution_mode(context.function(kernel), "ContractionOff")
    for kernel in kernels:  # now that the version is settled
        interface: dict[SPIRVEntry, None] = {}
        for value in reached[kernel]:
            if isinstance(value, ir.Function):
                interface.update(dict.fromkeys(bodies[value].built_ins if value.blocks else ()))
            elif context.spirv.version >= (1, 4):  # from then on, every variable is listed
                interface[context.constant(value)] = None
        model = context.settings.target.execution_model
        context.spirv.add_entry_point(model, context.function(kernel), kernel.name, [*interface])


def _float_arithmetic(function: ir.Function) -> set[str]:
    """Which parts of `_FUSIBLE` the function has."""
    found = [i for i in function.instructions() if i.op in ("fmul", "fadd", "fsub")]
    kinds = {"product" if instruction.op == "fmul" else "sum" for instruction in found}
    strict = any("contract" not in i.flags and "fast" not in i.flags for i in found)
    return kinds | {"strict"} if strict else kinds


def _add_execution_modes(context: ModuleContext, kernel: ir.Function) -> None:
    function = context.function(kernel)
    for kind, node in context.ir.metadata.attachments(kernel):
        if kind in _SIZE_MODES:
            mode, count = _SIZE_MODES[kind]
            sizes = [node.integer(index, 1) & 0xFFFFFFFF for index in range(count)]
            context.spirv.add_execution_mode(function, mode, *sizes)
        elif kind == "vec_type_hint":
            context.spirv.add_execution_mode(function, "VecTypeHint", _vector_hint(node))


def _vector_hint(node: Node) -> int:
    value = node[0]
    if not isinstance(value, ir.Value) or value.type.scalar not in _HINTED_TYPES:
        raise UnsupportedError("!vec_type_hint must name a scalar or vector type of OpenCL C")
    return value.type.lanes << 16 | _HINTED_TYPES.index(value.type.scalar)
