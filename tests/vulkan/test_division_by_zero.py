"""Division with a constant zero, which lavapipe folds wrongly unless llspv hides it."""

import numpy as np
import pytest

from tests.support import SPIR64, translate, vulkan

FORMS = {
    "%x, zeroinitializer": lambda x: x / 0,
    "zeroinitializer, %x": lambda x: 0 / x,
    "%x, <T 0.0, T 2.0, T 0.0, T 1.0>": lambda x: x / np.array([0, 2, 0, 1], x.dtype),
}


@pytest.mark.parametrize("operands", FORMS)
@pytest.mark.parametrize(("type", "dtype"), [("half", "f2"), ("float", "f4"), ("double", "f8")])
def test_constant_zero(type, dtype, operands):
    ir = f"""define spir_kernel void @k(ptr addrspace(1) %p) {{
        %x = load <4 x T>, ptr addrspace(1) %p   %r = fdiv <4 x T> {operands}
        store <4 x T> %r, ptr addrspace(1) %p   ret void }}"""
    x = np.array([2, -2, 0, np.nan], dtype)
    with np.errstate(all="ignore"):
        want = FORMS[operands](x)
    vulkan.run(translate(SPIR64 + ir.replace("T", type), target="vulkan"), "k", 1, 1, [x])
    assert str(x) == str(want)  # which tells the zeros apart, but not the NaNs
