// The merge on a GPU. A team copies the indices of its steps to scratch, with adjacent loads, and
// merges them there as two small patterns.
//
// That also validates the columns, which spares a one-shot sum a pass over both patterns. If each
// cursor ends where the next one starts, they make one serial merge; and if the columns that this
// finds rise in each row, so do those of A and of B.
#pragma once

#include <optional>

#include "impl/launch/gpu/primitives.hpp"
#include "impl/launch/indices.hpp"
#include "impl/ops/spadd/cursor.hpp"

namespace reprosparse::impl::gpu {

constexpr int merge_team_size = 128;
constexpr int tile_steps = merge_team_size * item_steps;

struct TileStart {
  Index row;
  Index a;
  Index b;
  Index previous_column;
};

/// A pass of its own, since the searches would follow broken offsets out of the arrays.
template <class Gpu>
struct CheckOffsets {
  static constexpr const char* label = "ReproSparse::spadd::check_offsets";
  WholeMerge merge;
  int* faults;

  REPROSPARSE_DEVICE void operator()(Index row) const {
    const auto is_broken = [row](const Pattern& a) {
      const Range entries{a.offsets[row], a.offsets[row + 1]};
      return entries.begin > entries.end || (row == 0 && entries.begin != 0) ||
             (row + 1 == a.rows && entries.end != a.nnz);
    };
    const bool in_a = is_broken(merge.a);
    if (is_broken(merge.b) || in_a) {
      Gpu::atomic_or(faults, 1);
    }
  }
};

/// After broken offsets, it makes each tile end before it starts.
struct FindTiles {
  static constexpr const char* label = "ReproSparse::spadd::tiles";
  WholeMerge merge;
  TileStart* starts;
  const int* faults;

  REPROSPARSE_INLINE void operator()(Index tile) const {
    if (*faults != 0) {
      starts[tile] = {0, -tile, 0, 0};
      return;
    }
    const Index step = smaller(tile * tile_steps, merge.steps());
    const Cursor<WholeMerge> cursor(merge, step,
                                    row_of_step(merge, step, Index{0}, merge.a.rows + 1));
    starts[tile] = {cursor.row(), cursor.in_a(), cursor.in_b(), cursor.previous()};
  }
};

/// A tile's share of a pattern. Its first and last rows may be parts of rows, or empty.
struct StagedPattern {
  /// A word is left out after every 32, or threads 16 or 32 entries apart would share a bank.
  struct Columns {
    int* words;
    int first;
    REPROSPARSE_INLINE int& operator[](int k) const {
      return words[first + k + ((first + k) >> 5)];
    }
  };
  /// The offsets of both patterns share their words, and run backwards from the scratch's end.
  struct Offsets {
    const int* last_word;
    int shift;
    REPROSPARSE_INLINE int operator[](int row) const { return last_word[-row] >> shift & 0xffff; }
  };

  int rows;
  int cols;
  Offsets offsets;
  Columns columns;
};

struct StagedMerge {
  using Position = int;
  StagedPattern a;
  StagedPattern b;
};

/// For columns below 2^31 - 1. It sets `faults` if it finds any; the items are then void.
template <class Gpu>
struct MergeTiles {
  static constexpr const char* label = "ReproSparse::spadd::merge";
  static constexpr int team_size = merge_team_size;
  static constexpr int teams_per_unit = 10;
  /// A tile may have one more step, and it has two more offsets than ends of rows.
  static constexpr int scratch_words = tile_steps + tile_steps / 32 + 4;
  struct Scratch {
    int words[scratch_words];
    /// Where each cursor starts in A and in B, and where the tile ends.
    int places[team_size + 1];
  };

  WholeMerge whole;
  const TileStart* starts;
  MergedItems items;
  int* faults;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const TileStart first = starts[team.index()];
    const TileStart last = starts[team.index() + 1];
    const Index item = team.index() * team_size + team.rank();
    if (last.a < first.a || last.b < first.b) {  // Unsorted rows can mislead the searches so.
      if (item < items.count) {
        items.set(item, {});
      }
      Gpu::atomic_or(faults, 1);
      return;
    }
    const int rows = static_cast<int>(last.row - first.row) + 1;
    int* const last_word = scratch.words + scratch_words - 1;
    const auto cols = static_cast<int>(whole.a.cols);
    const StagedMerge merge{
        {rows, cols, {last_word, 0}, {scratch.words, 0}},
        {rows, cols, {last_word, 16}, {scratch.words, static_cast<int>(last.a - first.a)}}};
    const Range a{first.a, last.a};
    const Range b{first.b, last.b};
    stage_columns(team, whole.a.columns, a, merge.a);
    stage_columns(team, whole.b.columns, b, merge.b);
    for (int i = team.rank(); i <= rows; i += team_size) {
      const Index row = smaller(first.row + i, whole.a.rows);
      last_word[-i] = pair(place_in(a, whole.a.offsets[row]), place_in(b, whole.b.offsets[row]));
    }
    team.barrier();

