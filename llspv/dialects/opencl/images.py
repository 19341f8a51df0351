"""Reading, writing and querying images, and sampler constants."""

from __future__ import annotations

from typing import Final, NamedTuple

from ...errors import UnsupportedError
from ...ir import types
from ...ir.builder import Builder
from ...ir.types import FLOAT, I32, TargetType
from ...ir.values import Value, constant, integer_of
from .rules import Call, RuleTable, taking

_LOD, _GRAD, _SAMPLE = 0x2, 0x4, 0x40
_EXTEND: Final = {"i": 0x1000, "ui": 0x2000}
_BUFFER: Final = 5
_COORDINATES: Final = {0: 1, 1: 2, 2: 3, _BUFFER: 1}  # by Dim
_AXES: Final = {"get_image_width": 0, "get_image_height": 1, "get_image_depth": 2}
# The instruction, and what OpenCL's enumeration adds to SPIR-V's.
_QUERIES: Final = {
    "get_image_channel_data_type": ("ImageQueryFormat", 0x10D0),
    "get_image_channel_order": ("ImageQueryOrder", 0x10B0),
    "get_image_num_mip_levels": ("ImageQueryLevels", 0),
    "get_image_num_samples": ("ImageQuerySamples", 0),
}


class _Shape(NamedTuple):
    dim: int
    depth: int
    arrayed: int
    multisampled: int


def _image_type(image: Value) -> TargetType:
    type = image.type
    if not (isinstance(type, TargetType) and type.name == "spirv.Image" and type.numbers[3:]):
        raise UnsupportedError(f'an image must have the type target("spirv.Image"), not {type}')
    return type


def _shape(image: Value) -> _Shape:
    return _Shape(*_image_type(image).numbers[:4])


def _image_operands(call: Call, mask: int, values: list[Value]) -> list[Value | int]:
    """Only from SPIR-V 1.4 can a module say whether its texels are signed."""
    if call.settings.max_version >= (1, 4):
        mask |= _EXTEND.get(call.parts[0], 0)
    return [mask, *values] if mask else []


def _read(b: Builder, call: Call) -> Value:
    image, *rest = call.arguments
    if not isinstance(rest[0].type, TargetType):
        coordinate, *more = rest
        mask = (_SAMPLE if _shape(image).multisampled else _LOD) if more else 0
        operands = _image_operands(call, mask, more)
        return b.builtin("ImageRead", call.type, image, coordinate, *operands)
    sampler, coordinate, *more = rest
    type = _image_type(image)
    sampled_type = types.target("spirv.SampledImage", type.parts, type.numbers)
    sampled = b.builtin("SampledImage", sampled_type, image, sampler)
    operands = _image_operands(call, _GRAD if more[1:] else _LOD, more or [constant(FLOAT, 0)])
    texel_type = types.vector(call.type.scalar, 4)
    texel = b.builtin("ImageSampleExplicitLod", texel_type, sampled, coordinate, *operands)
    return texel if call.type.lanes else b.extract(texel, 0)  # a depth image has one channel


def _write(b: Builder, call: Call) -> Value:
    image, coordinate, *level, texel = call.arguments
    operands = _image_operands(call, _LOD if level else 0, level)
    return b.builtin("ImageWrite", types.VOID, image, coordinate, texel, *operands)


def _sizes(b: Builder, image: Value) -> list[Value]:
    """The size along each axis, then the number of layers if there are any."""
    shape = _shape(image)
    count = _COORDINATES.get(shape.dim, 2) + shape.arrayed
    type = types.vector(I32, count) if count > 1 else I32
    if shape.dim == _BUFFER or shape.multisampled:
        sizes = b.builtin("ImageQuerySize", type, image)
    else:
        sizes = b.builtin("ImageQuerySizeLod", type, image, 0)
    return b.members(sizes) if count > 1 else [sizes]


def _size(b: Builder, call: Call) -> Value:
    return b.resize(_sizes(b, call.arguments[0])[_AXES.get(call.name, -1)], call.type.bits)


def _dimensions(b: Builder, call: Call) -> Value:
    sizes = [*_sizes(b, call.arguments[0]), constant(I32, 0)]
    return b.assemble(call.type, sizes[: call.type.lanes])


def _query(b: Builder, call: Call) -> Value:
    name, first = _QUERIES[call.name]
    return b.add(b.builtin(name, call.type, *call.arguments), first)


def _sampler(b: Builder, call: Call) -> Value:
    bits = integer_of(call.arguments[0])
    if bits is None:
        raise UnsupportedError("a sampler's initializer must be a constant")
    addressing, normalized, linear = bits >> 1 & 7, bits & 1, bits >> 5 & 1
    return b.builtin("ConstantSampler", call.type, addressing, normalized, linear)


RULES: Final = RuleTable(
    {
        "read_image(f|h|i|ui)": _read,
        "write_image(f|h|i|ui)": _write,
        **dict.fromkeys([*_AXES, "get_image_array_size"], taking(1, _size)),
        "get_image_dim": taking(1, _dimensions),
        **dict.fromkeys(_QUERIES, taking(1, _query)),
        "__translate_sampler_initializer": taking(1, _sampler),
    }
)
