"""When the stages for JIT and CUDA IR have work. These are apart so that none is imported idle."""

from __future__ import annotations

from typing import Final

from ..ir import spaces, types
from ..ir.census import Census
from ..ir.module import Module
from ..ir.uses import TRAPS
from ..ir.values import Argument, ConstantNull, Function, GlobalVariable
from ..options import Settings

NUMBA_ENVIRONMENT: Final = "_ZN08NumbaEnv"
_PLAIN: Final = types.PTR, types.pointer(spaces.GENERIC)


def is_spir(module: Module) -> bool:
    return module.triple.startswith("spir")


def is_nvvm(module: Module) -> bool:
    return module.triple.startswith("nvptx")


def names_a_machine(module: Module) -> bool:
    return not is_spir(module) and module.triple.partition("-")[0] not in ("", "unknown")


def is_flat(module: Module, settings: Settings) -> bool:
    """Whether a plain `ptr` may point anywhere, as on a CPU, and not only to private memory."""
    if module.triple.startswith("spir"):
        return bool(settings.kernels) and any(map(_takes_plain_pointer, module.functions))
    if settings.kernels or names_a_machine(module):
        return True
    return any(map(_takes_plain_pointer, module.functions))


def _takes_plain_pointer(function: Function) -> bool:
    return function.is_kernel and any(
        a.type in _PLAIN and "byval" not in a.attributes.arguments for a in function.arguments
    )


def excinfo_of(function: Function) -> Argument | None:
    """The parameter that marks Numba's calling convention."""
    found = [a for a in function.arguments[1:2] if a.name == "excinfo" and a.type is types.PTR]
    return found[0] if found else None


def is_homeless(variable: GlobalVariable) -> bool:
    """Whether a SPIR module's variable is in an address space that cannot hold one."""
    nowhere = types.space_of(variable.type) in (spaces.PRIVATE, spaces.GENERIC)
    return nowhere and variable.linkage != "appending" and variable.section != "llvm.metadata"


def is_foreign(census: Census, settings: Settings) -> bool:
    """Whether the module may follow any convention but SPIR's."""
    if settings.kernels or settings.status_parameter or not is_spir(census.module):
        return True
    for variable in census.variables:
        if is_homeless(variable) or variable.name.startswith(NUMBA_ENVIRONMENT):
            return True
    return "ptx_kernel" in [function.convention for function in census.functions]


def kernels(census: Census, settings: Settings) -> bool:
    module = census.module
    if settings.kernels or settings.status_parameter or names_a_machine(module):
        return True
    return any(function.convention == "ptx_kernel" for function in module.functions)


def numba_messages(census: Census, settings: Settings) -> bool:
    return bool(settings.kernels) and census.declares("NRT_MemInfo_alloc")


def status(census: Census, settings: Settings) -> bool:
    return settings.status_parameter and census.declares(*TRAPS)


def numba(census: Census, settings: Settings) -> bool:
    if any(variable.name.startswith(NUMBA_ENVIRONMENT) for variable in census.variables):
        return True
    runtime = "NRT_", "numba_", "PyErr_", "Py_Fatal"
    return is_flat(census.module, settings) and (
        any(f.name.startswith(runtime) or excinfo_of(f) for f in census.functions)
        or any(variable.name.startswith((".const.", "numba.")) for variable in census.variables)
    )


def libm(census: Census, settings: Settings) -> bool:
    if not (settings.kernels or is_flat(census.module, settings)):
        return False
    return any(not f.name.startswith(("llvm.", "_Z")) for f in census.module.declarations)


def neon(census: Census, settings: Settings) -> bool:
    return not is_spir(census.module) and census.declares("llvm.aarch64.neon.")


def nvvm(census: Census, settings: Settings) -> bool:
    module = census.module
    return is_nvvm(module) or (not is_spir(module) and census.declares("llvm.nvvm.", "__nv_"))


def nvvm_expressions(census: Census, settings: Settings) -> bool:
    return is_nvvm(census.module) and census.has_expressions


def addresses(census: Census, settings: Settings) -> bool:
    module = census.module
    if is_nvvm(module) or not is_flat(module, settings):
        return False
    if any(isinstance(i.operands[0], ConstantNull) for i in census.having("getelementptr")):
        return True
    return bool(module.variables) or "inttoptr" in census.by_op or census.has_expressions


def slots(census: Census, settings: Settings) -> bool:
    return is_flat(census.module, settings) and "alloca" in census.by_op


def externals(census: Census, settings: Settings) -> bool:
    module = census.module
    if settings.kernels:
        return True
    return is_nvvm(module) and any(function.is_kernel for function in module.functions)


def address_spaces(census: Census, settings: Settings) -> bool:
    return any(map(is_homeless, census.variables)) or is_flat(census.module, settings)
