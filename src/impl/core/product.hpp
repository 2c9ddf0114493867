// op(A) * op(B) for any valid factors.
//
// A back end's kernel wants two plain, non-empty factors, with B's rows sorted and its columns
// below 2^31. This class makes copies where the factors differ from that. None changes a bit: a
// stable sort of a row of B keeps the order in which each entry of C gets its products.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "impl/backend.hpp"
#include "impl/core/reorder.hpp"
#include "impl/core/survey.hpp"

namespace reprosparse::impl {

/// Whether a result's columns are to be written, or are there already.
enum class Pass { fill, refresh };

class Product {
 public:
  struct Input {
    Pattern pattern;
    Survey survey;
    Mode mode = Mode::normal;
    /// See `SpgemmSetup`.
    bool smooths = false;
  };

  /// The symbolic phase.
  Product(Space space, const Input& a, const Input& b, ScalarKind scalar, Lifetime lifetime);

  Index rows() const { return rows_; }
  Index cols() const { return cols_; }
  Index nnz() const { return kernel_ ? kernel_->nnz() : 0; }
  std::size_t memory_bytes() const;

  void write_offsets(Space space, Indices offsets) const;
  /// `Pass::fill` writes all three of C's arrays, `Pass::refresh` its values.
  void compute(Space space, Pass pass, const Factor& a, const Factor& b, const Factor& c,
               std::optional<std::size_t> budget, const Smoother& smoother = {});

 private:
  /// A factor as the kernel gets it.
  struct Prepared {
    std::optional<DerivedPattern> derived;
    bool conjugate = false;
    Buffer values;

    Pattern pattern(const Pattern& original) const { return derived ? derived->view() : original; }
    const void* gather(Space space, ScalarKind scalar, const Factor& original) const;
    std::size_t bytes() const { return values.bytes + (derived ? derived->bytes() : 0); }
  };

  Prepared prepare(Space space, const Input& input, bool sort_rows, Survey& facts) const;
  Pattern kernel_a(const Pattern& a) const;
  Pattern kernel_b(const Pattern& b) const;
  std::size_t default_budget(const SpgemmCall& call) const;

  ScalarKind scalar_;
  Lifetime lifetime_;
  Index rows_;
  Index cols_;
  Prepared a_;
  Prepared b_;
  /// Only if op(B) is a transpose with more rows than the factors have entries: A's columns, as
  /// `matched_columns` names them.
  IndexBuffer a_columns_;
  /// Only if B has 2^31 columns or more: the kernel then works on their numbers.
  std::optional<RenumberedColumns> renumbered_;
  IndexBuffer c_numbers_;
  std::unique_ptr<SpgemmKernel> kernel_;
};

}  // namespace reprosparse::impl
