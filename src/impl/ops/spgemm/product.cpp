#include "impl/ops/spgemm/product.hpp"

#include "impl/launch/launch.hpp"
#include "impl/ops/sort_rows/sort_rows.hpp"
#include "impl/ops/spgemm/portable.hpp"
#include "impl/ops/transpose/transpose.hpp"

namespace reprosparse::impl {
namespace {

/// The default budget, in multiples of A, B and C together. Blocked finite-element matrices, with
/// the most products an entry in the suite, need just over two.
constexpr std::size_t default_budget_factor = 3;

std::size_t bytes_of(const Pattern& a, ScalarKind scalar) {
  return static_cast<std::size_t>(a.nnz) * (size_of(scalar) + (a.columns.wide ? 8 : 4)) +
         static_cast<std::size_t>(a.rows + 1) * (a.offsets.wide ? 8 : 4);
}

}  // namespace

void check_product_sizes(const Shape& a, const Shape& b) {
  if (a.cols != b.rows) {
    fail("sizes do not match: cannot multiply ", shape_text(a.rows, a.cols), " by ",
         shape_text(b.rows, b.cols));
  }
}

Shape Product::Operand::shape() const { return shape_under(mode, pattern); }

std::optional<DerivedPattern> Product::Operand::derive(Space space, bool sorts,
                                                       Lifetime lifetime) const {
  if (transposes(mode)) {
    return transposed(space, pattern, lifetime);
  }
  if (sorts && !stats.sorted) {
    return with_sorted_rows(space, pattern, stats.longest_row, lifetime);
  }
  return std::nullopt;
}

Product::Product(Space space, const Operand& a, const Operand& b, const Terms& terms)
    : scalar_(terms.scalar),
      lifetime_(terms.lifetime),
      budget_(terms.budget),
      records_(terms.records),
      rows_(a.shape().rows),
      cols_(b.shape().cols) {
  check_product_sizes(a.shape(), b.shape());
  if (a.pattern.nnz == 0 || b.pattern.nnz == 0) {
    return;
  }
  PatternStats a_stats;
  PatternStats b_stats;
  a_ = prepare(space, a, false, a_stats);
  Operand right = b;
  MatchedColumns matched;
  // The offsets of a transposed B would outweigh both factors, so it loses its empty rows.
  if (transposes(b.mode) && !transposes(a.mode) && b.pattern.cols > a.pattern.nnz + b.pattern.nnz) {
    matched = matched_columns(space, a.pattern, b.pattern, lifetime_);
    a_columns_ = matched.of_a;
    right.pattern.cols = b.pattern.nnz + 1;
    right.pattern.columns = matched.of_b.view();
  }
  b_ = prepare(space, right, true, b_stats);
  matched = {};
  if (b_stats.longest_row > largest_int32) {
    fail("B has a row of ", b_stats.longest_row, " entries; the limit is ", largest_int32);
  }
  if (cols_ > largest_int32) {
    renumbered_ = renumbered_columns(space, b_.pattern(b.pattern), lifetime_);
    if (renumbered_->count > largest_int32) {
      fail("B has entries in ", renumbered_->count, " columns; the limit is ", largest_int32);
    }
  }
  const SpgemmSetup setup{scalar_,
                          b_stats.has_repeats,
                          a_stats.longest_row,
                          b_stats.longest_row,
                          lifetime_,
                          a.smooths,
                          a_stats.similar_rows,
                          budget_,
                          terms.fills_at_once};
  kernel_ = with_launcher(space, [&](auto launcher) {
    return plan_spgemm(launcher, kernel_a(a.pattern), kernel_b(b.pattern), setup);
  });
  if (renumbered_) {
    c_numbers_ = allocate_indices(space, "ReproSparse::spgemm::column_numbers", nnz(),
                                  renumbered_->count, lifetime_);
  }
}

Product::Prepared Product::prepare(Space space, const Operand& input, bool sort_rows,
                                   PatternStats& stats) const {
  Prepared prepared;
  stats = input.stats;
  prepared.derived = input.derive(space, sort_rows, lifetime_);
  if (prepared.derived) {
    stats = pattern_stats(space, prepared.derived->view());
  }
  prepared.conjugate = conjugates(input.mode) && parts_of(scalar_) == 2;
  if (prepared.derived || prepared.conjugate) {
    prepared.values = allocate_values(space, "ReproSparse::spgemm::factor_values",
                                      input.pattern.nnz, scalar_, lifetime_);
  }
  return prepared;
}

const void* Product::Prepared::gather(Space space, ScalarKind scalar,
                                      const Factor& original) const {
  if (!values.memory) {
    return original.values;
  }
  gather_values(space, scalar, values.memory.get(), original.pattern.nnz, original.values,
                derived ? derived->order.view() : Indices{}, conjugate);
  return values.memory.get();
}

Pattern Product::kernel_a(const Pattern& a) const {
  Pattern pattern = a_.pattern(a);
  if (a_columns_.buffer.memory) {
    pattern.cols = b_.derived->rows;
    pattern.columns = a_columns_.view();
  }
  return pattern;
}

Pattern Product::kernel_b(const Pattern& b) const {
  Pattern pattern = b_.pattern(b);
  if (renumbered_) {
    pattern.cols = renumbered_->count;
    pattern.columns = renumbered_->numbers.view();
  }
  return pattern;
}

std::size_t Product::default_budget(const SpgemmCall& call) const {
  return default_budget_factor *
         (bytes_of(call.a, scalar_) + bytes_of(call.b, scalar_) + bytes_of(call.c, scalar_));
}

std::size_t Product::memory_bytes() const {
  return a_.bytes() + b_.bytes() + a_columns_.buffer.bytes + c_numbers_.buffer.bytes +
         (renumbered_ ? renumbered_->numbers.buffer.bytes + renumbered_->originals.buffer.bytes
                      : 0) +
         (kernel_ ? kernel_->memory_bytes() : 0);
}

void Product::write_offsets(Space space, Indices offsets) const {
  if (kernel_) {
    gather_indices(space, offsets, rows_ + 1, kernel_->offsets());
  } else {
    fill_indices(space, offsets, rows_ + 1, 0);
  }
}

void Product::multiply(Space space, Pass pass, const Factor& a, const Factor& b, const Factor& c,
                       const Smoother& smoother) {
  if (nnz() > 0) {
    SpgemmCall call{scalar_,
                    kernel_a(a.pattern),
                    kernel_b(b.pattern),
                    c.pattern,
                    a_.gather(space, scalar_, a),
                    b_.gather(space, scalar_, b),
                    c.values,
                    smoother};
    // The caller's offsets are written last, so that a failure leaves them alone.
    call.c.offsets = kernel_->offsets();
    if (renumbered_) {
      call.c.cols = renumbered_->count;
      call.c.columns = c_numbers_.view();
    }
    if (pass == Pass::refresh) {
      kernel_->refresh(space, call, records_ ? budget_.value_or(default_budget(call)) : 0);
    } else {
      kernel_->fill(space, call);
    }
    if (renumbered_ && pass == Pass::fill) {
      gather_indices(space, c.pattern.columns, nnz(), renumbered_->originals.view(),
                     c_numbers_.view());
    }
  }
  if (pass == Pass::fill) {
    write_offsets(space, c.pattern.offsets);
  }
}

}  // namespace reprosparse::impl
