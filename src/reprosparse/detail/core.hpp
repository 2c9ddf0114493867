// Entry points of the compiled library; ops/ has those of each operation. They check their
// arguments and do all the arithmetic, so an application's compiler flags cannot reach it.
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
  /// Some row has the same column twice in a row.
  bool has_repeats = false;
};

/// Validates `a`, and fences.
PatternSummary summarise(Space space, const Matrix& a);

/// The plan of an operation that makes a matrix from the operands `In`, after its symbolic phase.
/// Each such operation has a `plan_result` that returns one.
template <class In>
class ResultState {
 public:
  virtual ~ResultState() = default;
  virtual std::int64_t rows() const = 0;
  virtual std::int64_t cols() const = 0;
  /// The entries, or the blocks.
  virtual std::int64_t nnz() const = 0;
  virtual int block_rows() const = 0;
  virtual int block_cols() const = 0;
  virtual std::size_t memory_bytes() const = 0;
  /// Throws if the result's indices do not fit the types of these arrays.
  virtual void require_fits(const IndexArray& offsets, const IndexArray& columns) const = 0;
  virtual void write_offsets(Space space, const IndexArray& offsets) = 0;
  /// Writes offsets, columns and values.
  virtual void fill(Space space, const In& in, const Matrix& out, Owner out_owner) = 0;
  /// Writes the values of a matrix that has the result's pattern.
  virtual void refresh(Space space, const In& in, const Matrix& out) = 0;
};

template <class In>
using ResultPointer = std::unique_ptr<ResultState<In>>;

}  // namespace reprosparse::detail
