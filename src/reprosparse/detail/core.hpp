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

/// For callers that cannot rule out a change of a planned pattern in place.
struct PatternSummary {
  std::uint64_t hash = 0;
  bool sorted = true;
};

/// Validates `a`, and fences.
PatternSummary summarise(Space space, const Matrix& a);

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
  AssemblyOptions assembly = {};
};

/// The plan of an operation that makes a matrix, after its symbolic phase.
class ResultState {
 public:
  virtual ~ResultState() = default;
  virtual std::int64_t rows() const = 0;
  virtual std::int64_t cols() const = 0;
  virtual std::int64_t nnz() const = 0;
  virtual std::size_t memory_bytes() const = 0;
  /// Throws if the result's indices do not fit the types of these arrays.
  virtual void require_fits(const IndexArray& offsets, const IndexArray& columns) const = 0;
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

/// Whether a sum of squares has overflowed, or is so small that underflow may have spoilt it.
bool needs_scaling(const std::int64_t* words, ScalarKind scalar);
/// The bits, as a double, of the largest magnitude among x's real and imaginary parts. They order
/// like the magnitudes. The two functions below take its exponent for e, or 0 if it has none.
std::int64_t largest_part(Space space, const Dense& x);
/// `partial_dot` of 2^-e x with itself.
void partial_scaled_squares(Space space, const Dense& x, std::int64_t largest, std::int64_t* words);
/// 2^e times the square root of the sum's rounded real part.
Number root_of_exact_sum(const std::int64_t* words, ScalarKind scalar, std::int64_t largest = 0);

/// These take one vector.
Number dot(Space space, const Dense& x, const Dense& y);
Number norm2(Space space, const Dense& x);
/// These write a result for each column, to the host's memory or the back end's.
void dot(Space space, const Dense& x, const Dense& y, const Dense& results);
void norm2(Space space, const Dense& x, const Dense& results);

}  // namespace reprosparse::detail
