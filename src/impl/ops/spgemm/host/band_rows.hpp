// The inner loop of banded_product.hpp: Gustavson's, on blocks of a fixed shape.
#pragma once

#include "impl/ops/spgemm/host/banded_product.hpp"
#include "impl/ops/spgemm/host/strip.hpp"

namespace reprosparse::impl::host {

/// A matrix of `Height` x `Width` blocks, whose values may start with a later row's.
template <class Isa, class Value, int Height, int Width>
class FixedBlocks {
 public:
  /// Entry (r, c) of the row's block number k is `values[r * step + k * Width + c]`.
  struct Row {
    const std::int32_t* columns;
    Index blocks;
    Value* values;
    Index step;
  };

  FixedBlocks(const Factor& a, Index first_row)
      : offsets_(static_cast<const std::int32_t*>(a.pattern.offsets.data)),
        columns_(static_cast<const std::int32_t*>(a.pattern.columns.data)),
        values_(static_cast<Value*>(a.values)),
        first_(offsets_[first_row]) {}

  REPROSPARSE_HOT Row row(Index i) const {
    const Index begin = offsets_[i];
    const Index blocks = offsets_[i + 1] - begin;
    return {columns_ + begin, blocks, values_ + (begin - first_) * Height * Width, blocks * Width};
  }

 private:
  const std::int32_t* offsets_;
  const std::int32_t* columns_;
  Value* values_;
  Index first_;
};

/// One stage's product, with blocks of `Height` x `Inner` on the left and `Inner` x `Width` on the
/// right. Whole AVX-512 vectors, under a mask, were no faster than its strips.
template <class Isa, BandStage Stage, class Stored, int Height, int Inner, int Width>
class BandRows {
 public:
  REPROSPARSE_OUT_OF_LINE static void run(const BandTask& task) {
    const TripleProduct& of = task.product;
    const Range band = task.band;
    const LeftBlocks left(forms ? of.a : of.r, 0);
    const RightBlocks right(forms ? of.p : of.ap, forms ? 0 : band.begin);
    const SumBlocks sums(forms ? of.ap : of.c, forms ? band.begin : 0);
    for (Index i = task.rows.begin; i < task.rows.end; ++i) {
      const auto row = left.row(i);
      const std::int32_t* const end = row.columns + row.blocks;
      const Range part = forms ? Range{0, row.blocks}
                               : Range{std::lower_bound(row.columns, end, band.begin) - row.columns,
                                       std::lower_bound(row.columns, end, band.end) - row.columns};
      if (part.begin < part.end) {
        add_row(row, part, right, sums.row(i), task.places);
      }
    }
  }

 private:
  static constexpr bool forms = Stage == BandStage::form;
  using Left = std::conditional_t<forms, double, Stored>;
  using Right = std::conditional_t<forms, Stored, double>;
  using LeftBlocks = FixedBlocks<Isa, const Left, Height, Inner>;
  using RightBlocks = FixedBlocks<Isa, const Right, Inner, Width>;
  using SumBlocks = FixedBlocks<Isa, double, Height, Width>;

  /// A row's first part clears its sums, and the last part of a coarse row finishes them.
  REPROSPARSE_HOT static void add_row(typename LeftBlocks::Row left, Range part,
                                      const RightBlocks& rights, typename SumBlocks::Row sums,
                                      std::int32_t* places) {
    if (part.begin == 0) {
      std::fill_n(sums.values, Height * sums.step, 0.0);
    }
    for (Index k = 0; k < sums.blocks; ++k) {
      places[sums.columns[k]] = static_cast<std::int32_t>(k);
    }
    for (Index k = part.begin; k < part.end; ++k) {
      if (!forms && k + 1 < part.end) {
        const auto next = rights.row(left.columns[k + 1]);
        for (Index n = 0; n < Inner * next.step; n += cache_line_bytes / sizeof(Right)) {
          __builtin_prefetch(next.values + n);
        }
      }
      double factors[Height][Inner];
      REPROSPARSE_UNROLL_HOT
      for (int r = 0; r < Height; ++r) {
        std::copy_n(left.values + r * left.step + k * Inner, Inner, factors[r]);
      }
      const auto right = rights.row(left.columns[k]);
      for (Index l = 0; l < right.blocks; ++l) {
        add_block(factors, right.values + l * Width, right.step,
                  sums.values + Index{places[right.columns[l]]} * Width, sums.step);
      }
    }
    if (!forms && part.end == left.blocks) {
      for (Index k = 0; k < Height * sums.step; ++k) {
        sums.values[k] = canonical(sums.values[k]);
      }
    }
  }

  REPROSPARSE_HOT static void add_block(const double (&factors)[Height][Inner], const Right* right,
                                        Index right_step, double* sums, Index sums_step) {
    constexpr int steps = smaller(Inner, 3);
    REPROSPARSE_UNROLL_HOT
    for (int first = 0; first < Inner; first += steps) {
      add_strips<Isa, Width, steps>(
          sums, sums_step, Height,
          [&](int r, int t) REPROSPARSE_HOT { return factors[r][first + t]; },
          right + first * right_step, right_step);
    }
  }
};

template <class Isa, std::size_t Shape = 0>
void sum_band_rows(const BandTask& task) {
  constexpr int fine = banded_blocks[Shape].rows;
  constexpr int coarse = banded_blocks[Shape].cols;
  if constexpr (Shape + 1 < std::size(banded_blocks)) {
    if (task.product.block != banded_blocks[Shape]) {
      return sum_band_rows<Isa, Shape + 1>(task);
    }
  }
  const auto run = [&](auto zero) {
    using Stored = decltype(zero);
    task.stage == BandStage::form
        ? BandRows<Isa, BandStage::form, Stored, fine, fine, coarse>::run(task)
        : BandRows<Isa, BandStage::add, Stored, coarse, fine, coarse>::run(task);
  };
  task.product.has_single_transfers ? run(float{}) : run(double{});
}

}  // namespace reprosparse::impl::host
