"""What is installed."""

import ast
import importlib.metadata
import inspect
from pathlib import Path

import reprosparse as rs
from reprosparse import _core

FOLDER = Path(rs.__file__).parent


def test_the_version_is_the_librarys():
    assert importlib.metadata.version("reprosparse") == rs.__version__


def test_the_stub_has_each_compiled_function_with_its_arguments():
    stub = ast.parse((FOLDER / "_core.pyi").read_text()).body
    declared = {f.name: len(f.args.posonlyargs) for f in stub if isinstance(f, ast.FunctionDef)}
    compiled = {
        name: function.__doc__.count(": ")
        for name, function in vars(_core).items()
        if type(function).__name__ == "nb_func"
    }
    assert declared == compiled and (FOLDER / "py.typed").exists()


def test_all_that_is_public_has_a_docstring():
    public = [getattr(rs, name) for name in rs.__all__]
    assert [x for x in public if inspect.isfunction(x) and not x.__doc__] == []
    assert [x for x in public if inspect.isclass(x) and not x.__doc__] == []
