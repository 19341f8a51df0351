"""Imports point one way, and shared code does not know which target it serves."""

import ast
from pathlib import Path

import pytest

from llspv.targets import TARGETS

PACKAGE = Path(__file__).parent.parent / "llspv"

# From the bottom up. Each part may import those in its row, and nothing else of llspv.
BASE = "errors host keywords"
SETTINGS = f"{BASE} targets options"
MAY_IMPORT = {
    "errors": "",
    "host": "",
    "keywords": "",
    "ir": BASE,
    "libspirv": "errors",
    "writer": "errors libspirv",
    "reflection": "errors ir.cfg ir.layout libspirv",
    "targets": "ir.spaces",
    "extensions": "libspirv",
    "options": f"{BASE} extensions libspirv.requirements targets",
    "dialects": f"{SETTINGS} ir libspirv.grammar",
    "lower": f"{SETTINGS} ir libspirv.grammar",
    "translate": f"{SETTINGS} ir libspirv",
    "stages": "ir libspirv options",
    "opencl": "lower stages translate",
    "vulkan": f"{SETTINGS} dialects ir libspirv lower stages translate",
    "pipeline": f"{SETTINGS} dialects ir libspirv lower stages writer",
    "__init__": f"{BASE} libspirv options pipeline",
    "command": f"{SETTINGS} ir libspirv pipeline reflection",
    "cli": f"{SETTINGS} __init__ command pipeline writer",
    "diff": f"{SETTINGS} __init__ command libspirv writer",
    "__main__": "cli",
}
# SPIRVModule offers the writers and reflection as methods, which import them when called.
UPWARDS = {"libspirv/module.py": "reflection writer"}
# What llvmlite and networkx are for.
OUTSIDE = {"llvmlite": ("ir/", "command/"), "networkx": ("ir/cfg.py",)}

FILES = sorted(path.relative_to(PACKAGE).as_posix() for path in PACKAGE.rglob("*.py"))


def part_of(name):
    return name.split("/")[0].removesuffix(".py")


def nodes_of(name):
    return ast.walk(ast.parse((PACKAGE / name).read_text(encoding="utf-8")))


def imports_of(name):
    """Dotted names: from llspv's root if they start with a dot."""
    for node in nodes_of(name):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = [""] + name.split("/")[: -node.level] if node.level else []
            for alias in node.names:
                words = [*start, *filter(None, [node.module]), alias.name]
                is_from_root = words[:-1] == [""] and alias.name not in MAY_IMPORT
                yield ".__init__" if is_from_root else ".".join(words)


def test_the_table_has_every_part_and_no_cycle():
    order = list(MAY_IMPORT)
    assert set(order) == set(map(part_of, FILES))
    for part, allowed in MAY_IMPORT.items():
        assert all(order.index(each.split(".")[0]) < order.index(part) for each in allowed.split())


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_imports_point_down(part):
    wrong = []
    for name in [name for name in FILES if part_of(name) == part]:
        allowed = f"{part} {MAY_IMPORT[part]} {UPWARDS.get(name, '')}".split()
        for imported in imports_of(name):
            if imported.startswith("."):
                fits = any(f"{imported}.".startswith(f".{each}.") for each in allowed)
            else:
                package = imported.split(".")[0]
                fits = package != "llspv" and name.startswith(OUTSIDE.get(package, ""))
            wrong += [f"{name} imports {imported}"] * (not fits)
    assert not wrong


def test_shared_code_compares_nothing_with_a_targets_name():
    wrong = [
        f"{name}:{node.lineno}"
        for name in FILES
        for node in nodes_of(name)
        if isinstance(node, ast.Compare)
        for side in ast.walk(node)
        if isinstance(side, ast.Constant) and side.value in TARGETS
    ]
    assert not wrong
