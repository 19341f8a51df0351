"""Tells which parameters of a kernel a host cannot pass as they are."""

from __future__ import annotations

from ..ir.types import StructType
from ..ir.values import Argument


def wraps_by_value(argument: Argument) -> bool:
    """Whether it is passed through memory, but not as drivers expect: a `byval` struct."""
    marks, pointee = argument.attributes
    return "byref" in marks or ("byval" in marks and not isinstance(pointee, StructType))
