"""What the list of compiled modules in setup.py must respect, checked without a compiler."""

import ast
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).parent.parent


def compiled_paths():
    (table,) = [
        ast.literal_eval(node.value)
        for node in ast.parse((ROOT / "setup.py").read_text()).body
        if isinstance(node, ast.Assign) and node.targets[0].id == "COMPILED"
    ]
    return {
        ROOT / "llspv" / package / f"{name}.py"
        for package, names in table.items()
        for name in names.split()
    }


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def test_a_subclass_of_a_compiled_class_is_compiled():
    compiled = compiled_paths()
    names = set(map(module_name, compiled))
    for path in set((ROOT / "llspv").rglob("*.py")) - compiled:
        if "\nclass " not in path.read_text():
            continue
        module = import_module(module_name(path))
        for cls in vars(module).values():
            if isinstance(cls, type) and cls.__module__ == module.__name__:
                assert names.isdisjoint(base.__module__ for base in cls.__mro__), cls


def test_no_compiled_function_takes_a_bare_float():
    """mypyc rounds an int that is passed for one, which would spoil a 64-bit constant."""
    takers = {
        function.name
        for path in compiled_paths()
        for function in ast.walk(ast.parse(path.read_text()))
        if isinstance(function, ast.FunctionDef)
        for argument in function.args.args
        if argument.annotation and ast.unparse(argument.annotation) == "float"
    }
    assert not takers
