// Counts rows of C and finds their masks (masks.hpp), by merging their sorted rows of B.
//
// Each entry of A's row has a cursor in its row of B, and a lane holds a few cursors. In a step the
// row's lanes agree on the lowest column under any cursor. That is C's next entry: the cursors that
// stand on it set its bit and move on. A step costs the same however few of them do, so a row whose
// products seldom meet is given up, and left to the hashmap accumulator.
#pragma once

#include <cstdint>

#include "impl/ops/spgemm/gpu/hashmap_accumulator.hpp"
#include "impl/ops/spgemm/gpu/masks.hpp"

namespace reprosparse::impl::gpu {

struct MergeTotals {
  /// Of C, in the merged rows.
  Index nnz;
  /// The masks' words in those rows, and the bits that are set in them.
  Index words;
  Index products;
  /// Words of later planes that were asked for, even if there was no room.
  Index later_words;
  Index unmerged_rows;
};

struct MergeLimits {
  /// Of a row.
  int planes;
  int entries;
  /// The room in `Masks::later`.
  Index later_words;
};

/// A team gives each of its rows as many lanes as its cursors need, a power of two. It lays them
/// out widest first, so that each row's lanes are aligned and a wave's rows are alike.
///
/// Unless `LongestBRow` is 0, no row of B is longer, and a cursor loads all of its row at once.
template <class Gpu, int Cursors, int LongestBRow>
struct MergeRows {
  static constexpr const char* label = "ReproSparse::spgemm::merge_rows";
  static constexpr int team_size = 128;
  static constexpr int teams_per_unit = Cursors > 4 ? 6 : LongestBRow == 1 ? 12 : 9;
  static constexpr int most_planes = tuning::lane_mask_words / Cursors;
  /// One prefix sum counts the rows of all widths, with a field for each.
  static constexpr int field_bits = 9;
  static constexpr int team_cursors = Cursors * team_size;
  static constexpr int loaded_columns = LongestBRow * team_cursors;
  struct Scratch {
    /// Each cursor's columns after its first, `team_cursors` apart, and then `no_key`.
    int columns[LongestBRow > 1 ? loaded_columns : 1];
    TeamScan<Gpu, std::uint64_t, team_size> scan;
    unsigned first_entries[team_size];
    int entries[team_size];
    std::uint8_t ranks[team_size];
  };

  NarrowFactors factors;
  Index rows;
  int rows_per_team;
  /// No row gets more than `1 << widest_bits` lanes.
  int widest_bits;
  MergeLimits limits;
  /// Absent unless the rows are nodes.
  const int* first_rows;
  Masks masks;
  Indices counts;
  MergeTotals* totals;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const auto wave = team.template group<Gpu::lanes>();
    const auto first_row = static_cast<unsigned>(team.index() * rows_per_team);
    const std::uint64_t by_width = sort_by_width(team, scratch, first_row);
    std::uint64_t tally = 0;
    for (int lane = team.rank();; lane += team_size) {
      const Row row = row_of_lane(scratch, by_width, first_row, lane);
      if (wave.ballot(row.width > 0) == 0) {
        break;
      }
      tally += merge(wave, row, scratch.columns + (LongestBRow > 1 ? team.rank() : 0));
    }
    const std::uint64_t total = scratch.scan(team, tally).total;
    if (team.rank() == 0) {
      Gpu::atomic_add(&totals->nnz, static_cast<Index>(total & tally_mask));
      Gpu::atomic_add(&totals->words, static_cast<Index>(total >> tally_bits & tally_mask));
      Gpu::atomic_add(&totals->products, static_cast<Index>(total >> 2 * tally_bits));
    }
  }

 private:
  /// A team's `nnz`, `words` and `products` share a word.
  static constexpr int tally_bits = 20;
  static constexpr std::uint64_t tally_mask = (1U << tally_bits) - 1;
  static_assert(team_size * tuning::twin_rows * most_planes * plane_entries <= tally_mask);

  struct Row {
    unsigned number;
    unsigned first_entry;
    int entries;
    /// Its lanes, and this one among them. A lane without a row has width 0.
    int width;
    int lane;
  };

  struct Opened {
    /// That the row may take.
    int planes;
    unsigned products;
  };

