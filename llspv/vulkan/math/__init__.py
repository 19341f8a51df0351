"""Replaces `frem` and OpenCL.std's math functions, which Vulkan lacks or has far too loosely.

Each routine is Python that builds IR for one scalar (see `terms`). It becomes an internal function
when a module first calls it, unless it is trivial. It uses only the float type that it works in and
integers of that width or of 32 bits, so this stage may run after types are lowered.
docs/vulkan-math.md has the accuracy of each.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from ...errors import UnsupportedError
from ...ir import cfg, types
from ...ir.builder import Builder
from ...ir.module import Module
from ...ir.rewrite import remove_dead_code, rewrite_all
from ...ir.types import BFLOAT, DOUBLE, FLOAT, HALF, I32, PointerType, Type
from ...ir.uses import builtin_name
from ...ir.values import Argument, Function, Instruction, Value, constant, zero
from ...options import Settings
from ...translate.signatures import Shape, row_of
from .catalog import NAMES, Recipe, recipe_for
from .terms import Term

_TWO_OPERANDS: Final = """atan2 atan2pi copysign fdim fmax fmin fmod hypot ldexp maxmag minmag pow
    nextafter pown powr remainder rootn fract frexp lgamma_r modf sincos native_divide native_powr
    half_divide half_powr"""
_OPERAND_COUNTS: Final = {
    **dict.fromkeys(_TWO_OPERANDS.split(), 2),
    "fma": 3,
    "mad": 3,
    "remquo": 3,
}
_MOST_UNROLLED_LANES: Final = 4


class _Routine(Function):
    """Its class tells it from any function of the user's, when the stage runs again."""

    __slots__ = ("recipe",)

    def __init__(self, recipe: Recipe, arguments: list[Argument]) -> None:
        super().__init__(f"{recipe.name}.f{recipe.type.bits}", types.VOID, arguments, "internal")
        self.recipe = recipe


def run(module: Module, settings: Settings) -> None:
    names: dict[Function | None, str] = {}
    for function in module.declarations:
        name = builtin_name(function).partition(".")[0].partition("_R")[0].rstrip("_")
        if name.startswith("ocl_") and name[4:] in NAMES:
            names[function] = name[4:]
    routines = {f.recipe: f for f in module.functions if isinstance(f, _Routine)}

    def visit(b: Builder, old: Instruction) -> Value | None:
        name = "fmod" if old.op == "frem" else names.get(old.callee)
        return _replace(b, old, name, routines) if name else None

    rewrite_all(module, visit, ("call", "frem") if names else ("frem",))
    module.remove({function for function in names if function})


def _replace(b: Builder, old: Instruction, name: str, routines: dict[Recipe, _Routine]) -> Value:
    type = _checked_type(b, old, name)
    recipe = recipe_for(name, type, "afn" in old.flags or "fast" in old.flags)
    operands, result_types = list(old.operands), [old.type]
    pointer = operands.pop() if isinstance(operands[-1].type, PointerType) else None
    if pointer:
        result_types.append(old.type if row_of(name)[-1] == "*=" else old.type.like(I32))

    def compute(scalars: list[Value]) -> list[Value]:
        if name == "nan":
            scalars = [b.resize(scalars[0], type.bits)]
        scalars = [b.cast("fpext", v, recipe.type) if v.type is type else v for v in scalars]
        if recipe.is_trivial:
            results = [term.value for term in recipe.build([Term(b, v) for v in scalars])]
        else:
            if recipe not in routines:
                routines[recipe] = _define(b.module, recipe, [v.type for v in scalars])
            call = b.call(routines[recipe], *scalars)
            results = b.members(call) if pointer else [call]
        return [b.cast("fptrunc", v, type) if v.type is recipe.type else v for v in results]

    if not old.type.lanes:
        results = compute(operands)
    elif old.type.lanes <= _MOST_UNROLLED_LANES or recipe.is_trivial:
        lanes = [compute([b.extract(v, n) for v in operands]) for n in range(old.type.lanes)]
        results = [b.assemble(t, [lane[n] for lane in lanes]) for n, t in enumerate(result_types)]
    else:
        results = _loop_over_lanes(b, operands, result_types, compute)
    if pointer:
        b.store(results[1], pointer)
    return results[0]


def _checked_type(b: Builder, old: Instruction, name: str) -> Type:
    """The float type that the operation is for."""
    count = _OPERAND_COUNTS.get(name, 1)
    if len(old.operands) != count:
        raise UnsupportedError(
            f"{name} takes {count} operand{'s' * (count > 1)}, not {len(old.operands)}"
        )
    shape = Shape(old.type, [value.type for value in old.operands], b.layout.address_type)
    shape.check(name, row_of(name))
    type = (old.operands[0] if name == "ilogb" else old).type.scalar
    if type not in (HALF, FLOAT, DOUBLE) and not (type is BFLOAT and old.op == "frem"):
        raise UnsupportedError(f"{name} is for half, float and double, not {type}")
    return type


def _define(module: Module, recipe: Recipe, parameters: list[Type]) -> _Routine:
    routine = module.add(_Routine(recipe, [Argument(type) for type in parameters]))
    b = Builder(module, routine)
    results = [term.value for term in recipe.build([Term(b, a) for a in routine.arguments])]
    result = b.pack(*results) if len(results) > 1 else results[0]
    b.ret(result)
    routine.result = result.type
    cfg.order_blocks(routine)
    remove_dead_code(routine)
    return routine


def _loop_over_lanes(
    b: Builder,
    operands: list[Value],
    result_types: list[Type],
    compute: Callable[[list[Value]], list[Value]],
) -> list[Value]:
    """Drivers inline every call, so a long vector gets one, and its lanes file past it."""
    lanes, count = result_types[0].lanes, len(operands)

    def step(done: Value, *vectors: Value) -> tuple[Value, list[Value]]:
        members = [b.members(vector) for vector in vectors]
        firsts = [each[0] for each in members[:count]]
        lasts = firsts + compute(firsts)
        moved = [
            b.assemble(vector.type, [*each[1:], last])
            for vector, each, last in zip(vectors, members, lasts, strict=True)
        ]
        done = b.add(done, 1)
        return b.icmp("ult", done, lanes), [done, *moved]

    state = b.loop([constant(I32, 0), *operands, *map(zero, result_types)], step)
    return list(state[1 + count :])
