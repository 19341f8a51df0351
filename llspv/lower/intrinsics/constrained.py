"""Constrained floating point.

A device has no exception flags, and always rounds to nearest. The rounding argument only states
what the mode is assumed to be, so arithmetic ignores it; a conversion can honour it, and does.
"""

from __future__ import annotations

from typing import Final

from ...ir.builder import Builder
from ...ir.types import BFLOAT, METADATA
from ...ir.values import Value
from ..legality import MACHINE_WIDTHS, is_odd_vector
from . import floats
from .rules import Call, Rule

_PREFIX: Final = "experimental.constrained."
_BINARY: Final = ("fadd", "fsub", "fmul", "fdiv", "frem")
_CONVERSIONS: Final = {
    "fptrunc": "FConvert", "sitofp": "ConvertSToF", "uitofp": "ConvertUToF", "fpext": "",
    "fptosi": "", "fptoui": "",
}  # fmt: skip

_FUNCTIONS: Final = """sqrt sin cos tan asin acos atan atan2 sinh cosh tanh exp exp2 log log2 log10
    pow powi ldexp fma fmuladd minnum maxnum minimum maximum floor ceil trunc rint nearbyint round
    roundeven lround llround lrint llrint"""


def _relax(b: Builder, call: Call) -> Value:
    name = call.name.removeprefix(_PREFIX)
    values = [argument for argument in call.arguments if argument.type is not METADATA]
    setting = call.arguments[len(values)].name
    if name in _BINARY:
        return b.binary(name, *values)
    if name.startswith("fcmp"):
        return b.fcmp(setting.strip('!"'), *values)
    if name not in _CONVERSIONS:
        return call.expand(b, name, *values, type=call.type)
    plain = all(
        t.bits in MACHINE_WIDTHS and t.scalar is not BFLOAT and not is_odd_vector(t, call.settings)
        for t in (values[0].type, call.type)
    )
    suffix = floats.ROUNDING_SUFFIXES.get(setting, "_rte")
    if plain and _CONVERSIONS[name] and suffix != "_rte":
        return b.builtin(_CONVERSIONS[name] + suffix, call.type, *values)
    return b.cast(name, values[0], call.type)


RULES: Final[dict[str, Rule]] = {
    _PREFIX + name: _relax
    for name in (*_BINARY, "fcmp", "fcmps", *_CONVERSIONS, *_FUNCTIONS.split())
}
