"""Source text that the IR embeds."""

import pytest

from .support import (
    SHADER,
    Info,
    both_sets,
    kernel,
)


def embedding(text, line):
    return kernel(f"ret void, !dbg @{line}").replace('"/src"', f'"/src", source: "{text}"')


@both_sets
def test_embedded_source(version):
    assert Info(embedding(r"one\0Atwo", 2), version).all("DebugSource")[0][1] == "one\ntwo"


@pytest.mark.parametrize("line", [13_106, 13_107, 13_108, 60_000])  # about a cut, and the last
def test_long_source_is_continued(line):
    info = Info(embedding(r"line\0A" * 60_000, line).replace("column: 1", "column: 5"), SHADER)
    parts = [info.all("DebugSource")[0][1], *(part for (part,) in info.all("DebugSourceContinued"))]
    assert "".join(parts) == "line\n" * 60_000


@pytest.mark.parametrize("text", ["a", r"a\0A", r"a\0Ab", r"\0A\0A\0A", r"a\0D\0Ab\0D\0Ac"])
@pytest.mark.parametrize("column", [0, 1, 2, 3, 9])
def test_source_that_its_positions_may_not_fit(text, column):
    source = embedding(text, 2).replace("column: 1", f"column: {column}")
    assert Info(source, SHADER).all("DebugLine")[0][1:] == [2, 2, column, column]
