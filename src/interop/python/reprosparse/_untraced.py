"""Keeps torch.compile out of the package, whose raw addresses it cannot follow."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def untraced(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """A compiled graph breaks at the call. PyTorch's own decorator would need PyTorch."""

    @wraps(function)
    def call(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
        compiler = sys.modules.get("torch.compiler")
        if compiler is not None and compiler.is_dynamo_compiling():
            result: _Result = compiler.disable(function)(*arguments, **keywords)
            return result
        return function(*arguments, **keywords)

    return call