  struct Cursor {
    unsigned entry;
    unsigned end;
    int column;
    Mask mask;
    /// In scratch.
    int* next_column;
  };

  static REPROSPARSE_DEVICE int field(std::uint64_t fields, int width_bits) {
    return static_cast<int>(fields >> width_bits * field_bits) & ((1 << field_bits) - 1);
  }

  /// Returns the number of rows of each width.
  template <class Team>
  REPROSPARSE_DEVICE std::uint64_t sort_by_width(const Team& team, Scratch& scratch,
                                                 unsigned first_row) const {
    const unsigned row = first_row + team.rank();
    const bool has_row = team.rank() < rows_per_team && row < rows;
    const unsigned first_entry = has_row ? factors.first_entry(row) : 0;
    const auto entries = static_cast<int>(has_row ? factors.first_entry(row + 1) - first_entry : 0);
    int bits = 0;
    while (bits < widest_bits && Cursors << bits < entries) {
      ++bits;
    }
    bits = Cursors << bits < entries ? 0 : bits;  // One lane is enough to give it up.
    const auto sums = scratch.scan(team, has_row ? std::uint64_t{1} << bits * field_bits : 0);
    int place = field(sums.before, bits);
    for (int wider = bits + 1; wider <= widest_bits; ++wider) {
      place += field(sums.total, wider);
    }
    if (has_row) {
      scratch.first_entries[place] = first_entry;
      scratch.entries[place] = entries;
      scratch.ranks[place] = static_cast<std::uint8_t>(team.rank());
    }
    team.barrier();
    return sums.total;
  }

  REPROSPARSE_DEVICE Row row_of_lane(const Scratch& scratch, std::uint64_t by_width,
                                     unsigned first_row, int lane) const {
    int place = 0;
    for (int bits = widest_bits; bits >= 0; --bits) {
      const int count = field(by_width, bits);
      if (lane < count << bits) {
        place += lane >> bits;
        return {first_row + scratch.ranks[place], scratch.first_entries[place],
                scratch.entries[place], 1 << bits, lane & ((1 << bits) - 1)};
      }
      lane -= count << bits;
      place += count;
    }
    return {};
  }

  /// It takes no branch, which would keep the loads of a lane's cursors from overlapping.
  static REPROSPARSE_DEVICE int load(bool wanted, NarrowColumns from, unsigned k, int otherwise) {
    return Gpu::template load_if<Reuse::of_itself>(wanted, from.address(k), otherwise);
  }

  /// Joins a value over the row's lanes. `widest` is that of the wave's first row.
  template <class Wave, class T, class Join>
  static REPROSPARSE_DEVICE T across(const Wave& wave, const Row& row, int widest, T value,
                                     const Join& join) {
    REPROSPARSE_NO_UNROLL
    for (int distance = 1; distance < widest; distance *= 2) {
      const T other = wave.shuffle_xor(value, distance);
      value = distance < row.width ? join(value, other) : value;
    }
    return value;
  }

