// Very long rows whose exact sum the first tier (exact.hpp) could not prove, added again by the
// whole device.
//
// The kernel that finishes the long rows cuts such a row into slices and lists them. A team adds a
// slice to the row's accumulator, and whichever adds the last one rounds the sum.
#pragma once

#include <cstdint>

#include "impl/launch/gpu/team_long_sum.hpp"
#include "impl/ops/spmv/gpu/tuning.hpp"

namespace reprosparse::impl::gpu {

template <class Scalar>
class UnprovedRows {
 public:
  struct Row {
    Index row;
    Index first_slice;
    int vector;
    int slices_left;
    std::int64_t words[ScalarTraits<Scalar>::parts * LongAccumulator::size];
  };

  /// A list that takes no row.
  UnprovedRows() = default;

  /// `memory` holds `bytes(a, vectors)`.
  UnprovedRows(void* memory, const Pattern& a, Index vectors)
      : count_(static_cast<Index*>(memory)),
        slices_(reinterpret_cast<Row**>(count_ + 1)),
        rows_(reinterpret_cast<Row*>(slices_ + vectors * most_slices(a))),
        rows_per_vector_(most_rows(a)) {}

  static Index bytes(const Pattern& a, Index vectors) {
    return Index{sizeof(Index)} +
           vectors * (most_slices(a) * Index{sizeof(void*)} + most_rows(a) * Index{sizeof(Row)});
  }
  static Index most_slices(const Pattern& a) {
    return a.nnz / tuning::exact_slice_entries + most_rows(a);
  }

  REPROSPARSE_INLINE bool exists() const { return count_ != nullptr; }
  REPROSPARSE_DEVICE Index slices() const { return *count_; }
  REPROSPARSE_DEVICE Row& owner(Index slice) const { return *slices_[slice]; }

  /// Must come in a launch before the first `take`. Several threads may call it.
  REPROSPARSE_DEVICE void clear() const {
    if (exists()) {
      *count_ = 0;
    }
  }

  /// Lists the row, unless it is short enough for one team.
  template <class Gpu>
  REPROSPARSE_DEVICE bool take(Index row, int vector, Range entries) const {
    if (!exists() || entries.end - entries.begin <= tuning::longest_exact_team_row) {
      return false;
    }
    // No two rows this long start in the same stretch of that many entries.
    Row& own = rows_[vector * rows_per_vector_ + entries.begin / tuning::longest_exact_team_row];
    const auto count = divide_up(entries.end - entries.begin, Index{tuning::exact_slice_entries});
    const Index first = Gpu::atomic_add(count_, count);
    own.row = row;
    own.first_slice = first;
    own.vector = vector;
    own.slices_left = static_cast<int>(count);
    REPROSPARSE_NO_UNROLL
    for (std::int64_t& word : own.words) {
      word = 0;
    }
    REPROSPARSE_NO_UNROLL
    for (Index slice = first; slice < first + count; ++slice) {
      slices_[slice] = &own;
    }
    return true;
  }

 private:
  static Index most_rows(const Pattern& a) { return a.nnz / tuning::longest_exact_team_row + 1; }

  Index* count_ = nullptr;
  Row** slices_ = nullptr;
  Row* rows_ = nullptr;
  Index rows_per_vector_ = 0;
};

template <class Gpu, class Product>
struct SumUnprovedRows {
  using Scalar = typename Product::Sum::Result;
  static constexpr const char* label = "ReproSparse::spmv::sum_unproved_rows";
  static constexpr int team_size = 128;
  static constexpr int teams_per_unit = 4;
  using Sum = TeamLongSum<Gpu, Scalar, team_size>;
  struct Scratch {
    Sum sum;
    bool is_last;
  };

  Product product;
  UnprovedRows<Scalar> rows;
  /// With no long row, nothing has cleared the list.
  const Index* long_row_count;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const Index slices = *long_row_count > 0 ? rows.slices() : 0;
    for (Index slice = team.index(); slice < slices; slice += team.count()) {
      auto& row = rows.owner(slice);
      const Index begin =
          product.a.offsets[row.row] + (slice - row.first_slice) * tuning::exact_slice_entries;
      const Index end =
          smaller(begin + tuning::exact_slice_entries, product.a.offsets[row.row + 1]);
      scratch.sum.clear(team);
      scratch.sum.add(team, {begin, end}, Sum::step, product.terms(row.row, row.vector));
      scratch.sum.add_to(team, row.words);
      Gpu::fence();  // The slice is in the row's sum before it counts as done.
      team.barrier();
      if (team.rank() == 0) {
        scratch.is_last = Gpu::atomic_add(&row.slices_left, -1) == 1;
      }
      team.barrier();
      if (scratch.is_last) {
        Gpu::fence();
        scratch.sum.assign(team,
                           [&](int i) { return Gpu::atomic_add(&row.words[i], std::int64_t{0}); });
        if (team.rank() == 0) {
          product.store(row.row, row.vector, scratch.sum.round());
        }
        team.barrier();
      }
    }
  }
};

}  // namespace reprosparse::impl::gpu
