// The compiled side of the hooks: what Kokkos Kernels means by a call, where the core has no
// operation that means quite the same. The operands' types are erased.
//
// Kokkos Kernels passes unmanaged Views, so nothing here owns a caller's arrays, and none is read
// after the call that passed it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "reprosparse/detail/ops/reductions.hpp"
#include "reprosparse/detail/ops/vectors.hpp"

namespace reprosparse::kokkos_kernels::detail {

namespace core = reprosparse::detail;
using core::Dense;
using core::IndexArray;
using core::Matrix;
using core::Number;
using core::Space;

/// One result for each column. x may have one column for all of y's. Real results on the device
/// cost no fence.
void reduce(Space space, core::Reduction kind, Dense x, const Dense& y,
            const core::Results& results);
/// The real part of each column's dot with itself.
void squared_norms(Space space, const Dense& x, const core::Results& results);

/// z = (alpha * x + beta * y) + gamma * z, with the bits of two calls of `axpby`.
void update(Space space, const Number& alpha, const Dense& x, const Number& beta, const Dense& y,
            const Number& gamma, const Dense& z);

/// What to tell a product with no plan, on a GPU. The second call on a matrix's arrays measures its
/// rows, and fences.
bool expects_short_rows(Space space, const Matrix& a);

/// A triangle of A. With blocks, those on the diagonal are dense.
class TriangularSolver {
 public:
  TriangularSolver();
  ~TriangularSolver();

  /// Reads no values, and keeps the plan that it has if the pattern is the same.
  void analyse(Space space, const Matrix& a, Triangle triangle);
  void solve(Space space, const Matrix& a, Triangle triangle, const Dense& b, const Dense& x);

 private:
  class Plan;
  std::unique_ptr<Plan> plan_;
};

/// ILU(k) as two sorted matrices, of which L stores its ones. A's columns past its last row are
/// ignored, and a missing diagonal entry is 0. With blocks, those on U's diagonal are dense.
class IncompleteLu {
 public:
  struct Sizes {
    std::int64_t lower = 0;
    std::int64_t upper = 0;
  };

  IncompleteLu();
  ~IncompleteLu();

  /// Writes the patterns of L and U, and reads no values.
  Sizes symbolic(Space space, const Matrix& a, int level, const Matrix& l, const Matrix& u);
  /// Writes their values. The level counts only if there was no symbolic phase.
  void numeric(Space space, const Matrix& a, int level, const Matrix& l, const Matrix& u);

 private:
  class Plan;
  std::unique_ptr<Plan> plan_;
};

/// What a Gauss-Seidel handle asks for.
struct RelaxationOptions {
  Ordering ordering = Ordering::colours;
  /// A block row's values lie as its rows would in CSR, and not block after block.
  bool has_values_by_rows = false;
  /// A sweep solves for x itself, and not for its change.
  bool is_compact = false;
  /// Jacobi sweeps stand in for each triangular solve.
  bool is_two_stage = false;
};

struct Relaxations {
  Sweep direction = Sweep::symmetric;
  int count = 1;
  Number omega = {};
  bool starts_from_zero = false;
  /// For two stages.
  int inner_count = 0;
  Number inner_damping = {};
};

/// Sweeps on the square part of A, whose further columns meet entries of x that stay as they are.
class GaussSeidel {
 public:
  GaussSeidel();
  ~GaussSeidel();

  /// Copies A's values, and the inverse of a diagonal to use in place of A's.
  void numeric(Space space, const Matrix& a, const std::optional<Dense>& inverse,
               const RelaxationOptions& options);
  /// Runs a numeric phase first if there was none on these arrays.
  void apply(Space space, const Matrix& a, const Dense& b, const Dense& x,
             const RelaxationOptions& options, const Relaxations& sweeps);

 private:
  struct Plan;
  std::unique_ptr<Plan> plan_;
};

// These ignore the columns past the last row.

/// Writes colours from 1 up, and returns true, unless `colours` holds another colouring or a part
/// of one.
bool colour_graph(Space space, const Matrix& graph, const IndexArray& colours);
/// Writes the members in rising order to an array with room for all rows. Returns their number.
std::int64_t list_independent_set(Space space, const Matrix& graph, const IndexArray& members);

}  // namespace reprosparse::kokkos_kernels::detail