  /// Puts the cursors at the starts of their rows of B.
  template <class Wave>
  REPROSPARSE_DEVICE Opened open(const Wave& wave, const Row& row, int widest,
                                 Cursor (&cursors)[Cursors], int* loaded) const {
    constexpr unsigned too_long = most_planes * plane_entries + 1;
    const bool fits = row.entries <= smaller(Cursors * row.width, limits.entries);
    unsigned products = 0;
    unsigned longest = 0;
    unsigned b_rows[Cursors];
    const auto is_used = [&](int q) { return fits && row.lane + q * row.width < row.entries; };
    REPROSPARSE_UNROLL
    for (int q = 0; q < Cursors; ++q) {
      const int e = row.lane + q * row.width;
      b_rows[q] = factors.b_row<Gpu>(row.number, row.first_entry + e, e, is_used(q));
    }
    REPROSPARSE_UNROLL
    for (int q = 0; q < Cursors; ++q) {
      cursors[q] = {static_cast<unsigned>(load(is_used(q), factors.b_offsets, b_rows[q], 0)),
                    static_cast<unsigned>(load(is_used(q), factors.b_offsets, b_rows[q] + 1, 0)),
                    no_key, 0, nullptr};
      const unsigned length = smaller(cursors[q].end - cursors[q].entry, unsigned{too_long});
      products += length;
      longest = larger(longest, length);
    }
    products = across(wave, row, widest, products, [](unsigned x, unsigned y) { return x + y; });
    int planes = fits ? 1 : 0;
    if (wave.ballot(products > plane_entries) != 0) {
      longest =
          across(wave, row, widest, longest, [](unsigned x, unsigned y) { return larger(x, y); });
      const auto entries = static_cast<unsigned>(larger(row.entries, 1));
      const unsigned useful = tuning::merge_steps * products / entries / plane_entries + 1;
      const unsigned most =
          smaller(smaller<unsigned>(limits.planes, tuning::tile_words / entries), useful);
      const unsigned capacity = most * plane_entries;
      planes =
          fits && (products <= capacity || 2 * longest <= capacity) ? static_cast<int>(most) : 0;
    }
    REPROSPARSE_UNROLL
    for (int q = 0; q < Cursors; ++q) {
      Cursor& cursor = cursors[q];
      const unsigned length = planes > 0 ? cursor.end - cursor.entry : 0;
      cursor.column = load(length > 0, factors.b_columns, cursor.entry, no_key);
      if constexpr (LongestBRow > 1) {
        cursor.next_column = loaded + q * team_size;
        load_rest(cursor.entry, length, cursor.next_column);
      }
    }
    return {planes, products};
  }

  /// The loads follow one another, so the row is fetched once even if the cache cannot keep it.
  REPROSPARSE_DEVICE void load_rest(unsigned first, unsigned length, int* to) const {
    int columns[LongestBRow];
    REPROSPARSE_UNROLL
    for (unsigned i = 1; i < LongestBRow; ++i) {
      columns[i - 1] = load(i < length, factors.b_columns, first + i, no_key);
    }
    columns[LongestBRow - 1] = no_key;
    REPROSPARSE_UNROLL
    for (int i = 0; i < LongestBRow; ++i) {
      to[i * team_cursors] = columns[i];
    }
  }

  REPROSPARSE_DEVICE void advance(Cursor& cursor, bool moves) const {
    if constexpr (LongestBRow > 1) {
      if (moves) {
        cursor.column = *cursor.next_column;
        cursor.next_column += team_cursors;
      }
    } else {
      if (moves) {
        ++cursor.entry;
        cursor.column = no_key;
      }
      if constexpr (LongestBRow == 0) {
        cursor.column = load(moves && cursor.entry < cursor.end, factors.b_columns, cursor.entry,
                             cursor.column);
      }
    }
  }

  /// Takes the steps of one plane, and returns how many of them this row needed.
  template <int Widest, class Wave>
  REPROSPARSE_DEVICE int merge_plane(const Wave& wave, const Row& row, int widest,
                                     Cursor (&cursors)[Cursors]) const {
    if constexpr (Widest < Gpu::lanes) {
      if (widest > Widest) {
        return merge_plane<2 * Widest>(wave, row, widest, cursors);
      }
    }
    int steps = 0;
    REPROSPARSE_NO_UNROLL
    for (Mask bit = 1; bit != 0; bit <<= 1) {
      int lowest = lowest_column(cursors);
      REPROSPARSE_UNROLL
      for (int distance = 1; distance < Widest; distance *= 2) {
        lowest = smaller(lowest, wave.shuffle_xor(lowest, distance < row.width ? distance : 0));
      }
      const bool is_active = lowest != no_key;
      if (wave.ballot(is_active) == 0) {
        break;
      }
      steps += is_active ? 1 : 0;
      REPROSPARSE_UNROLL
      for (Cursor& cursor : cursors) {
        const bool moves = is_active && cursor.column == lowest;
        if (moves) {
          cursor.mask |= bit;
        }
        advance(cursor, moves);
      }
    }
    return steps;
  }

  static REPROSPARSE_DEVICE int lowest_column(const Cursor (&cursors)[Cursors]) {
    int lowest = no_key;
    REPROSPARSE_UNROLL
    for (const Cursor& cursor : cursors) {
      lowest = smaller(lowest, cursor.column);
    }
    return lowest;
  }

