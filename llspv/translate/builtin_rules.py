"""What a builtin's operands ask for beyond their types: capabilities, and rules about values."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from typing import Final

from ..errors import UnsupportedError
from ..ir import memory_model as model
from ..ir import spaces, types
from ..ir.types import IntType, PointerType, StructType, TargetType, Type
from ..ir.values import Function, Instruction, Value, integer_of
from ..libspirv import grammar
from ..libspirv.requirements import capability, extension, version
from .signatures import component, is_matrix

_RELEASING: Final = model.RELEASE | model.ACQUIRE_RELEASE
_ACQUIRING: Final = model.ACQUIRE | model.ACQUIRE_RELEASE
_CLUSTERED: Final = 3
_VULKAN_SEMANTICS: Final = 0xF000


class Use:
    """One call of a builtin. A rule sees its types and constants, and no more of the module."""

    def __init__(
        self, call: Instruction, name: str, size: Type, global_spaces: tuple[int, ...]
    ) -> None:
        self.name, self.type, self.operands = name, call.type, call.operands
        self.address_type = size
        self.needs: list[tuple[grammar.Need, str]] = []
        self._global_spaces = global_spaces

    def demand(self, condition: object, what: str) -> None:
        if not condition:
            raise UnsupportedError(f"{self.name} needs {what}")

    def require(self, name: str) -> None:
        self.needs.append((capability(name), self.name))

    def space(self, index: int) -> int:
        space = types.space_of(self.operands[index].type)
        return spaces.GLOBAL if space in self._global_spaces else space


def has_rules(name: str, kinds: list[str], involved: Iterable[Type]) -> bool:
    """Whether `apply_rules` has anything to look at."""
    has_bfloat = any(component(type) is types.BFLOAT for type in involved)
    return has_bfloat or _rule_for(name) is not None or any(kind != "IdRef" for kind in kinds)


def apply_rules(use: Use, kinds: list[str]) -> None:
    """Refuse the call, or note what it needs."""
    name = use.name
    for index, (kind, operand) in enumerate(zip(kinds, use.operands, strict=True)):
        if kind in ("IdScope", "IdMemorySemantics"):
            use.demand(operand.type is types.I32, "i32 scopes and memory semantics")
            (_scope if kind == "IdScope" else _semantics)(use, integer_of(operand) or 0)
        elif kind == "MemoryAccess":
            _access(use, index, "MemoryAccess" in kinds[:index])
    if use.type.scalar is types.BFLOAT or types.BFLOAT in [v.type.scalar for v in use.operands]:
        use.demand(any(part in name for part in _TAKE_BFLOAT), "another type than bfloat")
    if rule := _rule_for(name):
        rule(use)


def _scope(use: Use, scope: int) -> None:
    use.demand(scope <= model.INVOCATION, f"a scope from 0 to {model.INVOCATION}, not {scope}")


def _semantics(use: Use, semantics: int) -> None:
    use.demand((semantics & model.ANY_ORDERING).bit_count() <= 1, "one memory ordering at most")
    use.demand(not semantics & (_VULKAN_SEMANTICS | 0x40), "semantics of OpenCL's memory model")


def _access(use: Use, index: int, is_second: bool) -> None:
    if is_second:
        use.needs.append((version(1, 4), f"a second memory operand of {use.name}"))
    if (integer_of(use.operands[index]) or 0) & model.ALIGNED:
        align = integer_of(use.operands[index + 1]) or 0
        use.demand(align.bit_count() == 1, f"an alignment that is a power of two, not {align}")


def _atomic(use: Use) -> None:
    name = use.name
    type = use.operands[3].type if name == "OpAtomicStore" else use.type
    use.demand(use.space(0) != spaces.CONSTANT, "memory that is not constant")
    if name.endswith("EXT"):
        use.require(f"AtomicFloat{type.bits}{'Add' if 'Add' in name else 'MinMax'}EXT")
    elif type is types.I64:
        use.require("Int64Atomics")
    if name == "OpAtomicLoad":
        use.demand(not (integer_of(use.operands[2]) or 0) & _RELEASING, "no release ordering")
    elif name in ("OpAtomicStore", "OpAtomicFlagClear"):
        use.demand(not (integer_of(use.operands[2]) or 0) & _ACQUIRING, "no acquire ordering")
    elif name == "OpAtomicCompareExchange":
        failure = integer_of(use.operands[3]) or 0
        use.demand(not failure & _RELEASING, "no release ordering for when it fails")
        success = integer_of(use.operands[2])
        covering = model.SEQUENTIAL | (_ACQUIRING if failure & _ACQUIRING else 0)
        is_covered = not failure & model.ANY_ORDERING or success is None or success & covering
        use.demand(is_covered, "an ordering that is no weaker when it succeeds than when it fails")


def _group(use: Use) -> None:
    scope = integer_of(use.operands[0])
    use.demand(scope in (None, model.WORKGROUP, model.SUBGROUP), "a work-group or sub-group scope")
    if "NonUniform" in use.name and "Rotate" not in use.name:
        use.demand(scope != model.WORKGROUP, "the sub-group scope")
    term = grammar.INSTRUCTIONS[use.name]
    may_cluster = "GroupNonUniformClustered" in term.need.capabilities
    if "GroupOperation" in term.operands:
        use.demand(
            (integer_of(use.operands[1]) or 0) < _CLUSTERED + may_cluster, "a reduction or a scan"
        )
    if may_cluster:
        clustered = integer_of(use.operands[1]) == _CLUSTERED
        use.demand(clustered == (len(use.operands) == 4), "a cluster size just if it is clustered")
        use.require("GroupNonUniformClustered" if clustered else "GroupNonUniformArithmetic")
    if term.operands[-1] == "IdRef?" and len(use.operands) == len(term.operands):
        size = integer_of(use.operands[-1]) or 0
        use.demand(size.bit_count() == 1, "a cluster size that is a constant power of two")
    if use.name.endswith("Broadcast") and "NonUniform" in use.name:
        if integer_of(use.operands[2]) is None:
            use.needs.append((version(1, 5), f"{use.name} from a computed index"))
    elif use.name.endswith("QuadSwap"):
        use.demand(integer_of(use.operands[2]) in (0, 1, 2), "a constant direction from 0 to 2")
    elif use.name == "OpGroupAsyncCopy":
        use.demand(
            {use.space(1), use.space(2)} == {spaces.GLOBAL, spaces.LOCAL},
            "one global and one local pointer",
        )
        size_type = use.address_type
        use.demand(use.operands[3].type is size_type, f"a count of type {size_type}")


def _integer_dot(use: Use) -> None:
    first, second = (operand.type for operand in use.operands[:2])
    has_format = len(use.operands) > 2 + ("Acc" in use.name)
    use.demand(first is second, "two vectors of one type")
    if first.lanes:
        use.demand(use.type.bits >= first.bits, "a result as wide as the components")
        use.demand(not has_format, "no packed format for vectors")
        is_small = first.text == "<4 x i8>"
        use.require("DotProductInput4x8Bit" if is_small else "DotProductInputAll")
    else:
        use.demand(first is types.I32 and has_format, "vectors, or i32 and a packed format")
        use.require("DotProductInput4x8BitPacked")


def _dot(use: Use) -> None:
    use.demand(use.type is use.operands[0].type.scalar, "a result of its components' type")
    if use.type is types.BFLOAT:
        use.require("BFloat16DotProductKHR")


def _pair(use: Use) -> None:
    type = use.operands[0].type
    fits = isinstance(use.type, StructType) and use.type.parts == (type, type)
    use.demand(fits, f"a result of type {{ {type}, {type} }}")


def _bfloat_conversion(use: Use) -> None:
    widths = sorted(component(type).bits for type in (use.type, use.operands[0].type))
    floats = [t for t in (use.type, use.operands[0].type) if component(t) is types.FLOAT]
    use.demand(widths == [16, 32] and floats, "float and i16")


def _invoke(use: Use) -> None:
    index = {"OpEnqueueKernel": 6}.get(use.name, len(use.operands) - 4)
    function = use.operands[index]
    use.demand(isinstance(function, Function), f"a function as operand {index + 1}")
    assert isinstance(function, Function)
    pointers = [a.type for a in function.arguments if isinstance(a.type, PointerType)]
    fits = function.result is types.VOID and 0 < len(pointers) == len(function.arguments)
    fits &= all(pointer.space == spaces.LOCAL for pointer in pointers[1:])
    use.demand(fits, "a void function of a pointer, and then only of local pointers")


def _pipe(use: Use) -> None:
    pipe = next(v.type for v in use.operands if isinstance(v.type, TargetType))
    writes = "Write" in use.name
    use.demand(pipe.numbers == (writes,), f"a pipe to {'write' if writes else 'read'}")
    for index, operand in enumerate(use.operands):
        if isinstance(operand.type, PointerType):
            use.demand(use.space(index) == spaces.GENERIC, "a generic pointer")


def _lanes(use: Use) -> None:
    vectors = [operand.type for operand in use.operands[: 2 if "Shuffle" in use.name else 1]]
    use.demand(all(v.lanes and v.scalar is use.type.scalar for v in vectors), "vectors of one kind")
    if "Shuffle" in use.name:
        lanes = [integer_of(lane) or 0 for lane in use.operands[2:]]
        count = sum(vector.lanes for vector in vectors)
        fits = all(lane < count or lane == 0xFFFFFFFF for lane in lanes)
        use.demand(fits and len(lanes) == use.type.lanes > 0, "an index for each component")


def _member(use: Use) -> None:
    if "Replicate" in use.name:
        is_opaque = isinstance(use.type, TargetType) and not is_matrix(use.type)
        fits = set(use.type.parts) == {use.operands[0].type} and not is_opaque
        use.demand(fits, "a composite of its operand's type alone")
        return
    inserts = "Insert" in use.name
    type, indices = use.operands[inserts].type, use.operands[1 + inserts :]
    for index in (integer_of(each) or 0 for each in indices):
        is_composite = type.lanes or types.is_aggregate(type)
        fits = is_matrix(type) or bool(is_composite and index < types.member_count(type))
        use.demand(fits, "indices within its composite")
        type = types.member_type(type, index)
    member = use.operands[0].type if inserts else use.type
    use.demand(indices and member is type, "indices that select a member of the right type")


def _null(use: Use) -> None:
    names = [type.name for type in types.closure([use.type]) if isinstance(type, TargetType)]
    nullable = ("Event", "ReserveId", "Queue", "MatrixKHR")
    use.demand(all(name.endswith(nullable) for name in names), "a type that has a null")


def _writes(index: int) -> Rule:
    return lambda use: use.demand(use.space(index) != spaces.CONSTANT, "writable memory")


def _matrix_memory(use: Use) -> None:
    layout = use.operands[1 if "Load" in use.name else 2]
    use.demand(integer_of(layout) is not None, "a constant layout")
    needs_stride = integer_of(layout) in (0, 1)
    use.demand(not needs_stride or layout is not use.operands[-1], "a stride")


def _matrix_product(use: Use) -> None:
    matrices = [value.type for value in use.operands[:3]] + [use.type]
    shapes = [type.numbers for type in matrices if isinstance(type, TargetType)]
    use.demand(all(len(shape) == 4 for shape in shapes), "a scope, rows, columns and a use")
    (scope, m, k, _), n = shapes[0], shapes[1][2]
    wanted = [(scope, m, k, 0), (scope, k, n, 1), (scope, m, n, 2), (scope, m, n, 2)]
    use.demand(shapes == wanted, "matrices A, B and C that fit each other")


def _printf(use: Use) -> None:
    if use.space(0) != spaces.CONSTANT:
        need = extension("SPV_EXT_relaxed_printf_string_address_space")
        use.needs.append((need, "a printf format outside constant memory"))


def _vector_access(use: Use) -> None:
    name = use.name
    is_load = "load" in name
    type = use.type if is_load else use.operands[0].type
    use.demand(bool(type.lanes) == name.removesuffix("_r").endswith("n"), "another vector length")
    if is_load and type.lanes:
        use.demand(integer_of(use.operands[2]) == type.lanes, "the result's length as operand 3")
    use.demand(is_load or use.space(2) != spaces.CONSTANT, "memory that is not constant")
    use.demand("half" not in name or type.bits >= 32, "float or double values")


def _same_width(use: Use) -> None:
    use.demand(use.operands[-1].type.bits == use.type.bits, "integers as wide as its result")


def _shuffle(use: Use) -> None:
    source = use.operands[0].type
    fits = source.scalar is use.type.scalar and {source.lanes, use.type.lanes} <= {2, 4, 8, 16}
    use.demand(fits, "vectors of 2, 4, 8 or 16 components of one type")
    _same_width(use)


def _geometric(use: Use) -> None:
    type = use.operands[0].type
    fits = type.lanes in ((3, 4) if use.name == "cross" else (0, 2, 3, 4))
    use.demand(fits and use.type.scalar is type.scalar, f"another type than {type}")


def _image(use: Use) -> None:
    from .images import check_image_use

    check_image_use(use)


def _is_vector(value: Value) -> bool:
    return value.type.lanes > 0


Rule = Callable[[Use], None]

_TAKE_BFLOAT: Final = ("Convert", "Composite", "Matrix", "OpDot", "OpLoad", "OpStore", "OpSelect")
# By the start of the name; the first match counts.
_RULES: Final[dict[tuple[str, ...], Rule]] = {
    ("OpAtomic",): _atomic,
    ("OpGroupNonUniformQuadA", "OpGroupNonUniformPartition"): lambda use: None,  # have no scope
    ("OpReadPipe", "OpWritePipe", "OpReserve", "OpCommit"): _pipe,
    ("OpGroupReserve", "OpGroupCommit"): _pipe,
    ("OpGroup",): _group,
    ("OpVectorExtract", "OpVectorInsert", "OpVectorShuffle"): _lanes,
    ("OpCompositeExtract", "OpCompositeInsert", "OpCompositeConstructReplicate"): _member,
    ("OpConstantNull",): _null,
    ("OpExpect",): lambda use: use.demand(isinstance(use.type.scalar, IntType), "integers"),
    ("fract", "modf", "sincos", "frexp", "lgamma_r", "remquo"): _writes(-1),
    ("OpSDot", "OpUDot", "OpSUDot"): _integer_dot,
    ("OpDot",): _dot,
    ("OpAny", "OpAll"): lambda use: use.demand(_is_vector(use.operands[0]), "a vector"),
    ("OpIAddCarry", "OpISubBorrow", "OpUMulExtended", "OpSMulExtended"): _pair,
    ("OpConvertFToBF16", "OpConvertBF16ToF"): _bfloat_conversion,
    ("OpEnqueueKernel", "OpGetKernel"): _invoke,
    ("OpCooperativeMatrixLoadKHR", "OpCooperativeMatrixStoreKHR"): _matrix_memory,
    ("OpCooperativeMatrixMulAddKHR",): _matrix_product,
    ("OpImage", "OpSampledImage"): _image,
    ("OpGenericPtrMemSemantics",): lambda use: use.demand(
        use.space(0) == spaces.GENERIC, "a generic pointer"
    ),
    ("OpLifetime",): lambda use: use.demand(use.space(0) == spaces.PRIVATE, "a private pointer"),
    ("OpStore", "OpCopyMemory"): _writes(0),
    ("printf",): _printf,
    ("prefetch",): lambda use: use.demand(use.space(0) == spaces.GLOBAL, "a global pointer"),
    ("vload", "vstore"): _vector_access,
    ("select", "nan"): _same_width,
    ("shuffle",): _shuffle,
    ("cross", "distance", "length", "normalize", "fast_"): _geometric,
    ("s_upsample", "u_upsample"): lambda use: use.demand(
        use.type.bits == 2 * use.operands[0].type.bits, "a result of twice its operands' width"
    ),
}


@cache
def _rule_for(name: str) -> Rule | None:
    return next((rule for starts, rule in _RULES.items() if name.startswith(starts)), None)
