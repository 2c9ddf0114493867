// Chooses how the rows of a product are merged, and keeps their masks within the memory allowed.
#pragma once

#include <algorithm>
#include <cstddef>

#include "impl/ops/spgemm/gpu/merge_rows.hpp"
#include "impl/ops/spgemm/gpu/nodes.hpp"

namespace reprosparse::impl::gpu {

inline bool has_similar_rows(const Pattern& a, const SpgemmSetup& setup) {
  return 100 * setup.similar_a_rows >= tuning::least_twin_percent * a.rows;
}

template <class Gpu>
class RowMerger {
 public:
  /// Each row gets its length in `counts`, or `uncounted`.
  RowMerger(Space space, const Pattern& a, const Pattern& b, const SpgemmSetup& setup,
            Indices counts)
      : space_(space), a_(a), b_(b), setup_(setup), counts_(counts) {}

  /// If it has no rows, `counts` holds nothing. If it has all, they have become C's offsets.
  MergedRows run() {
    if (setup_.b_has_duplicates ||
        std::max({a_.nnz + a_.rows, b_.nnz, b_.rows + 1}) > largest_int32) {
      return {};
    }
    try {
      return merge_within_memory();
    } catch (const OutOfMemory&) {
      return {};  // The hashmap accumulator gives the same bits.
    }
  }

 private:
  static constexpr const char* label = "ReproSparse::spgemm::masks";

  MergedRows merge_within_memory() {
    if (has_similar_rows(a_, setup_) && b_.nnz >= tuning::least_node_span * b_.rows) {
      merged_.nodes = find_nodes<Gpu>(space_, a_, b_, setup_);
    }
    const Index entries = left().nnz + (has_identity() ? a_.rows : 0);
    const auto planes = divide_up<Index>(
        std::min(
            setup_.longest_b_row * std::min<Index>(setup_.longest_a_row + 1, tuning::merge_steps),
            b_.cols),
        plane_entries);
    const Index later_bound = entries * std::min<Index>(planes, limits().planes - 1);
    // The first planes, and for each row its start and its tier.
    const Index fixed_bytes = static_cast<Index>(merged_.nodes.bytes()) + entries * word_bytes +
                              left().rows * word_bytes + a_.rows;
    const auto room = [&](Index c_entries) {
      return (allowed_bytes(c_entries) - fixed_bytes) / word_bytes;
    };
    if (room(0) < 0) {
      return {};
    }
    merged_.first = allocate<Mask>(space_, label, entries, setup_.lifetime);
    merged_.later_starts = allocate<unsigned>(space_, label, left().rows, setup_.lifetime);
    Index later_words = std::min({later_bound, room(0), largest_int32});
    MergeTotals totals = merge(later_words);
    if (const Index more = std::min({totals.later_words, room(totals.nnz), largest_int32});
        more > later_words) {
      later_words = more;
      totals = merge(later_words);
    }
    merged_.rows = a_.rows - totals.unmerged_rows;
    if (totals.nnz == 0) {
      return {};
    }
    merged_.nnz = totals.nnz;
    merged_.words = totals.words;
    merged_.products = totals.products;
    keep_later(std::min(later_words, totals.later_words), later_words);
    if (merged_.rows == a_.rows) {
      queue_prefix_sums<Gpu>(space_, counts_, a_.rows);
    }
    return merged_;
  }

  static constexpr Index word_bytes = sizeof(Mask);

  bool has_nodes() const { return merged_.nodes.runs.rows > 0; }
  bool has_identity() const { return setup_.smooths && !has_nodes(); }
  Pattern left() const { return has_nodes() ? merged_.nodes.runs.view() : a_; }

  /// What A, B and so many entries of C take, less C's offsets, which `counts` doubles.
  Index allowed_bytes(Index c_entries) const {
    const auto entry_bytes = static_cast<Index>(size_of(setup_.scalar) + sizeof(int));
    const Index factors = (a_.nnz + b_.nnz + c_entries) * entry_bytes +
                          (a_.rows + b_.rows) * static_cast<Index>(sizeof(int));
    return static_cast<Index>(std::min(static_cast<std::size_t>(factors),
                                       setup_.budget.value_or(static_cast<std::size_t>(factors))));
  }

  MergeLimits limits() const {
    return has_nodes() ? MergeLimits{tuning::lane_mask_words, tuning::tile_runs, 0}
                       : MergeLimits{tuning::row_planes, tuning::tile_entries, 0};
  }

  MergeTotals merge(Index later_words) {
    merged_.later = {};
    merged_.later = allocate<Mask>(space_, label, later_words, Lifetime::call);
    const Buffer totals = zeroed_counters(space_, label, sizeof(MergeTotals) / sizeof(Index));
    const Pattern rows = left();
    const bool is_long = !has_nodes() && setup_.longest_a_row >= Index{4} * Gpu::lanes &&
                         rows.nnz > Gpu::lanes * rows.rows;
    auto* const sums = totals.as<MergeTotals>();
    if (is_long) {
      launch<8, 0>(later_words, sums);
    } else if (setup_.longest_b_row == 1) {
      launch<4, 1>(later_words, sums);
    } else if (setup_.longest_b_row <= tuning::longest_loaded_b_row) {
      launch<4, tuning::longest_loaded_b_row>(later_words, sums);
    } else {
      launch<4, 0>(later_words, sums);
    }
    return read(space_, sums);
  }

  template <int Cursors, int LongestBRow>
  void launch(Index later_words, MergeTotals* totals) const {
    using Kernel = MergeRows<Gpu, Cursors, LongestBRow>;
    const Pattern rows = left();
    int widest_bits = 0;
    while (1 << widest_bits < Gpu::lanes &&
           Cursors << widest_bits < setup_.longest_a_row + (setup_.smooths ? 1 : 0)) {
      ++widest_bits;
    }
    // Enough teams to fill the device four times over, but no fewer rows than fill a team.
    const Index filling = divide_up<Index>(Kernel::team_size * Cursors * rows.rows, 2 * rows.nnz);
    const Index spread = rows.rows * Kernel::team_size / 4 / space_.backend->concurrency(space_);
    const auto rows_per_team = static_cast<int>(std::clamp<Index>(
        std::max(filling, spread), Kernel::team_size / Gpu::lanes, Kernel::team_size));
    MergeLimits own = limits();
    own.planes = std::min(own.planes, int{Kernel::most_planes});
    own.later_words = later_words;
    Gpu::launch(
        space_, divide_up<Index>(rows.rows, rows_per_team),
        Kernel{NarrowFactors(rows, b_, has_identity()), rows.rows, rows_per_team, widest_bits, own,
               merged_.nodes.first_rows.as<int>(), merged_.masks(), counts_, totals},
        LongestBRow > 1 ? 0 : tuning::merge_scratch_percent);
  }

  /// Gives back the room that the later planes did not take. A single call spares itself the copy
  /// unless they took little.
  void keep_later(Index words, Index room) {
    if (words == 0) {
      merged_.later = {};
      merged_.later_starts = {};
    } else if (setup_.lifetime == Lifetime::plan || 4 * words < room) {
      merged_.later =
          gathered(space_, {merged_.later.memory.get(), false}, {}, words, 0, setup_.lifetime)
              .buffer;
    }
  }

  Space space_;
  Pattern a_;
  Pattern b_;
  SpgemmSetup setup_;
  Indices counts_;
  MergedRows merged_;
};

}  // namespace reprosparse::impl::gpu
