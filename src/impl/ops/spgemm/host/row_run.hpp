// Adjacent rows of C that repeat with one period, as along a line of a structured mesh.
//
// A turn is one period of rows. Those in the same position of several turns make a `RowGroup`.
#pragma once

#include "impl/ops/spgemm/host/row_group.hpp"

namespace reprosparse::impl::host {

/// Writes the columns of a row that is a repeat.
template <class Isa>
REPROSPARSE_HOT inline void repeat_columns(const SpgemmTask& task, Index row) {
  const Repeat repeat = task.repeats[row];
  const Pattern c = task.call.c;
  const Range entries{c.offsets[row], c.offsets[row + 1]};
  const Index distance = entries.begin - c.offsets[row - repeat.back];
  for (Index e = entries.begin; e < entries.end; ++e) {
    c.columns.set(e, c.columns[e - distance] + repeat.shift);
  }
}

template <class Isa, class Real>
class RowRun {
 public:
  /// Row `first` has its columns written, and the next one is a repeat.
  RowRun(const SpgemmTask& task, Index first, bool columns_are_known)
      : task_(task),
        first_(first),
        period_(task.repeats[first + 1].back),
        without_columns_(columns_are_known ? task.rows.end : first + 1) {}

  /// Returns how many rows it wrote: two turns or more, or else none.
  Index write() {
    Index end = first_ + 2;
    const auto extend = [&](Index limit) {
      while (end < smaller(limit, task_.rows.end) && task_.repeats[end].back == period_) {
        ++end;
      }
    };
    extend(first_ + 2 * period_);
    if (end < first_ + 2 * period_ || !fits_groups()) {
      return 0;
    }
    extend(task_.rows.end);
    const Index turns = (end - first_) / period_;
    const Range entries{task_.call.a.offsets[first_], task_.call.a.offsets[first_ + period_]};
    // A single group is narrow and records nothing, whatever its products.
    const Index products = turns > narrow ? products_of(entries) : 0;
    if (products >= least_widely_grouped_b_row * (entries.end - entries.begin)) {
      write_groups<wide>(turns, products);
    } else {
      write_groups<narrow>(turns, products);
    }
    return turns * period_;
  }

 private:
  static constexpr int narrow = SimdUpTo<Isa, Real, 4>::width;
  static constexpr int wide = Isa::set == InstructionSet::avx512 ? 8 : narrow;

  void write_columns_before(Index end) {
    for (; without_columns_ < end; ++without_columns_) {
      repeat_columns<Isa>(task_, without_columns_);
    }
  }

  bool fits_groups() {
    write_columns_before(first_ + period_);
    for (Index row = first_; row < first_ + period_; ++row) {
      const Range c_row{task_.call.c.offsets[row], task_.call.c.offsets[row + 1]};
      const Index length = c_row.end - c_row.begin;
      if (length == 0 || length > longest_grouped_row || !task_.fits_window(c_row)) {
        return false;
      }
    }
    return true;
  }

  Index products_of(Range entries) const {
    const Factors<Isa> factors(task_);
    Index products = 0;
    for (Index k = entries.begin; k < entries.end; ++k) {
      const Range b_row = factors.b_entries(k);
      products += b_row.end - b_row.begin;
    }
    return products;
  }

  template <int Width>
  REPROSPARSE_OUT_OF_LINE void write_groups(Index turns, Index products_of_turn) {
    using Group = RowGroup<Isa, Real, Width>;
    const bool replays = divide_up<Index>(turns, Width) >= least_replayed_groups &&
                         products_of_turn <= most_replayed_products;
    std::uint16_t places[most_replayed_products];
    for (Index turn = 0; turn < turns; turn += Width) {
      const auto count = static_cast<int>(smaller<Index>(Width, turns - turn));
      const Index first = first_ + turn * period_;
      write_columns_before(first + count * period_);
      std::uint16_t* next = places;
      for (Index row = first; row < first + period_; ++row) {
        const typename Group::Rows rows{row, count, period_};
        next = !replays    ? Group::template run<Places::looked_up>(task_, rows, next)
               : turn == 0 ? Group::template run<Places::recorded>(task_, rows, next)
                           : Group::template run<Places::replayed>(task_, rows, next);
      }
    }
  }

  const SpgemmTask& task_;
  Index first_;
  int period_;
  /// The first row whose columns are still to be written.
  Index without_columns_;
};

}  // namespace reprosparse::impl::host
