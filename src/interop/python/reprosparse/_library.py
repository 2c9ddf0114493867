"""What the package needs of an array library, and which library an object belongs to."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from numbers import Complex
from typing import Any, Literal, NamedTuple, TypeAlias

from . import _core

#: An array of NumPy, CuPy or PyTorch.
Array: TypeAlias = Any
#: A sparse matrix of SciPy, CuPy or PyTorch.
Sparse: TypeAlias = Any
#: Takes a stream, the matrix, alpha, x, beta and y.
Kernel: TypeAlias = Callable[[int, _core.Matrix, complex, Any, complex, Any], None]
#: Takes x, alpha, beta and out.
Shortcut: TypeAlias = Callable[[Array, complex, complex, Array | None], Array | None]
Test: TypeAlias = Callable[[], bool]
Layout: TypeAlias = Literal["csr", "csc", "coo"]


class Parts(NamedTuple):
    """A sparse matrix's arrays. In COO, the offsets stand for the row indices."""

    layout: Layout
    shape: tuple[int, int]
    offsets: Array
    indices: Array
    values: Array


class Library(ABC):
    """An array library. An argument `name` is what errors call the operand."""

    name: str
    #: Whether its arrays may be part of a graph for automatic differentiation.
    differentiates = False

    @abstractmethod
    def readable(self, name: str, x: Any) -> Array:
        """Returns the dense array x, or a copy if the kernels cannot read it where it lies."""

    @abstractmethod
    def contiguous(self, name: str, x: Any) -> Array:
        """The same, for an array of a matrix, which must have no gaps."""

    @abstractmethod
    def export(self, x: Array) -> object:
        """Returns what `_core` takes for an array. It waits for no stream."""

    @abstractmethod
    def stream(self, x: Array) -> int:
        """Returns the current stream of x's device, or 0 on the host."""

    @abstractmethod
    def on_gpu(self, x: Array) -> bool: ...

    @abstractmethod
    def empty(self, like: Array, length: int, dtype: str | None = None) -> Array:
        """Returns a vector on the device of `like`, and by default with its dtype."""

    @abstractmethod
    def result(self, x: Array, rows: int) -> Array:
        """Returns an array like x, in x's order, but with so many rows."""

    @abstractmethod
    def is_sparse(self, a: Any) -> bool: ...

    @abstractmethod
    def parts(self, name: str, a: Sparse) -> tuple[Parts, bool]:
        """Returns a matrix's contiguous arrays, and whether they are its own and not copies."""

    @abstractmethod
    def build(self, parts: Parts, like: Sparse) -> Sparse:
        """Returns a matrix of the kind of `like`, whose rows are sorted and free of duplicates."""

    @abstractmethod
    def keeps_pattern(self, a: Sparse, parts: Parts) -> Test:
        """Returns a quick test that the library has not moved or reordered these valid indices."""

    def keeps_values(self, parts: Parts) -> Test:
        """Returns a quick test that it has not moved these values."""
        return lambda: True

    @abstractmethod
    def watch(self, a: Sparse, parts: Parts, keeps_pattern: Test) -> Test:
        """Returns one test for both of those, and that `a` has not gone on to other arrays.

        It may use `keeps_pattern`, which is the first of them.
        """

    @abstractmethod
    def shortcut(
        self, a: Sparse, is_current: Test, kernel: Kernel, matrix: _core.Matrix, rows: int
    ) -> Shortcut:
        """Returns a product for a plan's usual arguments, in as few steps as Python can take.

        It returns None for any others, or unless `is_current()`. It leaves to the kernel all that
        the kernel checks, and returns None if that fails. The general path then names the cause.
        """

    def tracks(self, x: Array | Sparse) -> bool:
        """Returns whether a gradient in x is wanted."""
        return False

    def written(self, x: Array | Sparse) -> None:  # noqa: B027 (most have nothing to do)
        """Notes that the caller's array has new values."""


def dtype_name(x: Array) -> str:
    return str(x.dtype).removeprefix("torch.")


_known: dict[type, Library] = {}


def _find(name: str, x: object) -> Library:
    # Only a library that is imported already can have made x.
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    cupy_sparse = sys.modules.get("cupyx.scipy.sparse")
    if torch and isinstance(x, torch.Tensor):
        from ._torch import TORCH

        return TORCH
    if (cupy and isinstance(x, cupy.ndarray)) or (cupy_sparse and cupy_sparse.issparse(x)):
        from ._cupy import CUPY

        return CUPY
    from ._scipy import SCIPY

    if not SCIPY.owns(x):
        raise TypeError(
            f"{name} is of type {type(x).__name__}, not of NumPy, SciPy, CuPy or PyTorch"
        )
    return SCIPY


def library_of(name: str, x: object) -> Library:
    library = _known.get(type(x))
    if library is None:
        library = _known[type(x)] = _find(name, x)
    return library


def check_mix(name: str, library: Library, x: Array, other_name: str, other: Library) -> None:
    """Libraries mix on the CPU. On a GPU each has a current stream of its own, so they must not."""
    if library is not other and library.on_gpu(x):
        raise TypeError(
            f"{name} is {library.name}'s and on a GPU, but {other_name} is {other.name}'s"
        )


def untracked(name: str, library: Library, x: Array | Sparse) -> None:
    if library.tracks(x):
        raise ValueError(
            f"{name} requires a gradient, which only A and x of a product get, if x is a tensor "
            "and there is no out: detach it, or use torch.no_grad()"
        )


def constant_array(name: str, x: Array) -> tuple[Library, Array]:
    """Returns x's library, and x as the kernels can read it, for an operation with no gradient."""
    library = library_of(name, x)
    x = library.readable(name, x)
    untracked(name, library, x)
    return library, x


def factor(name: str, number: Any) -> complex:
    """Returns a number, or the one in an array."""
    if not isinstance(number, Complex):
        untracked(name, library_of(name, number), number)
    return complex(number)


def destination(library: Library, x: Array, rows: int, out: Array | None) -> Array:
    """Returns where the result for the vectors x goes."""
    if out is None:
        return library.result(x, rows)
    if library_of("out", out) is not library:
        raise TypeError(f"out must be {library.name}'s, like the input")
    if library.readable("out", out) is not out:
        raise ValueError(
            "out must be a plain, aligned array with no negative stride and no lazy conjugation"
        )
    if library.differentiates:
        untracked("out", library, out)
        library.written(out)
    return out
