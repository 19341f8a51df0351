"""The types that a builtin takes and gives, which the grammar does not tell.

A row is the result, then the leading operands. An instruction without a row is checked against the
grammar alone.

    -  void           ?  anything       #  a literal      w  i32          z  i32 or i64
    i  integer        f  float          b  bool           n  i or f       p  pointer
    I  F  B  N  W     the same, or a vector of them; A is any of these, and V a vector of floats
    =  the result's type                @1 the type of operand 1
    X~ X with the result's length       X. the component type of X
    *X a pointer that is cast to point to X; *? if the call itself must say to what
    Image, Pipe, ...  that `target("spirv.*")` type

A cooperative matrix counts as a vector of its components.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Final

from ..errors import UnsupportedError
from ..ir import types
from ..ir.types import FloatType, IntType, PointerType, TargetType, Type

MATRIX: Final = "spirv.CooperativeMatrixKHR"
BOOLS: Final = frozenset(["b", "B", "B~"])
"""The patterns for a bool, which a call may spell as any integer."""

_GROUP_INTEGER: Final = "IAdd IMul SMin UMin SMax UMax BitwiseAnd BitwiseOr BitwiseXor"
_GROUP_FLOAT: Final = "FAdd FMul FMin FMax"
_GROUP_LOGICAL: Final = "LogicalAnd LogicalOr LogicalXor"
_ORDERINGS: Final = "Equal NotEqual LessThan GreaterThan LessThanEqual GreaterThanEqual"


def _each(forms: str, words: str) -> str:
    return " ".join(form.format(word) for form in forms.split() for word in words.split())


_GROUP_FORMS: Final = "Group{} Group{}KHR GroupNonUniform{}"
_CORE: Final = {
    "I = =": "IAdd ISub IMul UDiv SDiv UMod SRem SMod BitwiseOr BitwiseXor BitwiseAnd",
    "F = =": "FAdd FSub FMul FDiv FRem FMod",
    "I =": "SNegate Not BitReverse",
    "F =": "FNegate ArithmeticFenceEXT RoundFToTF32INTEL",
    "F = = =": "FmaKHR",
    "I = I~": "ShiftRightLogical ShiftRightArithmetic ShiftLeftLogical",
    "I I~": "UConvert SConvert SatConvertSToU SatConvertUToS BitCount",
    "I F~": "ConvertFToU ConvertFToS ConvertFToBF16INTEL",
    "F I~": "ConvertSToF ConvertUToF ConvertBF16ToFINTEL",
    "F F~": "FConvert",
    "I = = i i": "BitFieldInsert",
    "I = i i": "BitFieldSExtract BitFieldUExtract",
    "I = = = w": "BitwiseFunctionINTEL",
    "V = =.": "VectorTimesScalar",
    "CooperativeMatrixKHR = =.": "MatrixTimesScalar",
    "f V @0": "Dot",
    "i I I": "SDot UDot SUDot",
    "i I I =": "SDotAccSat UDotAccSat SUDotAccSat",
    "? I @0": "IAddCarry ISubBorrow UMulExtended SMulExtended",
    "b B": "Any All",
    "B F~": "IsNan IsInf IsFinite IsNormal SignBitSet",
    "B F~ @0": "Ordered Unordered " + _each("FOrd{} FUnord{}", _ORDERINGS),
    "B I~ @0": _each("I{} U{} S{}", _ORDERINGS),
    "B B~ @0": "LogicalEqual LogicalNotEqual LogicalOr LogicalAnd",
    "B B~": "LogicalNot",
    "? B = =": "Select",
    "? =": "CopyObject FreezeKHR",
    "A = =": "ExpectKHR",
    "a A i": "VectorExtractDynamic",
    "A = =. i": "VectorInsertDynamic",
    "A A A": "VectorShuffle",
    "? ?": "CompositeExtract CompositeConstructReplicateEXT",
    "? ? =": "CompositeInsert",
    "- b": "AssumeTrueKHR",
    "? *=": "Load",
    "- *@1 ?": "Store",
    "- *? *?": "CopyMemory",
    "- *byte *byte i": "CopyMemorySized",
    "- p #": "LifetimeStart LifetimeStop",
    "i p": "ConvertPtrToU",
    "p i": "ConvertUToPtr",
    "p p": "PtrCastToGeneric GenericCastToPtr GenericCastToPtrExplicit AccessChain "
    "InBoundsAccessChain PtrAccessChain InBoundsPtrAccessChain",
    "w p": "GenericPtrMemSemantics",
    "w *?": "SizeOf",
    "b *byte @0": "PtrEqual PtrNotEqual",
    "i *? @0": "PtrDiff",
    "p": "SaveMemoryINTEL",
    "- p": "RestoreMemoryINTEL",
    # Atomics
    "n *=": "AtomicLoad",
    "- *@3 w w n": "AtomicStore",
    "n *= w w =": "AtomicExchange",
    "i *= w w w = =": "AtomicCompareExchange",
    "i *=": "AtomicIIncrement AtomicIDecrement",
    "i *= w w =": _each("Atomic{}", "IAdd ISub SMin UMin SMax UMax And Or Xor"),
    "f *= w w =": "AtomicFAddEXT AtomicFMinEXT AtomicFMaxEXT",
    "b *w": "AtomicFlagTestAndSet",
    "- *w": "AtomicFlagClear",
    # Groups
    "Event w *? *? z @3 Event": "GroupAsyncCopy",
    "- w w *Event": "GroupWaitEvents",
    "b w b": "GroupAll GroupAny GroupNonUniformAll GroupNonUniformAny",
    "A w = I": "GroupBroadcast",
    "I w # =": _each(_GROUP_FORMS, _GROUP_INTEGER),
    "F w # =": _each(_GROUP_FORMS, _GROUP_FLOAT),
    "B w # B~": _each(_GROUP_FORMS, _GROUP_LOGICAL),
    "b": "GroupNonUniformElect",
    "b w A": "GroupNonUniformAllEqual",
    "A w =": "GroupNonUniformBroadcastFirst",
    "A w = i": _each(
        "GroupNonUniform{}",
        "Broadcast Shuffle ShuffleXor ShuffleUp ShuffleDown QuadBroadcast QuadSwap RotateKHR",
    ),
    "ballot w b": "GroupNonUniformBallot",
    "b w ballot": "GroupNonUniformInverseBallot",
    "b w ballot i": "GroupNonUniformBallotBitExtract",
    "i w # ballot": "GroupNonUniformBallotBitCount",
    "i w ballot": "GroupNonUniformBallotFindLSB GroupNonUniformBallotFindMSB",
    "N = w": "SubgroupShuffleINTEL SubgroupShuffleXorINTEL",
    "N = = w": "SubgroupShuffleUpINTEL SubgroupShuffleDownINTEL",
    "N *=.": "SubgroupBlockReadINTEL",
    "- *@1. N": "SubgroupBlockWriteINTEL",
    "N Image I": "SubgroupImageBlockReadINTEL SubgroupImageMediaBlockReadINTEL",
    "- Image I": "SubgroupImageBlockWriteINTEL SubgroupImageMediaBlockWriteINTEL",
    "clock": "ReadClockKHR",
    # Images
    "SampledImage Image Sampler": "SampledImage",
    "Image SampledImage": "Image",
    "N SampledImage N": "ImageSampleExplicitLod",
    "N Image N": "ImageRead ImageFetch",
    "- Image N N": "ImageWrite",
    "i Image": "ImageQueryFormat ImageQueryOrder ImageQueryLevels ImageQuerySamples",
    "I Image": "ImageQuerySize",
    "I Image i": "ImageQuerySizeLod",
    "Sampler": "ConstantSampler",
    # Pipes
    "w Pipe p w w": "ReadPipe WritePipe",
    "w Pipe ReserveId w p w w": "ReservedReadPipe ReservedWritePipe",
    "ReserveId Pipe w w w": "ReserveReadPipePackets ReserveWritePipePackets",
    "ReserveId w Pipe w w w": "GroupReserveReadPipePackets GroupReserveWritePipePackets",
    "- Pipe ReserveId w w": "CommitReadPipe CommitWritePipe",
    "- w Pipe ReserveId w w": "GroupCommitReadPipe GroupCommitWritePipe",
    "b ReserveId": "IsValidReserveId",
    "w Pipe w w": "GetNumPipePackets GetMaxPipePackets",
    "Pipe PipeStorage": "CreatePipeFromPipeStorage",
    # Device-side enqueue
    "w Queue w *DeviceEvent *DeviceEvent": "EnqueueMarker",
    "w Queue w ? w *DeviceEvent *DeviceEvent ? *byte i i": "EnqueueKernel",
    "w ? ? *byte i i": "GetKernelNDrangeSubGroupCount GetKernelNDrangeMaxSubGroupSize",
    "? w ? *byte i i": "GetKernelLocalSizeForSubgroupCount",
    "w ? *byte i i": "GetKernelWorkGroupSize GetKernelPreferredWorkGroupSizeMultiple "
    "GetKernelMaxNumSubgroups",
    "- DeviceEvent": "RetainEvent ReleaseEvent",
    "DeviceEvent": "CreateUserEvent",
    "b DeviceEvent": "IsValidEvent",
    "- DeviceEvent w": "SetUserEventStatus",
    "- DeviceEvent w p": "CaptureEventProfilingInfo",
    "Queue": "GetDefaultQueue",
    "? ? @0 @0": "BuildNDRange",
    "NamedBarrier w": "NamedBarrierInitialize",
    "- NamedBarrier": "MemoryNamedBarrier",
    # Matrices
    "CooperativeMatrixKHR p w i": "CooperativeMatrixLoadKHR",
    "- p CooperativeMatrixKHR w i": "CooperativeMatrixStoreKHR",
    "w CooperativeMatrixKHR": "CooperativeMatrixLengthKHR",
    " ".join(["CooperativeMatrixKHR"] * 4): "CooperativeMatrixMulAddKHR",
}
_OPENCL: Final = {
    "F = *=": "fract modf sincos",
    "F = *W~": "frexp lgamma_r",
    "F = = *W~": "remquo",
    "F = W~": "ldexp pown rootn",
    "W F~": "ilogb",
    "F I~": "nan",
    "f F @0": "distance fast_distance length fast_length",
    "I I~ @0": "u_upsample s_upsample",
    "W = = =": "s_mad24 u_mad24 s_mul24 u_mul24",
    "N size *=.": "vloadn",
    "- N size *@0.": "vstoren",
    "F size *half": "vload_half vload_halfn vloada_halfn",
    "- F size *half": _each("{} {}_r", "vstore_half vstore_halfn vstorea_halfn"),
    "N N I~": "shuffle",
    "N N @0 I~": "shuffle2",
    "w *byte": "printf",
    "- p size": "prefetch",
    "N = = =": "bitselect",
    "N = = I~": "select",
}
_ROWS: Final = {
    prefix + name: row
    for prefix, table in (("Op", _CORE), ("", _OPENCL))
    for row, names in table.items()
    for name in names.split()
}
_TAKE_MATRICES: Final = (
    "Matrix", "OpConvert", "OpUConvert", "OpSConvert", "OpFConvert", "Negate", "OpLoad", "OpStore",
    "OpCopyObject", "OpComposite", "RoundFToTF32", "OpFAdd", "OpFSub", "OpFMul", "OpFDiv", "OpISub",
    "OpIAdd", "OpIMul", "OpSDiv", "OpUDiv",
)  # fmt: skip
_INTEGER_FUNCTIONS: Final = ("s_", "u_", "clz", "ctz", "rotate", "popcount")


def row_of(name: str) -> list[str]:
    """The patterns for an instruction such as "OpDot", or for one of OpenCL.std."""
    if name in _ROWS or name.startswith("Op"):
        return _ROWS.get(name, "?").split()
    return ["I" if name.startswith(_INTEGER_FUNCTIONS) else "F", "=", "=", "="]


def is_matrix(type: Type) -> bool:
    return isinstance(type, TargetType) and type.name == MATRIX and len(type.parts) == 1


def component(type: Type) -> Type:
    return type.parts[0] if is_matrix(type) else type.scalar


def _is_integer(type: Type) -> bool:
    return isinstance(type, IntType) and type.bits > 1


def _is_number(type: Type) -> bool:
    return _is_integer(type) or isinstance(type, FloatType)


_CLASSES: Final[dict[str, tuple[str, Callable[[Type], bool]]]] = {
    "?": ("anything", lambda type: True),
    "#": ("a literal", lambda type: True),
    "-": ("void", lambda type: type is types.VOID),
    "w": ("i32", lambda type: type is types.I32),
    "z": ("i32 or i64", lambda type: type in (types.I32, types.I64)),
    "i": ("an integer", _is_integer),
    "f": ("a float", lambda type: isinstance(type, FloatType)),
    "b": ("a bool", lambda type: isinstance(type, IntType)),  # an integer is converted
    "n": ("a number", _is_number),
    "a": ("a number or a bool", lambda type: type.bits > 0 and not type.lanes),
    "p": ("a pointer", lambda type: isinstance(type, PointerType)),
    "V": ("a vector of floats", lambda t: t.lanes > 0 and isinstance(t.scalar, FloatType)),
    "ballot": ("<4 x i32>", lambda type: type.text == "<4 x i32>"),
    "clock": ("i64 or <2 x i32>", lambda type: type.text in ("i64", "<2 x i32>")),
}
_NAMED: Final[dict[str, Type]] = {"byte": types.I8, "half": types.HALF, "w": types.I32}


class Shape:
    """A call's types, to hold against a row."""

    def __init__(self, result: Type, operands: Sequence[Type], size: Type) -> None:
        self.result, self.operands, self.size = result, operands, size

    def check(self, name: str, row: list[str]) -> None:
        given = [self.result, *self.operands]
        matrices = [type for type in given if is_matrix(type)]
        if matrices and len(row) > 1 and not any(part in name for part in _TAKE_MATRICES):
            raise UnsupportedError(f"{name} cannot take or give a cooperative matrix")
        for index, (pattern, type) in enumerate(zip(row, given, strict=False)):
            if wanted := self._fault(pattern, type):
                place = f"operand {index}" if index else "the result"
                raise UnsupportedError(f"{place} of {name} must be {wanted}, not {type}")

    def exact(self, pattern: str) -> Type:
        """The one type that a pattern stands for."""
        if pattern[-1] == ".":
            return component(self.exact(pattern[:-1]))
        if pattern[0] == "@":
            return self.operands[int(pattern[1:])]
        if pattern == "W~":
            return self.result.like(types.I32)
        known = {"=": self.result, "size": self.size, **_NAMED}
        return known.get(pattern) or types.target(f"spirv.{pattern}")

    def _fault(self, pattern: str, type: Type) -> str:
        """What the type should have been; empty if it fits."""
        if pattern[0] in "=@" or pattern in ("size", "W~"):
            return "" if type is self.exact(pattern) else str(self.exact(pattern))
        if pattern[1:] == "~":
            alike = type.lanes == self.result.lanes and is_matrix(type) == is_matrix(self.result)
            if isinstance(type, TargetType) and isinstance(self.result, TargetType):
                alike &= type.numbers == self.result.numbers
            return self._fault(pattern[0], type) or ("" if alike else "shaped like the result")
        if pattern[0] == "*" or pattern in _CLASSES:
            words, fits = _CLASSES.get(pattern, _CLASSES["p"])
            return "" if fits(type) else words
        if len(pattern) == 1:
            words, fits = _CLASSES[pattern.lower()]
            return "" if fits(component(type)) else f"{words} or a vector of such"
        fitting = isinstance(type, TargetType) and type.name == f"spirv.{pattern}"
        return "" if fitting else f'a target("spirv.{pattern}")'
