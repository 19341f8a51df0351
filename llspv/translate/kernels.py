"""Entry points, with their interfaces and execution modes."""

from __future__ import annotations

from typing import Final

from ..errors import UnsupportedError
from ..ir import cfg
from ..ir import values as ir
from ..ir.names import spell
from ..ir.places import located
from ..ir.uses import globals_in
from ..libspirv import SPIRVEntry
from .context import FunctionContext, ModuleContext
from .execution_modes import add_execution_modes, states_modes

_UNKNOWN: Final = {"strict sum"}
"""What an import might hold."""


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
    if any(used in bodies for function in bodies for used in uses[function]):
        _refuse_recursion(context, [value for values in reached.values() for value in values], uses)
    arithmetic = {function: _float_arithmetic(function) for function in bodies}
    for kernel in kernels:
        try:
            if states_modes(context, kernel):
                add_execution_modes(context, kernel)
        except Exception as fault:
            raise located(fault, context.ir, kernel) from fault.__cause__
        functions = [value for value in reached[kernel] if isinstance(value, ir.Function)]
        contracts = context.settings.contracts
        if contracts is None:
            found = [arithmetic.get(f, _UNKNOWN) for f in functions if f.name[:5] != "llvm."]
            contracts = not _must_not_contract(set().union(*found))
        if not contracts:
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


def _refuse_recursion(
    context: ModuleContext,
    reached: list[ir.GlobalValue],
    uses: dict[ir.GlobalValue, list[ir.GlobalValue]],
) -> None:
    """A driver has a call stack only if it has function pointers."""

    def callees(function: ir.GlobalValue) -> list[ir.GlobalValue]:
        code = function.instructions() if isinstance(function, ir.Function) else []
        return [call.callee for call in code if call.callee in uses and call.callee.blocks]

    if context.settings.permits("FunctionPointersINTEL") or not cfg.cycles(
        reached, uses.__getitem__
    ):
        return
    if cycles := cfg.cycles(reached, callees):
        members = min(sorted(spell("@", each.name) for each in cycle) for cycle in cycles)
        raise UnsupportedError(
            f"a kernel reaches the recursion of {', '.join(members)}, which OpenCL forbids; "
            "rewrite it as a loop"
        )


def _float_arithmetic(function: ir.Function) -> set[str]:
    """Which of "sum", "strict sum" and "strict product" the function has, or may have."""
    found = set()
    for i in function.instructions():
        if i.op in ("fmul", "fadd", "fsub"):
            strict = "" if "contract" in i.flags or "fast" in i.flags else "strict "
            found.add(strict + ("product" if i.op == "fmul" else "sum"))
        elif i.op == "call.indirect":
            found.add("strict sum")
    return found


def _must_not_contract(arithmetic: set[str]) -> bool:
    """Unless told not to, a driver may fuse a product with a sum, even across memory and calls.

    LLVM allows that only where both have the `contract` flag.
    """
    return "strict sum" in arithmetic or {"strict product", "sum"} <= arithmetic
