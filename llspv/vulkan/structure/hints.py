"""Loop and branch hints, as the controls that Vulkan has."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from ...ir.metadata import Metadata
from ...ir.values import Instruction

# By the name after `llvm.loop.`. A control that has an operand takes the hint's.
_LOOP: Final = {
    "unroll.disable": "DontUnroll",
    "unroll.enable": "Unroll",
    "unroll.full": "Unroll",
    "unroll.count": "PartialCount",
    "ivdep.enable": "DependencyInfinite",
    "ivdep.safelen": "DependencyLength",
}
_OVERRULED_BY: Final = {
    "Unroll": "DontUnroll",
    "PartialCount": "DontUnroll",
    "DependencyLength": "DependencyInfinite",
}
_HLSL: Final = {1: "DontFlatten", 2: "Flatten"}


def loop_control(metadata: Metadata, back_edges: Iterable[Instruction]) -> dict[str, int]:
    found: dict[str, int] = {}
    for loop in dict.fromkeys(metadata.attached(branch, "llvm.loop") for branch in back_edges):
        for hint in loop.nodes if loop else ():
            control = _LOOP.get(hint.string(0).removeprefix("llvm.loop."))
            if control == "PartialCount" and hint.integer(1) <= 1:
                found["DontUnroll"] = 0
            elif control:
                found[control] = hint.integer(1) & 0xFFFFFFFF
    return {name: n for name, n in found.items() if _OVERRULED_BY.get(name) not in found}


def selection_control(metadata: Metadata, branch: Instruction) -> dict[str, int]:
    hint = metadata.attached(branch, "hlsl.controlflow.hint")
    if hint and hint.integer(1) in _HLSL:
        return {_HLSL[hint.integer(1)]: 0}
    return {"Flatten": 0} if metadata.attached(branch, "unpredictable") else {}
