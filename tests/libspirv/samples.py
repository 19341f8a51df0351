"""Modules in assembly, and helpers that take binaries apart, for the tests of several packages."""

import struct
from functools import cache

from tests.support import assemble

HEAD = """
OpCapability Addresses
OpCapability Linkage
OpCapability Kernel
OpMemoryModel Physical64 OpenCL
"""

# Valid, with most of what a kernel module can hold.
KERNEL = """
OpCapability Addresses
OpCapability Linkage
OpCapability Kernel
OpCapability Int64
OpExtension "SPV_KHR_non_semantic_info"
%std = OpExtInstImport "OpenCL.std"
%remarks = OpExtInstImport "NonSemantic.Remarks"
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %kernel "walk" %gid %table
OpExecutionMode %kernel LocalSize 4 1 1
%file = OpString "walk.cl"
OpSource OpenCL_C 200000 %file
OpName %node "Node"
OpMemberName %node 1 "next"
OpName %sum "sum"
OpDecorate %group Alignment 8
%group = OpDecorationGroup
OpGroupDecorate %group %list %table
OpDecorate %gid BuiltIn GlobalInvocationId
OpDecorate %step SpecId 7
OpDecorate %outside LinkageAttributes "outside" Import
OpDecorate %table LinkageAttributes "table" Export
%void = OpTypeVoid
%long = OpTypeInt 64 0
%float = OpTypeFloat 32
%long3 = OpTypeVector %long 3
%input = OpTypePointer Input %long3
OpTypeForwardPointer %link CrossWorkgroup
%node = OpTypeStruct %float %link
%link = OpTypePointer CrossWorkgroup %node
%two = OpConstant %long 2
%half = OpConstant %float 0.5
%step = OpSpecConstant %long 1
%next = OpSpecConstantOp %long IAdd %step %two
%pair = OpTypeArray %float %two
%pairs = OpTypePointer CrossWorkgroup %pair
%halves = OpConstantComposite %pair %half %half
OpLine %file 1 1
%table = OpVariable %pairs CrossWorkgroup %halves
OpNoLine
%gid = OpVariable %input Input
%unary = OpTypeFunction %void %float
%signature = OpTypeFunction %void %link %long
%outside = OpFunction %void None %unary
%value = OpFunctionParameter %float
OpFunctionEnd
%between = OpExtInst %void %remarks 1 %outside
OpLine %file 2 1
%kernel = OpFunction %void DontInline %signature
%list = OpFunctionParameter %link
%count = OpFunctionParameter %long
%entry = OpLabel
%ids = OpLoad %long3 %gid Volatile|Aligned 32
OpLine %file 3 5
%id = OpCompositeExtract %long %ids 0
OpBranch %loop
OpLine %file 4 1
%loop = OpLabel
%i = OpPhi %long %id %entry %j %loop
%sum = OpPhi %float %half %entry %more %loop
%more = OpExtInst %float %std fmax %sum %half
OpNoLine
%j = OpIAdd %long %i %next
OpLine %file 5 1
OpSwitch %j %loop 4294967298 %done
%done = OpLabel
%call = OpFunctionCall %void %outside %more
OpReturn
OpFunctionEnd
%after = OpExtInst %void %remarks 2 %kernel
"""


@cache
def kernel():
    return assemble(KERNEL)


def words(data):
    return list(struct.unpack(f"<{len(data) // 4}I", data))


def binary(words, order="<"):
    return struct.pack(f"{order}{len(words)}I", *words)


def module_of(*instructions, bound=100):
    """A binary of instructions, each an opcode and its words."""
    rows = [[len(row) << 16 | row[0], *row[1:]] for row in instructions]
    return binary([0x07230203, 0x10400, 0, bound, 0, *(word for row in rows for word in row)])
