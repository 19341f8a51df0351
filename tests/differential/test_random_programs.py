"""A short run of the differential tester. `scripts/fuzz.py` makes long ones."""

import pytest

from .compare import check, unsupported_features
from .generator import generate


@pytest.mark.parametrize("seed", range(80))
def test_random_program(seed):
    failure = check(generate(seed, without=unsupported_features()))
    assert not failure, f"{failure}\nshrink it: scripts/fuzz.py --start {seed} --count 1 --reduce"
