import numpy as np

from tests.support import run

from .common import module


def test_arm_dot():
    source = """int __attribute__((overloadable)) arm_dot(char4, char4);
    kernel void k(global char4 *v, global int *out) { *out = arm_dot(v[0], v[1]); }"""
    out = np.zeros(1, np.int32)
    run(module(source), "k", [np.int8([1, -2, 3, -128, 5, 6, -7, -128]), out], 1)
    assert out[0] == 5 - 12 - 21 + 128 * 128
