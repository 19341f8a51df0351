"""Small modules, built around one call or one kernel body."""

import pytest

import llspv
from tests.support import SPIR64, translate

GLOBAL = "ptr addrspace(1)"


def text(source, **options):
    """The assembly of a validated translation."""
    return llspv.read_spirv(translate(SPIR64 + source, **options)).to_text()


def module(source, **options):
    return llspv.read_spirv(translate(SPIR64 + source, **options))


def refusal(source, **options):
    with pytest.raises(llspv.UnsupportedError) as caught:
        llspv.to_spirv(SPIR64 + source, **options)
    return str(caught.value)


def calling(result, name, *arguments):
    """A function that calls a builtin. An argument is a type, or a type and a constant."""
    pairs = [a if isinstance(a, tuple) else (a, f"%a{n}") for n, a in enumerate(arguments)]
    parameters = ", ".join(f"{type} %a{n}" for n, (type, _) in enumerate(pairs))
    given = ", ".join(f"{type} {value}" for type, value in pairs)
    return f"""
        declare {result} @{name}({parameters})
        define void @f({parameters}) {{
          call {result} @{name}({given})
          ret void
        }}"""


def i32(value):
    return "i32", value
