"""Krylov solvers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias, TypeVar, overload

from . import _core
from ._library import Array, Library, Sparse, check_mix, constant_array, library_of
from ._operand import Operand, choose
from ._preconditioner import Method, Preconditioner
from ._products import SpmvPlan
from ._untraced import untraced

_Vector = TypeVar("_Vector")
_Function: TypeAlias = Callable[[Any], Any]
Solver: TypeAlias = Literal["cg", "gmres", "flexible_gmres", "bicgstab"]

_SOLVERS = {"cg": 0, "gmres": 1, "flexible_gmres": 2, "bicgstab": 3}
_REASONS = (
    "converged",
    "iteration_limit",
    "not_finite",
    "indefinite",
    "breakdown",
    "stagnation",
    "divergence",
)


@dataclass(frozen=True)
class SolveReport:
    """How a solve ended."""

    #: "converged", "iteration_limit", "not_finite", "indefinite", "breakdown", "stagnation" or
    #: "divergence".
    reason: str
    message: str
    iterations: int
    #: |b - A x| / |b|, computed from the x that is returned.
    residual: float
    #: That ratio for the first guess, then for each iteration as the method's recurrence has it.
    history: list[float] = field(repr=False)

    @property
    def converged(self) -> bool:
        return self.reason == "converged"


class ConvergenceError(RuntimeError):
    """A solve did not converge. `x` is its last iterate."""

    def __init__(self, x: Array, report: SolveReport) -> None:
        super().__init__(x, report)
        self.x = x
        self.report = report

    def __str__(self) -> str:
        return self.report.message


def _bound(name: str, function: _Function, library: Library, x: Array) -> Callable[[], object]:
    def call() -> object:
        y = function(x)
        found = library_of(name, y)
        y = found.readable(name, y)
        check_mix(name, found, y, "b", library)
        return found.export(y)

    return call


def _first_guess(library: Library, b: Array, x0: Array | None) -> Array:
    x = library.result(b, len(b))
    if x0 is None:
        x[...] = 0
        return x
    if library_of("x0", x0) is not library:
        raise TypeError(f"x0 must be {library.name}'s, like b")
    _, x0 = constant_array("x0", x0)
    if x0.dtype != b.dtype:
        raise TypeError(f"x0 has dtype {x0.dtype}, but b has {b.dtype}")
    if x0.shape != b.shape:
        raise ValueError(f"x0 has the shape {tuple(x0.shape)}, but b has {tuple(b.shape)}")
    x[...] = x0
    return x


@overload
def solve(
    A: Sparse | _Function,
    b: _Vector,
    *,
    M: Method | _Function | Sparse | None = ...,
    method: Solver = ...,
    x0: _Vector | None = ...,
    rtol: float | None = ...,
    maxiter: int | None = ...,
    restart: int | None = ...,
    monitor: Callable[[int, float], object] | None = ...,
    full_output: Literal[False] = ...,
) -> _Vector: ...
@overload
def solve(
    A: Sparse | _Function,
    b: _Vector,
    *,
    M: Method | _Function | Sparse | None = ...,
    method: Solver = ...,
    x0: _Vector | None = ...,
    rtol: float | None = ...,
    maxiter: int | None = ...,
    restart: int | None = ...,
    monitor: Callable[[int, float], object] | None = ...,
    full_output: Literal[True],
) -> tuple[_Vector, SolveReport]: ...
@untraced
def solve(
    A: Sparse | _Function,
    b: Array,
    *,
    M: Method | _Function | Sparse | None = None,
    method: Solver = "cg",
    x0: Array | None = None,
    rtol: float | None = None,
    maxiter: int | None = None,
    restart: int | None = None,
    monitor: Callable[[int, float], object] | None = None,
    full_output: bool = False,
) -> Any:
    """Returns x with `A @ x = b`, or raises `ConvergenceError`.

    Args:
        A: A square sparse matrix, or a function or LinearOperator that multiplies by it. The bits
            are then as reproducible as that is. It must not keep its argument.
        b: One vector.
        M: A `Preconditioner`, the name of a method to set one up with, or a function or
            LinearOperator that applies an approximate inverse.
        method: "cg" for a symmetric or Hermitian, definite A and M; otherwise "gmres",
            "flexible_gmres" or "bicgstab".
        x0: The first guess, by default 0. It is not changed.
        rtol: The largest |b - A x| / |b| to accept: by default 1e-8, or 1e-5 in single precision.
        maxiter: By default 10,000.
        restart: The iterations in a cycle of GMRES, by default 30.
        monitor: Gets each iteration's number and relative residual. An exception ends the solve.
        full_output: Return x and a `SolveReport`, whether or not the solve converges.
    """
    if rtol is not None and rtol < 0:
        raise ValueError(f"rtol is {rtol}, but must not be negative")
    given = {
        "method": choose("method", method, _SOLVERS),
        "rtol": rtol,
        "maxiter": maxiter,
        "restart": restart,
    }
    library, b = constant_array("b", b)
    if b.ndim not in (1, 2) or (b.ndim == 2 and b.shape[1] != 1):
        raise ValueError(f"b has the shape {tuple(b.shape)}, but must be one vector")
    x = _first_guess(library, b, x0)
    argument = library.empty(b, len(b))

    matrix: _core.Matrix | Callable[[], object]
    if callable(A):
        if isinstance(M, str):
            raise TypeError(f"{M} needs A as a matrix; pass a Preconditioner for M instead")
        matrix = _bound("A's result", A, library, argument)
    else:
        if isinstance(M, str):
            M = Preconditioner(A, M)  # type: ignore[arg-type]
            a = M._a
        else:
            a = Operand.constant("A", A).by_rows()
        a.vectors("b", b, a.parts.shape[0])
        matrix = a.matrix

    inverse: _core.Plan | Callable[[], object] | None = None
    if isinstance(M, Preconditioner):
        M._a.vectors("b", b, M.shape[0])
        inverse = M._checked_plan()
    elif M is not None:
        inverse = _bound("M's result", M if callable(M) else SpmvPlan(M), library, argument)

    reason, *rest = _core.solve(
        library.stream(b),
        matrix,
        inverse,
        library.export(b),
        library.export(x),
        library.export(argument),
        monitor,
        {name: option for name, option in given.items() if option is not None},
    )
    report = SolveReport(_REASONS[reason], *rest)  # type: ignore[arg-type]
    if full_output:
        return x, report
    if not report.converged:
        raise ConvergenceError(x, report)
    return x
