"""Runs every case in test_inputs/. `tests/support/cases.py` describes their format."""

from pathlib import Path

import pytest

import llspv
from tests.support import run, translate
from tests.support.cases import read_case

INPUTS = Path(__file__).resolve().parent.parent / "test_inputs"
CASES = [path for path in sorted(INPUTS.glob("*/*.ll")) if read_case(path)]


@pytest.mark.parametrize("path", CASES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_case(path):
    case = read_case(path)
    if case.refusal:
        with pytest.raises(llspv.Error) as refusal:
            llspv.to_spirv(path, **case.options)
        assert case.refusal in str(refusal.value)
        assert not str(refusal.value).startswith("internal error")
        return
    assert any(launch.expected for launch in case.launches), "the case expects nothing"
    spirv = translate(path, **case.options)
    for launch in case.launches:
        run(spirv, launch.kernel, launch.args, launch.global_size, launch.local_size)
        launch.check()
