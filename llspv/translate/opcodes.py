"""Which SPIR-V instruction does what an LLVM one does, in a function or in a constant."""

from __future__ import annotations

from typing import Final

from ..ir import spaces, types
from ..ir.types import Type
from ..ir.values import Instruction, integer_of
from ..libspirv import op
from .types import TypeMap

BINARY: Final = {
    "add": op.IAdd, "sub": op.ISub, "mul": op.IMul, "udiv": op.UDiv, "sdiv": op.SDiv,
    "urem": op.UMod, "srem": op.SRem, "shl": op.ShiftLeftLogical, "lshr": op.ShiftRightLogical,
    "ashr": op.ShiftRightArithmetic, "and": op.BitwiseAnd, "or": op.BitwiseOr,
    "xor": op.BitwiseXor, "fadd": op.FAdd, "fsub": op.FSub, "fmul": op.FMul, "fdiv": op.FDiv,
    "frem": op.FRem,
}  # fmt: skip
CASTS: Final = {
    "trunc": op.UConvert, "zext": op.UConvert, "sext": op.SConvert, "fptrunc": op.FConvert,
    "fpext": op.FConvert, "fptoui": op.ConvertFToU, "fptosi": op.ConvertFToS,
    "uitofp": op.ConvertUToF, "sitofp": op.ConvertSToF, "ptrtoint": op.ConvertPtrToU,
    "inttoptr": op.ConvertUToPtr, "bitcast": op.Bitcast,
}  # fmt: skip
LOGICAL: Final = {
    "and": op.LogicalAnd, "or": op.LogicalOr, "xor": op.LogicalNotEqual, "eq": op.LogicalEqual,
    "ne": op.LogicalNotEqual,
}  # fmt: skip
INTEGER_COMPARES: Final = {
    "eq": op.IEqual, "ne": op.INotEqual, "ugt": op.UGreaterThan, "uge": op.UGreaterThanEqual,
    "ult": op.ULessThan, "ule": op.ULessThanEqual, "sgt": op.SGreaterThan,
    "sge": op.SGreaterThanEqual, "slt": op.SLessThan, "sle": op.SLessThanEqual,
}  # fmt: skip
FLOAT_COMPARES: Final = {
    "oeq": op.FOrdEqual, "one": op.FOrdNotEqual, "ogt": op.FOrdGreaterThan,
    "oge": op.FOrdGreaterThanEqual, "olt": op.FOrdLessThan, "ole": op.FOrdLessThanEqual,
    "ueq": op.FUnordEqual, "une": op.FUnordNotEqual, "ugt": op.FUnordGreaterThan,
    "uge": op.FUnordGreaterThanEqual, "ult": op.FUnordLessThan, "ule": op.FUnordLessThanEqual,
    "ord": op.Ordered, "uno": op.Unordered,
}  # fmt: skip

MAX_ALIGNMENT: Final = 1 << 31

_WITHIN_GENERIC: Final = (spaces.PRIVATE, spaces.GLOBAL, spaces.LOCAL)


def space_casts(
    source: Type, result: Type, map: TypeMap, in_constant: bool = False
) -> list[tuple[int, Type]]:
    """The steps of an `addrspacecast`. Where SPIR-V has no cast, the address is kept as it is."""
    start, end = types.space_of(source), types.space_of(result)
    first: list[tuple[int, Type]] = []
    last: list[tuple[int, Type]] = []
    if not (in_constant and map.splits_global):
        if start in map.parts_of_global:
            start = spaces.GLOBAL
            first = [(op.PtrCastToCrossWorkgroupALTERA, types.pointer(start))] * map.splits_global
        if end in map.parts_of_global:
            end = spaces.GLOBAL
            last = [(op.CrossWorkgroupCastToPtrALTERA, result)] * map.splits_global
    middle = types.pointer(end)
    if start == end:
        return first + last
    if end == spaces.GENERIC and start in _WITHIN_GENERIC:
        return [*first, (op.PtrCastToGeneric, middle)]
    if start == spaces.GENERIC and end in _WITHIN_GENERIC:
        return [(op.GenericCastToPtr, middle), *last]
    return [(op.ConvertPtrToU, map.layout.address_type), (op.ConvertUToPtr, result)]


def indexed_type(address: Instruction) -> Type:
    """The type of what a `getelementptr` points at."""
    type = address.element
    for index in address.operands[2:]:
        type = types.member_type(type, integer_of(index) or 0)
    return type
