"""Runs every case in test_inputs/ on both targets. `tests/support/cases.py` describes their format."""

from pathlib import Path

import pytest

import llspv
from tests.support import run, translate, vulkan
from tests.support.cases import read_case

INPUTS = Path(__file__).resolve().parent.parent / "test_inputs"
RUN = {"opencl": run, "vulkan": vulkan.run}
CASES = [path for path in sorted(INPUTS.glob("*/*.ll")) if read_case(path)]


@pytest.mark.parametrize("target", RUN)
@pytest.mark.parametrize("path", CASES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_case(path, target):
    case = read_case(path, target)
    if case.refusal:
        with pytest.raises(llspv.Error) as refusal:
            llspv.to_spirv(path, target=target, **case.options)
        assert case.refusal in str(refusal.value)
        assert not str(refusal.value).startswith("internal error")
        return
    assert any(launch.expected for launch in case.launches), "the case expects nothing"
    spirv = translate(path, target=target, **case.options)
    for launch in case.launches:
        sizes = {"global_size": launch.global_size, "local_size": launch.local_size}
        RUN[target](spirv, launch.kernel, args=launch.args, **sizes)
        launch.check()
