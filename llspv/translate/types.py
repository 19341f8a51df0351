"""LLVM types to SPIR-V types. A pointer whose pointee nothing tells points to `i8`."""

from __future__ import annotations

from typing import Final

from ..errors import UnsupportedError
from ..ir import cfg
from ..ir import types as ir
from ..ir.layout import DataLayout
from ..libspirv import SPIRVModule, SPIRVType, SPIRVTypePointer, grammar, op
from ..libspirv.entry import Operand
from ..targets import Target

MAX_MEMBERS: Final = 16_383
"""The specification's limit for a struct."""


class TypeMap(dict[ir.Type, SPIRVType]):
    """`types[type]` translates on first use."""

    def __init__(self, spirv: SPIRVModule, target: Target, layout: DataLayout) -> None:
        super().__init__()
        self._spirv, self._target, self._layout = spirv, target, layout
        self._pointers: dict[tuple[ir.Type, SPIRVType], SPIRVTypePointer] = {}

    def __missing__(self, type: ir.Type) -> SPIRVType:
        for part in cfg.postorder([type], lambda t: [p for p in t.parts if p not in self]):
            self[part] = self._translate(part)
        return self[type]

    def pointer(self, type: ir.Type, pointee: SPIRVType) -> SPIRVTypePointer:
        """The pointer to `pointee` in the address space of `type`."""
        found = self._pointers.get((type, pointee))
        if found is None:
            storage_class = self.storage_class(ir.space_of(type))
            found = self._spirv.add_pointer_type(storage_class, pointee)
            self._pointers[type, pointee] = found
        return found

    def storage_class(self, space: int) -> str:
        if space not in self._target.storage_classes:
            raise UnsupportedError(f"address space {space} has no SPIR-V storage class")
        if self._layout.pointer_bits(space) != self._layout.address_type.bits:
            raise UnsupportedError(
                f"pointers in address space {space} have a width of their own, "
                "and SPIR-V has one width for all"
            )
        return self._target.storage_classes[space]

    def _translate(self, type: ir.Type) -> SPIRVType:
        spirv = self._spirv
        if isinstance(type, ir.IntType):
            return spirv.add_bool_type() if type is ir.I1 else spirv.add_int_type(type.bits)
        if type in (ir.HALF, ir.FLOAT, ir.DOUBLE):
            return spirv.add_float_type(type.bits)
        if isinstance(type, ir.PointerType):
            return self.pointer(type, self[ir.I8])
        if type.lanes:
            return spirv.add_vector_type(self[type.scalar], type.lanes)
        if isinstance(type, ir.ArrayType):
            if not type.count:  # only in registers, where it holds nothing
                return self[ir.struct([])]
            return spirv.add_array_type(self[type.element], type.count)
        if isinstance(type, ir.StructType):
            return self._struct(type)
        if isinstance(type, ir.TargetType):
            return self._opaque(type)
        if type is ir.VOID:
            return spirv.add_void_type()
        raise UnsupportedError(f"the type {type} has no SPIR-V form")

    def _struct(self, type: ir.StructType) -> SPIRVType:
        if type.opaque:
            return self._spirv.add_type(op.TypeOpaque, type.name)
        if len(type.parts) > MAX_MEMBERS:
            raise UnsupportedError(f"a struct value has more than SPIR-V's {MAX_MEMBERS} members")
        struct = self._spirv.add_struct_type([self[field] for field in type.parts])
        if type.name:
            struct.name = type.name
        if type.packed:
            struct.decorate("CPacked")
        return struct

    def _opaque(self, type: ir.TargetType) -> SPIRVType:
        """`target("spirv.X", ...)` is OpTypeX, with the operands that the grammar gives it."""
        if type.name == "spirv.SampledImage":
            image = self[ir.target("spirv.Image", type.parts, type.numbers)]
            return self._spirv.add_type(op.TypeSampledImage, image)
        term = grammar.INSTRUCTIONS.get(type.name.replace("spirv.", "OpType"))
        if term is None or not term.name.startswith("OpType"):
            raise UnsupportedError(f"the type {type} has no SPIR-V form")
        operands: list[Operand] = [self[part] for part in type.parts]
        kinds = term.operands[len(operands) :]
        required = sum(kind[-1] not in "?*" for kind in kinds)
        if not required <= len(type.numbers) <= len(kinds):
            raise UnsupportedError(f"the parameters of {type} do not fit {term.name}")
        for kind, number in zip(kinds, type.numbers, strict=False):
            is_id = kind.startswith("Id")
            operands.append(self._spirv.add_constant(self[ir.I32], number) if is_id else number)
        return self._spirv.add_type(term.number, *operands)
