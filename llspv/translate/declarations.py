"""A function's signature, attributes and linkage, which are settled before any body."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from ..errors import UnsupportedError
from ..ir import values as ir
from ..ir.names import spell
from ..libspirv import SPIRVEntry, SPIRVFunction, grammar
from .pointees import parameter_pointees

if TYPE_CHECKING:
    from .context import ModuleContext

# An attribute with its argument. Pure is left out: drivers have read it as Const.
_CONTROLS: Final = {
    ("alwaysinline", ""): "Inline", ("noinline", ""): "DontInline", ("memory", "none"): "Const",
}  # fmt: skip
_PARAMETER_ATTRIBUTES: Final = {
    "zeroext": "Zext", "signext": "Sext", "byval": "ByVal", "sret": "Sret", "noalias": "NoAlias",
    "readonly": "NoWrite", "readnone": "NoReadWrite", "captures": "NoCapture",
}  # fmt: skip
_PARAMETER_DECORATIONS: Final = {"align": "Alignment", "dereferenceable": "MaxByteOffset"}


def declare_function(context: ModuleContext, function: ir.Function) -> SPIRVFunction:
    spirv, types = context.spirv, context.types
    if function.name.startswith("llvm."):
        raise UnsupportedError(f"the intrinsic {spell('@', function.name)} has no SPIR-V form")
    parameters = [
        types.pointer(argument.type, types[pointee]) if pointee else types[argument.type]
        for argument, pointee in zip(
            function.arguments, parameter_pointees(context.ir, function), strict=True
        )
    ]
    control = [_CONTROLS[a] for a in function.attributes.arguments.items() if a in _CONTROLS]
    result = spirv.add_function(
        spirv.add_function_type(types[function.result], parameters), *control
    )
    context.name(result, function.name)
    if not function.is_kernel:
        set_linkage(context, result, function, defined=bool(function.blocks))
    for name in ("zeroext", "signext"):
        if name in function.result_attributes.arguments:
            _add_attribute(context, result, name)
    for argument, parameter in zip(function.arguments, result.parameters, strict=True):
        context.name(parameter, argument.name)
        context.compute_with(argument.type)
        for name, text in argument.attributes.arguments.items():
            if name in _PARAMETER_DECORATIONS and int(text) < 1 << 32:
                context.hint(parameter, _PARAMETER_DECORATIONS[name], int(text))
            elif name in _PARAMETER_ATTRIBUTES and (name != "captures" or text == "none"):
                _add_attribute(context, parameter, name)
    return result


def _add_attribute(context: ModuleContext, entry: SPIRVEntry, name: str) -> None:
    number = grammar.number("FunctionParameterAttribute", _PARAMETER_ATTRIBUTES[name])
    context.hint(entry, "FuncParamAttr", number)


def set_linkage(
    context: ModuleContext, entry: SPIRVEntry, value: ir.GlobalValue, defined: bool
) -> None:
    if not defined:
        entry.set_linkage(value.name, "Import")
    elif not value.is_local:
        mergeable = value.linkage.endswith("_odr")
        need = grammar.enumerant("LinkageType", "LinkOnceODR").need
        once = mergeable and context.spirv.requirements.permits(need)
        entry.set_linkage(value.name, "LinkOnceODR" if once else "Export")
