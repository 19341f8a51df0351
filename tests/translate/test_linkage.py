"""Exports and imports."""

import numpy as np

from tests.support import SPIR64, run, translate

from .helpers import GLOBAL, text

LIBRARY = f"""
    @offset = addrspace(1) global i32 100
    define spir_func i32 @scaled({GLOBAL} %p, i32 %by) {{
      %x = load i32, {GLOBAL} %p
      %y = mul i32 %x, %by
      ret i32 %y
    }}"""
PROGRAM = f"""
    @offset = external addrspace(1) global i32
    declare spir_func i32 @scaled({GLOBAL}, i32)
    define spir_kernel void @k({GLOBAL} %p) {{
      %x = call spir_func i32 @scaled({GLOBAL} %p, i32 3)
      %offset = load i32, {GLOBAL} @offset
      %y = add i32 %x, %offset
      store i32 %y, {GLOBAL} %p
      ret void
    }}"""


def test_a_driver_links_an_import_with_its_export():
    data = np.int32([7])
    run([translate(SPIR64 + PROGRAM), translate(SPIR64 + LIBRARY)], "k", [data], 1)
    assert data[0] == 121


def test_a_mergeable_definition_needs_its_extension():
    source = "define linkonce_odr void @f() { ret void }"
    assert '"f" Export' in text(source)
    assert '"f" LinkOnceODR' in text(source, extensions=["SPV_KHR_linkonce_odr"])
