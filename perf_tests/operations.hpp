// The table of operations that are measured. docs/benchmarking.md says what each computes.
#pragma once

#include <cstddef>

namespace reprosparse::perf {

enum class Operation {
  spmv,
  spmv_t,
  spmv_oneshot,
  spmv_exact,
  bsr_spmv,
  spmv_mixed,
  spmv_residual,
  spmv_update,
  spmv_dot,
  spmm,
  spgemm,
  spgemm_reuse,
  jacobi,
  galerkin,
  transpose,
  assemble,
  fingerprint,
  pattern_hash,
  spadd,
  spadd_reuse,
  sptrsv,
  sptrsv_analysis,
  ilu,
  gauss_seidel,
  solve,
  multigrid_setup,
  multigrid_update,
  dot,
  dots,
  sum,
  norm1,
  norm2,
  norm_inf,
  axpby,
  scale,
  multiply_entries,
  divide_entries,
  reciprocal,
  gemv,
  gemv_t
};

/// Which of a `Problem`'s operands an operation has.
enum class Form {
  times_vectors,  ///< y from a and x
  product,        ///< A matrix from a and b, where b is A or another right factor
  addition,       ///< A matrix from a and b, where b is A's lower triangle
  rearranged,     ///< A matrix with the entries of a
  digest,         ///< One number in z, from a
  substitution,   ///< z from rhs and a, which is a lower triangle
  factors,        ///< In z the values of L and U, from a. z starts as a copy of y, a's values
  relaxation,     ///< A better z for a and rhs. z starts as a copy of y
  system,         ///< z from a and rhs, by CG from z = y = 0. x has the nodes' coordinates, if any
  by_rows,        ///< z from x and y, with an entry for each row of x
  in_place,       ///< The same, where z starts as a copy of y
  by_columns      ///< The same, with an entry for each column
};

struct OperationInfo {
  const char* name;
  Form form;
  /// The first operation that has the same result.
  Operation like;
  /// If not, it moves only one of x and y.
  bool has_two_inputs = true;

  constexpr bool makes_matrix() const {
    return form == Form::product || form == Form::addition || form == Form::rearranged;
  }
  /// These get an A with a dominant diagonal.
  constexpr bool is_sweep() const {
    return form == Form::substitution || form == Form::factors || form == Form::relaxation;
  }
  constexpr bool is_dense() const {
    return form != Form::times_vectors && form != Form::digest && form != Form::system &&
           !makes_matrix() && !is_sweep();
  }
  constexpr bool starts_from_y() const {
    return form == Form::in_place || form == Form::factors || form == Form::relaxation ||
           form == Form::system;
  }
};

inline constexpr OperationInfo operations[] = {
    {"spmv", Form::times_vectors, Operation::spmv},
    {"spmv_t", Form::times_vectors, Operation::spmv_t},
    {"spmv_oneshot", Form::times_vectors, Operation::spmv},
    {"spmv_exact", Form::times_vectors, Operation::spmv_exact},
    {"bsr_spmv", Form::times_vectors, Operation::spmv},
    {"spmv_mixed", Form::times_vectors, Operation::spmv_mixed},
    {"spmv_residual", Form::times_vectors, Operation::spmv_residual},
    {"spmv_update", Form::times_vectors, Operation::spmv_update},
    {"spmv_dot", Form::times_vectors, Operation::spmv_dot},
    {"spmm", Form::times_vectors, Operation::spmm},
    {"spgemm", Form::product, Operation::spgemm},
    {"spgemm_reuse", Form::product, Operation::spgemm},
    {"jacobi", Form::product, Operation::jacobi},
    {"galerkin", Form::product, Operation::galerkin},
    {"transpose", Form::rearranged, Operation::transpose},
    {"assemble", Form::rearranged, Operation::assemble},
    {"fingerprint", Form::digest, Operation::fingerprint},
    {"pattern_hash", Form::digest, Operation::pattern_hash},
    {"spadd", Form::addition, Operation::spadd},
    {"spadd_reuse", Form::addition, Operation::spadd},
    {"sptrsv", Form::substitution, Operation::sptrsv},
    {"sptrsv_analysis", Form::substitution, Operation::sptrsv},
    {"ilu", Form::factors, Operation::ilu, false},
    {"gauss_seidel", Form::relaxation, Operation::gauss_seidel},
    {"solve", Form::system, Operation::solve},
    {"multigrid_setup", Form::system, Operation::solve},
    {"multigrid_update", Form::system, Operation::solve},
    {"dot", Form::by_columns, Operation::dot},
    {"dots", Form::by_columns, Operation::dots},
    {"sum", Form::by_columns, Operation::sum, false},
    {"norm1", Form::by_columns, Operation::norm1, false},
    {"norm2", Form::by_columns, Operation::norm2, false},
    {"norm_inf", Form::by_columns, Operation::norm_inf, false},
    {"axpby", Form::in_place, Operation::axpby},
    {"scale", Form::in_place, Operation::scale, false},
    {"multiply_entries", Form::by_rows, Operation::multiply_entries},
    {"divide_entries", Form::by_rows, Operation::divide_entries},
    {"reciprocal", Form::by_rows, Operation::reciprocal, false},
    {"gemv", Form::by_rows, Operation::gemv},
    {"gemv_t", Form::by_columns, Operation::gemv_t},
};

constexpr const OperationInfo& info(Operation operation) {
  return operations[static_cast<std::size_t>(operation)];
}

/// Whether it writes new values into the matrix that its preparation has made.
constexpr bool reuses_matrix(Operation operation) {
  return info(operation).makes_matrix() && info(operation).like != operation;
}

/// Whether it is a product with one more step: y = b - A x, y = alpha d .* (b - A x) + beta x, or
/// y = A x and the dot of x and y.
constexpr bool is_fused(Operation operation) {
  return operation == Operation::spmv_residual || operation == Operation::spmv_update ||
         operation == Operation::spmv_dot;
}

/// Whether the report sets its times against those of `spmv`.
constexpr bool meets_spmv(Operation operation) {
  return operation == Operation::spmv || operation == Operation::spmv_exact ||
         operation == Operation::bsr_spmv || operation == Operation::spmv_mixed;
}

/// The coefficients of SpAdd and the updates. Alpha is also the damping of `jacobi`.
constexpr double alpha_value = 0.75;
constexpr double beta_value = -1.25;
/// Of a `Form::system`, relative to the norm of b.
constexpr double solve_tolerance = 1e-8;

}  // namespace reprosparse::perf
