"""The SPIR-V object model. It knows nothing of LLVM, and can build a module by hand."""

from . import grammar, op
from .annotations import SPIRVDecorate, SPIRVLine, SPIRVMemberDecorate, SPIRVMemberName, SPIRVName
from .entry import SPIRVEntry
from .factory import entry_class
from .functions import SPIRVBasicBlock, SPIRVFunction, SPIRVFunctionParameter, SPIRVInstruction
from .module import SPIRVModule
from .preamble import (
    SPIRVCapability,
    SPIRVEntryPoint,
    SPIRVExecutionMode,
    SPIRVExtension,
    SPIRVExtInstImport,
    SPIRVMemoryModel,
    SPIRVSource,
    SPIRVSourceExtension,
    SPIRVString,
)
from .requirements import Limits
from .types import (
    SPIRVType,
    SPIRVTypeArray,
    SPIRVTypeBool,
    SPIRVTypeFloat,
    SPIRVTypeFunction,
    SPIRVTypeImage,
    SPIRVTypeInt,
    SPIRVTypePointer,
    SPIRVTypeStruct,
    SPIRVTypeVector,
    SPIRVTypeVoid,
)
from .values import (
    SPIRVConstant,
    SPIRVConstantComposite,
    SPIRVConstantNull,
    SPIRVForward,
    SPIRVSpecConstant,
    SPIRVSpecConstantComposite,
    SPIRVSpecConstantOp,
    SPIRVUndef,
    SPIRVValue,
    SPIRVVariable,
)

__all__ = [
    "Limits",
    "SPIRVBasicBlock",
    "SPIRVCapability",
    "SPIRVConstant",
    "SPIRVConstantComposite",
    "SPIRVConstantNull",
    "SPIRVDecorate",
    "SPIRVEntry",
    "SPIRVEntryPoint",
    "SPIRVExecutionMode",
    "SPIRVExtInstImport",
    "SPIRVExtension",
    "SPIRVForward",
    "SPIRVFunction",
    "SPIRVFunctionParameter",
    "SPIRVInstruction",
    "SPIRVLine",
    "SPIRVMemberDecorate",
    "SPIRVMemberName",
    "SPIRVMemoryModel",
    "SPIRVModule",
    "SPIRVName",
    "SPIRVSource",
    "SPIRVSourceExtension",
    "SPIRVSpecConstant",
    "SPIRVSpecConstantComposite",
    "SPIRVSpecConstantOp",
    "SPIRVString",
    "SPIRVType",
    "SPIRVTypeArray",
    "SPIRVTypeBool",
    "SPIRVTypeFloat",
    "SPIRVTypeFunction",
    "SPIRVTypeImage",
    "SPIRVTypeInt",
    "SPIRVTypePointer",
    "SPIRVTypeStruct",
    "SPIRVTypeVector",
    "SPIRVTypeVoid",
    "SPIRVUndef",
    "SPIRVValue",
    "SPIRVVariable",
    "entry_class",
    "grammar",
    "op",
]
