"""A short run of the differential tester. `scripts/fuzz.py` makes long ones."""

import pytest

from .compare import OpenCL, Vulkan, check
from .generator import generate


def check_seed(seed, driver):
    failure = check(generate(seed, driver.size, driver.unsupported_features()), driver)
    command = f"scripts/fuzz.py --target {driver.target} --start {seed} --count 1 --reduce"
    assert not failure, f"{failure}\nshrink it: {command}"


# Seed 0 gets no verdict: the host's two code generators disagree on it.
@pytest.mark.parametrize("seed", range(1, 81))
def test_on_opencl(seed):
    check_seed(seed, OpenCL())


@pytest.mark.parametrize("seed", range(1, 13))
def test_on_vulkan(seed):
    check_seed(seed, Vulkan())
