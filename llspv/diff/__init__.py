"""Tells whether two SPIR-V modules agree, whatever their ids and the order of declarations."""

from .comparison import Comparison, Difference, compare

__all__ = ["Comparison", "Difference", "compare"]
