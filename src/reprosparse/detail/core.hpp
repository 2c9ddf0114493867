// Entry points of the compiled library. They check their arguments and do all the arithmetic, so
// an application's compiler flags cannot reach it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "reprosparse/detail/raw.hpp"
#include "reprosparse/options.hpp"

namespace reprosparse::detail {

void validate(Space space, const Matrix& a);
std::uint64_t fingerprint(Space space, const Matrix& a);
std::uint64_t fingerprint(Space space, const Dense& x);
std::uint64_t fingerprint_entry(std::int64_t row, std::int64_t column, ScalarKind scalar,
                                const Number& value);

/// y = alpha * op(A) * x + beta * y
struct SpmvOperands {
  Number alpha;
  Matrix a;
  Dense x;
  Number beta;
  Dense y;
};

void spmv(Space space, const SpmvOperands& operands, const SpmvOptions& options);

class SpmvState {
 public:
  virtual ~SpmvState() = default;
  virtual void apply(Space space, const SpmvOperands& operands) = 0;
  virtual void update_values(Space space, const Matrix& a) = 0;
  virtual std::size_t memory_bytes() const = 0;
};

std::unique_ptr<SpmvState> plan_spmv(Space space, const Matrix& a, Owner owner,
                                     const SpmvOptions& options);

/// How long something is needed: until the work of this call is done, or until its plan goes.
enum class Lifetime { call, plan };

/// The inputs of an operation that makes a matrix. Each operation reads the members it needs.
struct Operands {
  Matrix a;
  Matrix b;
  Matrix c;
  Number omega;
  Dense inverse_diagonal;
};

/// The plan of an operation that makes a matrix, after its symbolic phase.
class ResultState {
 public:
  virtual ~ResultState() = default;
  virtual std::int64_t rows() const = 0;
  virtual std::int64_t cols() const = 0;
  virtual std::int64_t nnz() const = 0;
  virtual std::size_t memory_bytes() const = 0;
  /// Throws if the result's indices do not fit the given widths.
  virtual void require_fits(bool wide_offsets, bool wide_columns) const = 0;
  virtual void write_offsets(Space space, const IndexArray& offsets) = 0;
  /// Writes offsets, columns and values.
  virtual void fill(Space space, const Operands& in, const Matrix& out, Owner out_owner) = 0;
  /// Writes the values of a matrix that has the result's pattern.
  virtual void refresh(Space space, const Operands& in, const Matrix& out) = 0;
};

enum class Operation {
  product,    ///< op(a) * op(b)
  galerkin,   ///< op(a) * (b * c), with op from `mode_a`
  jacobi,     ///< (I - omega * inverse_diagonal * a) * b
  transpose,  ///< a transposed, and conjugated if `mode_a` says so
  assembly    ///< a, given in COO form
};

std::unique_ptr<ResultState> plan_result(Space space, Operation operation, const Operands& in,
                                         Owner owner, const SpgemmOptions& options,
                                         Lifetime lifetime);

/// Words of an exact sum: a real and an imaginary fixed-point accumulator.
constexpr int exact_sum_words = 2 * 72;

/// Sets `words` to the exact sum of the rounded products conj(x[i]) * y[i].
void partial_dot(Space space, const Dense& x, const Dense& y, std::int64_t* words);
Number round_exact_sum(const std::int64_t* words, ScalarKind scalar);
/// The square root of the sum's rounded real part.
Number root_of_exact_sum(const std::int64_t* words, ScalarKind scalar);

}  // namespace reprosparse::detail