    const auto own_step = [&](Index number) {
      return static_cast<int>(larger<Index>(
          smaller(number * item_steps, whole.steps()) - first.row - first.a - first.b, 0));
    };
    const int step = own_step(item);
    Cursor<StagedMerge> cursor(merge, step, row_of_step(merge, step, 0, rows));
    cursor.follow(cursor.row() == 0 ? narrowed(first.previous_column) : -1);
    scratch.places[team.rank()] = pair(cursor.in_a(), cursor.in_b());
    if (team.rank() == 0) {
      scratch.places[team_size] = last_word[-rows];
    }
    UnionWord word = cursor.advance(own_step(item + 1), items.row_ends.from(first.row));
    word.first_a += first.a;
    word.first_b += first.b;
    if (item < items.count) {
      items.set(item, word);
    }
    team.barrier();
    if (!cursor.found_order() ||
        pair(cursor.in_a(), cursor.in_b()) != scratch.places[team.rank() + 1]) {
      Gpu::atomic_or(faults, 1);
    }
  }

 private:
  static REPROSPARSE_DEVICE int pair(int a, int b) { return a | b << 16; }

  static REPROSPARSE_DEVICE int place_in(Range range, Index k) {
    return static_cast<int>(smaller(larger(k, range.begin), range.end) - range.begin);
  }

  /// A column that does not fit is out of range, and stays so.
  static REPROSPARSE_DEVICE int narrowed(Index column) {
    return static_cast<int>(column) == column ? static_cast<int>(column) : -1;
  }

  template <class Team>
  static REPROSPARSE_DEVICE void stage_columns(const Team& team, Indices columns, Range range,
                                               const StagedPattern& to) {
    const auto count = static_cast<int>(range.end - range.begin);
    const auto stage = [&](const auto* from) {
      constexpr int batch = 8;
      for (int first = team.rank(); first < count; first += batch * team_size) {
        int loaded[batch];
        REPROSPARSE_UNROLL
        for (int j = 0; j < batch; ++j) {
          loaded[j] = first + j * team_size < count ? narrowed(from[first + j * team_size]) : 0;
        }
        int* const own = &to.columns[first];
        REPROSPARSE_UNROLL
        for (int j = 0; j < batch; ++j) {
          if (first + j * team_size < count) {
            own[j * (team_size + team_size / 32)] = loaded[j];
          }
        }
      }
    };
    columns.wide ? stage(static_cast<const std::int64_t*>(columns.data) + range.begin)
                 : stage(static_cast<const std::int32_t*>(columns.data) + range.begin);
  }
};

/// Merges, and takes the prefix sums of `items.entries`. Returns their total if the items hold.
template <class Gpu>
std::optional<Index> merge_tiles(Space space, const WholeMerge& merge, const MergedItems& items,
                                 Trust trust) {
  // One wait fetches both.
  struct Outcome {
    Index total;
    int faults;
  };
  const auto tiles = divide_up<Index>(merge.steps(), tile_steps);
  const Buffer starts =
      allocate<TileStart>(space, "ReproSparse::spadd::tiles", tiles + 1, Lifetime::call);
  const Buffer counters =
      zeroed_counters(space, "ReproSparse::spadd::outcome", sizeof(Outcome) / sizeof(Index));
  auto* const outcome = counters.as<Outcome>();
  if (trust == Trust::nothing) {
    for_each<Gpu>(space, merge.a.rows, CheckOffsets<Gpu>{merge, &outcome->faults});
  }
  for_each<Gpu>(space, tiles + 1, FindTiles{merge, starts.as<TileStart>(), &outcome->faults});
  Gpu::launch(space, tiles,
              MergeTiles<Gpu>{merge, starts.as<TileStart>(), items, &outcome->faults});
  queue_prefix_sums<Gpu>(space, items.entries, items.count);
  gather_indices(space, {&outcome->total, true}, 1, items.entries.from(items.count));
  const Outcome found = read(space, outcome);
  return trust == Trust::all || found.faults == 0 ? std::optional(found.total) : std::nullopt;
}

}  // namespace reprosparse::impl::gpu
