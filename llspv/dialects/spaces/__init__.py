"""Gives every pointer and variable one of SPIR's address spaces.

`origins` finds what each pointer may point into, by the rules in `transfers`. `placement` turns
that into address spaces, and `retyping` rebuilds the IR with them.
"""

from __future__ import annotations

from ...ir.module import Module
from ...options import Settings
from .conventions import convention_of
from .origins import Analysis
from .placement import Placement
from .retyping import retype
from .transfers import transfer


def run(module: Module, settings: Settings) -> None:
    analysis = Analysis(module, convention_of(module, settings), transfer)
    analysis.run()
    retype(module, analysis, Placement(analysis))
    module.triple = f"spir{64 if module.layout.address_type.bits == 64 else ''}-unknown-unknown"
