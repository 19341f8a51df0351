"""A function that only shares a builtin's name is the user's own."""

import random

import pytest

import llspv
from tests.support import SPIR64, compile_opencl, translate

from .common import imports, module, operands


@pytest.mark.parametrize(
    ("result", "name", "parameters"),
    [
        ("int", "sin", ["int"]),
        ("float", "sin", ["Pair"]),
        ("float", "pow", ["float", "int"]),
        ("int", "min", ["int", "uint"]),
        ("int", "max", ["enum Side", "enum Side"]),
        ("float", "abs", ["float"]),
        ("float", "length", ["float8"]),
        ("float2", "cross", ["float2", "float2"]),
        ("long", "mul24", ["long", "long"]),
        ("float", "fract", ["float", "global int *"]),
        ("float4", "vload4", ["size_t", "global Pair *"]),
        ("int", "convert_int", ["float2"]),
        ("int", "any", ["float4"]),
        ("int", "dot", ["int2", "int2"]),
        ("float", "atomic_add", ["global float *", "float"]),
        ("int", "get_global_id", []),
        ("void", "barrier", ["global int *"]),
        ("float4", "read_imagef", ["global float4 *", "int2"]),
        ("int", "get_image_width", ["global int *"]),
        ("int", "sub_group_reduce_add", ["int", "int"]),
        ("float", "work_group_reduce_and", ["float"]),
    ],
)
def test_an_overload_stays_an_import(result, name, parameters):
    declared = ", ".join(f"{type} p{n}" for n, type in enumerate(parameters)) or "void"
    passed = ", ".join(f"p{n}" for n in range(len(parameters)))
    source = f"""
    typedef struct {{ float a, b; }} Pair; enum Side {{ LEFT }};
    {result} __attribute__((overloadable)) {name}({declared});
    {result} f({declared}) {{ return {name}({passed}); }}"""
    (found,) = imports(translate(compile_opencl(source, "-O0")))
    assert name in found


def test_a_template_stays_an_import():
    source = f"""{SPIR64}
    declare i32 @_Z3maxIjET_S0_S0_(i32, i32)
    define i32 @f(i32 %a) {{
      %r = call i32 @_Z3maxIjET_S0_S0_(i32 %a, i32 1)
      ret i32 %r
    }}"""
    assert imports(translate(source)) == {"_Z3maxIjET_S0_S0_"}


def test_a_definition_is_kept():
    source = """
    float __attribute__((overloadable)) sin(float x) { return x; }
    float f(float x) { return sin(x); }"""
    assert not operands(module(source, "-O0"), "OpExtInst")


NAMES = """sin pow ldexp frexp nan step mix length cross select shuffle shuffle2 abs upsample clamp
    mad24 dot isless signbit any vload4 vstore2 vload_half vstorea_half4_rte prefetch convert_int4_sat
    convert_float_rtz get_global_id get_work_dim barrier atomic_add atomic_xchg atomic_load
    atomic_store_explicit atomic_fetch_min atomic_compare_exchange_weak atomic_flag_clear atomic_init
    read_imagef write_imagei get_image_depth get_image_dim get_image_num_samples work_group_broadcast
    work_group_all sub_group_ballot sub_group_non_uniform_reduce_logical_or sub_group_rotate
    sub_group_scan_inclusive_min bit_reverse bitfield_insert get_fence to_local wait_group_events
    ndrange_2D is_valid_event""".split()  # noqa: SIM905
IMAGE = 'target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 2)'
TYPES = {
    "i32": "i", "float": "f", "ptr addrspace(1)": "PU3AS1i", "<4 x float>": "Dv4_f",
    "<4 x i32>": "Dv4_j", "i64": "m", "<2 x i32>": "Dv2_i", IMAGE: "14ocl_image2d_rw", "i1": "b",
    "ptr addrspace(2)": "PU3AS2f", "i8": "c", "half": "Dh", "<5 x float>": "Dv5_f", "i24": "i",
}  # fmt: skip


def random_calls(name, rng, count):
    """Functions that each call `name` with random types, which lean to those that builtins take."""
    weights = [1 / (2 + rank) for rank in range(len(TYPES))]
    for _ in range(count):
        few = rng.choices(list(TYPES), weights, k=2)
        given, result = rng.choices(few, k=rng.randrange(4)), rng.choice([*few, "void"])
        symbol = f"_Z{len(name)}{name}{''.join(TYPES[type] for type in given) or 'v'}"
        listed = ", ".join(f"{type} %p{n}" for n, type in enumerate(given))
        value = "" if result == "void" else "%r"
        yield f"""{SPIR64}
        declare {result} @{symbol}({listed})
        define {result} @f({listed}) {{
          {value and "%r ="} call {result} @{symbol}({listed})
          ret {result} {value}
        }}"""


def test_calls_with_random_types_give_valid_modules_or_refusals():
    # Only the calls that a rule takes are worth a run of the validator.
    rng, taken = random.Random(0), 0
    for name in NAMES:
        for source in random_calls(name, rng, 25):
            try:
                if f"_Z{len(name)}{name}".encode() not in llspv.to_spirv(source):
                    translate(source)
                    taken += 1
            except llspv.UnsupportedError:
                continue
    assert taken > 20
