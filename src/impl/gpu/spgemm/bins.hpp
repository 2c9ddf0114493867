// Sorts the rows of a product into bins, each served by a kernel of the right shape.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "impl/backend.hpp"
#include "impl/gpu/primitives.hpp"

namespace reprosparse::impl::gpu {

/// How a row's entries are counted, by its products. A row whose table overflows moves up one.
enum class Tier : std::uint8_t { tiny, narrow, wave, team };

/// Rows of C with up to `1 << entry_bits` entries, for groups of `width` lanes; 0 is a whole wave.
struct RowShape {
  int width;
  int entry_bits;
  Tier highest_tier;
};

/// A row takes the first shape that holds it. Longer rows go to the last bin, the heavy one.
REPROSPARSE_INLINE constexpr RowShape row_shape(int bin) {
  constexpr RowShape shapes[] = {{2, 3, Tier::tiny}, {8, 5, Tier::narrow}, {8, 6, Tier::narrow},
                                 {0, 7, Tier::team}, {0, 8, Tier::team},   {0, 9, Tier::team}};
  return shapes[bin];
}
constexpr int heavy_bin = 6;
constexpr int bin_count = heavy_bin + 1;
constexpr int no_bin = -1;

template <class Gpu>
constexpr int group_width(int bin) {
  return bin == heavy_bin || row_shape(bin).width == 0 ? Gpu::lanes : row_shape(bin).width;
}

/// Calls `visit` with a `std::integral_constant` for each bin below `End`.
template <int End, int Bin = 0, class Visit>
void for_each_bin(const Visit& visit) {
  if constexpr (Bin < End) {
    visit(std::integral_constant<int, Bin>{});
    for_each_bin<End, Bin + 1>(visit);
  }
}

struct RowList {
  /// Absent if the bin has every row.
  Indices rows;
  Index first = 0;
  Index count = 0;

  REPROSPARSE_DEVICE Index operator[](Index i) const { return rows.or_identity(first + i); }
};

struct Bins {
  IndexBuffer rows;
  std::array<Index, bin_count + 1> starts{};

  RowList operator[](std::size_t bin) const {
    return {rows.view(), starts.at(bin), starts.at(bin + 1) - starts.at(bin)};
  }
  Index total() const { return starts.back(); }
};

/// Counts the rows of each bin in `cursors` and, if given a list, writes them there. A team's rows
/// keep their order, so neighbours in a bin still share rows of B.
template <class Gpu, class Classify>
struct BinRows {
  static constexpr const char* label = "ReproSparse::spgemm::bins";
  static constexpr int team_size = 128;
  static constexpr int teams_per_unit = 12;
  static constexpr int per_thread = 3;
  static constexpr int rows_per_team = team_size * per_thread;
  /// One prefix sum serves all bins, with a field for each.
  static constexpr int field_bits = 9;
  static_assert(rows_per_team < 1 << field_bits && bin_count * field_bits <= 64);
  struct Scratch {
    TeamScan<Gpu, std::uint64_t, team_size> scan;
    Index places[bin_count];
  };

  Classify classify;
  Index rows;
  Index* cursors;
  Index starts[bin_count];
  Indices list;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const Index first = team.index() * rows_per_team + Index{team.rank()} * per_thread;
    int bins[per_thread];
    std::uint64_t own = 0;
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      bins[j] = first + j < rows ? classify(first + j) : no_bin;
      own += unit(bins[j]);
    }
    auto sums = scratch.scan(team, own);
    if (const int bin = team.rank(); bin < bin_count && field(sums.total, bin) > 0) {
      scratch.places[bin] = Gpu::atomic_add(&cursors[bin], field(sums.total, bin));
      REPROSPARSE_UNROLL
      for (int b = 0; b < bin_count; ++b) {
        scratch.places[bin] += b == bin ? starts[b] : 0;
      }
    }
    if (list.data == nullptr) {
      return;
    }
    team.barrier();
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      if (bins[j] != no_bin) {
        list.set(scratch.places[bins[j]] + field(sums.before, bins[j]), first + j);
        sums.before += unit(bins[j]);
      }
    }
  }

 private:
  static REPROSPARSE_DEVICE std::uint64_t unit(int bin) {
    return bin == no_bin ? 0 : std::uint64_t{1} << (bin * field_bits);
  }
  static REPROSPARSE_DEVICE Index field(std::uint64_t fields, int bin) {
    return static_cast<Index>(fields >> (bin * field_bits) & ((1U << field_bits) - 1));
  }
};

template <class Gpu, class Classify>
Bins bin_rows(Space space, Index rows, const Classify& classify, Lifetime lifetime) {
  using Kernel = BinRows<Gpu, Classify>;
  const auto teams = divide_up<Index>(rows, Kernel::rows_per_team);
  const Buffer cursors =
      zeroed_counters(space, "ReproSparse::spgemm::bin_sizes", Index{2} * bin_count);
  Kernel kernel{classify, rows, cursors.as<Index>(), {}, {}};
  Gpu::launch(space, teams, kernel);
  const auto sizes = read(space, cursors.as<std::array<Index, bin_count>>());
  Bins bins;
  bool needs_list = false;
  for (std::size_t bin = 0; bin < bin_count; ++bin) {
    kernel.starts[bin] = bins.starts[bin];
    bins.starts[bin + 1] = bins.starts[bin] + sizes[bin];
    needs_list = needs_list || (sizes[bin] > 0 && sizes[bin] < rows);
  }
  if (needs_list) {
    bins.rows = allocate_indices(space, "ReproSparse::spgemm::bins", bins.total(), rows, lifetime);
    kernel.cursors += bin_count;
    kernel.list = bins.rows.view();
    Gpu::launch(space, teams, kernel);
  }
  return bins;
}

/// Launches a kernel that takes one task a lane group.
template <class Gpu, class Kernel>
void launch_groups(Space space, Index tasks, const Kernel& kernel) {
  Gpu::launch(space, divide_up<Index>(tasks, Kernel::groups), kernel);
}

}  // namespace reprosparse::impl::gpu
