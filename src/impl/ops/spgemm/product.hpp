// op(A) * op(B) for any valid factors.
//
// A back end's kernel wants two plain, non-empty factors, with B's rows sorted and its columns
// below 2^31. This class makes copies where the factors differ from that. None changes a bit: a
// stable sort of a row of B keeps the order in which each entry of C gets its products.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "impl/checks/result_checks.hpp"
#include "impl/ops/reorder/reorder.hpp"
#include "impl/ops/spgemm/columns.hpp"
#include "impl/ops/spgemm/kernel.hpp"

namespace reprosparse::impl {

/// Throws unless A has as many columns as B has rows.
void check_product_sizes(const Shape& a, const Shape& b);

class Product {
 public:
  struct Operand {
    Pattern pattern;
    PatternStats stats;
    Mode mode = Mode::normal;
    /// See `SpgemmSetup`.
    bool smooths = false;

    explicit Operand(const Input& a, Mode op = Mode::normal)
        : pattern(a.pattern), stats(a.stats()), mode(op) {}
    /// For a pattern that the library made.
    Operand(Space space, const Pattern& a) : pattern(a), stats(pattern_stats(space, a)) {}
    Operand(const Pattern& a, const PatternStats& known) : pattern(a), stats(known) {}

    Shape shape() const;
    /// Its transpose under such a mode or else, if it `sorts` and has to, a copy with sorted rows.
    std::optional<DerivedPattern> derive(Space space, bool sorts, Lifetime lifetime) const;
  };

  struct Terms {
    ScalarKind scalar;
    Lifetime lifetime;
    /// See `SpgemmOptions`.
    std::optional<std::size_t> budget;
    /// Whether the first repetition may make a record, which takes as long as several products.
    bool records = true;
    /// See `SpgemmSetup`.
    bool fills_at_once = false;
  };

  /// The symbolic phase.
  Product(Space space, const Operand& a, const Operand& b, const Terms& terms);

  Shape shape() const { return {rows_, cols_, nnz()}; }
  Index nnz() const { return kernel_ ? kernel_->nnz() : 0; }
  std::size_t memory_bytes() const;

  void write_offsets(Space space, Indices offsets) const;
  /// `Pass::fill` writes all three of C's arrays, `Pass::refresh` its values.
  void multiply(Space space, Pass pass, const Factor& a, const Factor& b, const Factor& c,
                const Smoother& smoother = {});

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

  Prepared prepare(Space space, const Operand& input, bool sort_rows, PatternStats& stats) const;
  Pattern kernel_a(const Pattern& a) const;
  Pattern kernel_b(const Pattern& b) const;
  std::size_t default_budget(const SpgemmCall& call) const;

  ScalarKind scalar_;
  Lifetime lifetime_;
  std::optional<std::size_t> budget_;
  bool records_;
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
