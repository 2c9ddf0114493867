"""Sparse operands, in the compressed form that the kernels take."""

from collections.abc import Callable
from functools import cached_property
from typing import Literal, TypeAlias, TypeVar

from . import _core
from ._library import (
    Array,
    Layout,
    Library,
    Parts,
    Sparse,
    Test,
    check_mix,
    dtype_name,
    library_of,
    untracked,
)

Mode: TypeAlias = Literal["N", "C", "T", "H"]
_Choice = TypeVar("_Choice")

# The constants of reprosparse.h have a bit for each, so modes compose by exclusive or.
CONJUGATE, TRANSPOSE = 1, 2
MODES = {"N": 0, "C": CONJUGATE, "T": TRANSPOSE, "H": CONJUGATE | TRANSPOSE}


def choose(name: str, word: object, choices: dict[str, _Choice]) -> _Choice:
    if not isinstance(word, str) or word not in choices:
        raise ValueError(f"{name} is {word!r}, but must be one of {', '.join(map(repr, choices))}")
    return choices[word]


class Operand:
    """A caller's matrix. The kernels see CSC as the CSR form of its transpose."""

    def __init__(
        self,
        library: Library,
        source: Sparse,
        parts: Parts,
        *,
        is_shared: bool = False,
        is_trusted: bool = False,
        is_written: bool = False,
    ) -> None:
        self.library = library
        self.source = source
        self.parts = parts
        #: Whether these are the source's own arrays.
        self.is_shared = is_shared
        #: Whether they are copies of its arrays, which the kernels could not read where they lie.
        self.is_copy = False
        #: The mode that turns what the kernels see into the matrix.
        self.flip = TRANSPOSE if parts.layout == "csc" else 0
        rows, cols = parts.shape[::-1] if self.flip else parts.shape
        export = library.export
        self.matrix = _core.matrix(
            rows,
            cols,
            export(parts.offsets),
            export(parts.indices),
            export(parts.values),
            parts.layout == "coo",
            is_trusted,
            is_written,
        )

    def watch(self) -> Test:
        """Returns a quick test that this still stands for its source, whose indices are valid."""
        return self.library.watch(self.source, self.parts, self.pattern_stays)

    @cached_property
    def pattern_stays(self) -> Test:
        """A test that a plan can still read these indices, which must be valid."""
        return self.library.keeps_pattern(self.source, self.parts)

    def require_pattern(self, name: str, other: "Operand") -> None:
        """Throws unless the other has the pattern that this one had when it was planned."""
        hashes = (x.matrix.pattern_hash(x.stream()) for x in (self, other))
        if self.parts.shape != other.parts.shape or len(set(hashes)) != 1:
            raise ValueError(f"the plan was built for another pattern: {name}'s has changed")

    @staticmethod
    def as_given(
        name: str, a: Sparse, *, is_trusted: bool = False, is_written: bool = False
    ) -> "Operand":
        library = library_of(name, a)
        if not library.is_sparse(a):
            raise TypeError(f"{name} is dense, but must be a sparse matrix")
        parts, is_shared = library.parts(name, a)
        operand = Operand(
            library, a, parts, is_shared=is_shared, is_trusted=is_trusted, is_written=is_written
        )
        operand.is_copy = not is_shared and getattr(a, "format", parts.layout) == parts.layout
        return operand

    @staticmethod
    def compressed(name: str, a: Sparse, *, is_trusted: bool = False) -> "Operand":
        """Returns the matrix in CSR or CSC, assembled if need be."""
        given = Operand.as_given(name, a, is_trusted=is_trusted)
        return given.assembled(exact=False) if given.parts.layout == "coo" else given

    @staticmethod
    def constant(name: str, a: Sparse) -> "Operand":
        """The same, for an operation that has no gradient."""
        operand = Operand.compressed(name, a)
        untracked(name, operand.library, a)
        return operand

    @property
    def is_complex(self) -> bool:
        return dtype_name(self.parts.values).startswith("complex")

    def stream(self) -> int:
        return self.library.stream(self.parts.values)

    def assembled(self, exact: bool) -> "Operand":
        return self.result("csr", lambda to: _core.assemble(self.stream(), self.matrix, exact, to))

    def by_rows(self) -> "Operand":
        """Returns the matrix in CSR, which is a copy if it is in CSC."""
        if not self.flip:
            return self
        return self.result("csr", lambda to: _core.transpose(self.stream(), self.matrix, to))

    def allocate(self, layout: Layout, lines: int, width: int, entries: int) -> "Operand":
        """Returns room for a matrix like this one, whose rows or columns are the `lines`."""
        library, like = self.library, self.parts.values
        is_wide = max(lines, width, entries) >> 31 or dtype_name(self.parts.indices) == "int64"
        index = "int64" if is_wide else "int32"
        parts = Parts(
            layout,
            (lines, width) if layout == "csr" else (width, lines),
            library.empty(like, lines + 1, index),
            library.empty(like, entries, index),
            library.empty(like, entries),
        )
        return Operand(library, self.source, parts, is_trusted=True, is_written=True)

    def result(
        self, layout: Layout, compute: Callable[[Callable[[int, int, int], _core.Matrix]], None]
    ) -> "Operand":
        """Returns what a one-shot call of `_core` writes, given a function that allocates it."""
        made = []

        def allocate(lines: int, width: int, entries: int) -> _core.Matrix:
            made.append(self.allocate(layout, lines, width, entries))
            return made[-1].matrix

        compute(allocate)
        return made[-1]

    def build(self) -> Sparse:
        return self.library.build(self.parts, self.source)

    def meet(self, name: str, library: Library, x: Array) -> None:
        """Throws if x, of another library, cannot go with this matrix."""
        check_mix(name, library, x, "A", self.library)
        check_mix("A", self.library, self.parts.values, name, library)

    def vectors(self, name: str, x: Array, rows: int) -> tuple[Library, Array]:
        """Returns x's library, and x as the kernels can read it. It must have so many rows."""
        library = library_of(name, x)
        x = library.readable(name, x)
        if library is not self.library:
            self.meet(name, library, x)
        shape = x.shape
        if not 0 < len(shape) < 3 or shape[0] != rows:
            raise ValueError(
                f"{name} has the shape {tuple(shape)}, but for A of shape {self.parts.shape} "
                f"it must be ({rows},) or ({rows}, k)"
            )
        return library, x