  /// Returns what the row adds to the team's totals. `loaded` is this thread's first word of
  /// `Scratch::columns`.
  template <class Wave>
  REPROSPARSE_DEVICE std::uint64_t merge(const Wave& wave, const Row& row, int* loaded) const {
    const int widest = wave.shuffle(row.width, 0);
    Cursor cursors[Cursors];
    const auto [planes, products] = open(wave, row, widest, cursors, loaded);
    bool is_merged = planes > 0;
    int count = 0;
    // They wait in the thread's own memory until the row's length is known.
    Mask later[most_planes - 1][Cursors];
    const std::uint64_t own_lanes = ~std::uint64_t{0} >> (64 - larger(row.width, 1))
                                                             << (wave.lane() - row.lane);
    std::uint64_t unfinished = 1;
    for (int plane = 0; unfinished != 0; ++plane) {
      count += merge_plane<1>(wave, row, widest, cursors);
      const bool goes_on = lowest_column(cursors) != no_key;
      const bool is_last = plane + 1 >= planes;
      is_merged = (wave.ballot(goes_on && is_last) & own_lanes) == 0 && is_merged;
      unfinished = wave.ballot(goes_on && !is_last);
      REPROSPARSE_UNROLL
      for (int q = 0; q < Cursors; ++q) {
        if (plane > 0) {
          later[plane - 1][q] = cursors[q].mask;
        } else if (const int e = row.lane + q * row.width; is_merged && e < row.entries) {
          masks.first[row.first_entry + e] = cursors[q].mask;
        }
        cursors[q].mask = 0;
        cursors[q].column = is_merged ? cursors[q].column : no_key;
      }
    }
    const int used = is_merged ? divide_up(count, plane_entries) : 0;
    if (wave.ballot(used > 1) != 0) {
      is_merged = store_later(wave, row, larger(used - 1, 0), later) && is_merged;
    }
    const int rows_of_c = write_count(row, is_merged ? count : uncounted);
    if (wave.ballot(!is_merged) != 0) {
      if (const int unmerged = group_total(wave, is_merged ? 0 : rows_of_c); wave.lane() == 0) {
        Gpu::atomic_add(&totals->unmerged_rows, Index{unmerged});
      }
    }
    const auto words = static_cast<std::uint64_t>(used) * row.entries;
    return is_merged && rows_of_c > 0
               ? (std::uint64_t{products} << tally_bits | words) << tally_bits |
                     static_cast<unsigned>(rows_of_c * count)
               : 0;
  }

  /// Returns whether there was room.
  template <class Wave>
  REPROSPARSE_DEVICE bool store_later(const Wave& wave, const Row& row, int planes,
                                      const Mask (&later)[most_planes - 1][Cursors]) const {
    const int words = planes * row.entries;
    const int up_to_own = inclusive_scan(wave, row.lane == 0 ? words : 0);
    Index start = 0;
    if (wave.lane() == Gpu::lanes - 1) {
      start = Gpu::atomic_add(&totals->later_words, Index{up_to_own});
    }
    start = wave.shuffle(start, Gpu::lanes - 1) + up_to_own - words;
    if (words == 0 || start + words > limits.later_words) {
      return words == 0;
    }
    masks.later_starts[row.number] = static_cast<unsigned>(start);
    for (int plane = 0; plane < planes; ++plane) {
      REPROSPARSE_UNROLL
      for (int q = 0; q < Cursors; ++q) {
        if (const int e = row.lane + q * row.width; e < row.entries) {
          masks.later[start + (plane * row.entries + e)] = later[plane][q];
        }
      }
    }
    return true;
  }

  /// The row's first lane gets the number of C's rows that it stands for.
  REPROSPARSE_DEVICE int write_count(const Row& row, Index count) const {
    if (row.width == 0 || row.lane != 0) {
      return 0;
    }
    const unsigned begin = first_rows == nullptr ? row.number : first_rows[row.number];
    const unsigned end = first_rows == nullptr ? begin + 1 : first_rows[row.number + 1];
    REPROSPARSE_NO_UNROLL
    for (unsigned c_row = begin; c_row < end; ++c_row) {
      counts.set(c_row, count);
    }
    return static_cast<int>(end - begin);
  }
};

}  // namespace reprosparse::impl::gpu
