// What an SpGEMM worker is given.
#pragma once

#include <cstdint>

#include "impl/ops/spgemm/host/tuning.hpp"
#include "impl/ops/spgemm/kernel.hpp"

namespace reprosparse::impl::host {

/// The arrays of a `WindowAccumulator`. Between rows, `values`, `bits` and `summary` are zero.
struct WindowMemory {
  /// A power of two.
  Index width = 0;
  void* values = nullptr;
  std::uint16_t* stamps = nullptr;
  std::uint16_t stamp = 0;
  std::uint64_t* bits = nullptr;
  std::uint64_t* summary = nullptr;
  std::uint16_t* positions = nullptr;
  std::int32_t* ranks = nullptr;
  std::int32_t* columns = nullptr;
};

/// A column to be sorted, and where its value is.
struct PlacedColumn {
  std::int32_t column;
  std::uint32_t place;
};

/// The arrays of a `HashmapAccumulator`. Between rows, `keys` and `values` are zero.
struct HashmapMemory {
  /// A power of two.
  Index slots = 0;
  std::uint32_t* keys = nullptr;
  void* values = nullptr;
  std::uint32_t* used = nullptr;
  /// Room to sort the keys.
  PlacedColumn* items = nullptr;
  PlacedColumn* spare = nullptr;
};

/// A row of B, and a bit for each row of a bundle that picks it.
struct PickedRow {
  std::uint32_t b_row;
  std::uint32_t rows;
};

/// The arrays of a `RowBundle`. Between bundles, `marks`, `flags` and the first `bundle_slots` of
/// `picks` are zero.
struct BundleMemory {
  /// A power of two, or 0 if rows are not bundled.
  Index width = 0;
  std::uint32_t* marks = nullptr;
  /// Whether a `marked_group` of columns may have a mark.
  std::uint8_t* flags = nullptr;
  PickedRow* picks = nullptr;
  /// For each entry of A the slot that it was the first to use, or -1.
  std::int16_t* used = nullptr;
  /// The marked columns in order, and their marks.
  std::uint32_t* listed_columns = nullptr;
  std::uint32_t* listed_marks = nullptr;
};

/// The arrays of a `SmootherBlock`, with room for so many entries and a vector more.
struct SmootherMemory {
  Index entries = 0;
  std::int32_t* offsets = nullptr;
  std::int32_t* columns = nullptr;
  void* values = nullptr;
};

/// What is left to write or to read; see tapes.hpp.
struct Tape {
  std::uint32_t* next = nullptr;
  std::uint32_t* end = nullptr;
};

struct alignas(cache_line_bytes) Workspace {
  WindowMemory window;
  HashmapMemory hashmap;
  BundleMemory bundle;
  SmootherMemory smoother;
  bool is_cleared = false;
};

/// Rows of B with the same `shape` hold the same columns, counted from their first.
struct RowShape {
  std::int32_t shape;
  std::int32_t first_column;
};

/// A row of C that has the columns of the row `back` before it, plus `shift`. None if `back` is 0.
struct Repeat {
  std::int32_t shift : 29;
  std::uint32_t back : 3;
};

/// See recording.hpp.
struct ProductRecord {
  /// For each row and one more, its first product.
  Indices starts;
  std::uint16_t* places = nullptr;
};

/// Counts of rows that did not fit the hashmap.
constexpr Index uncounted = -1;

/// How a task's rows of A become those of a Jacobi smoother.
enum class Smoothing { none, in_blocks, in_replay };

struct SpgemmTask {
  /// B's columns have 32 bits.
  SpgemmCall call;
  Smoothing smoothing = Smoothing::none;
  bool b_has_duplicates = false;
  Index longest_b_row = 0;
  /// See `Schedule`.
  bool is_scattered = false;
  /// See `Schedule`.
  bool is_restriction = false;
  /// See `Schedule`.
  Index listed_b_length = 0;
  /// Row i of B has entry i and no other, as in an aggregation.
  bool b_is_map = false;
  /// Whether `TinyRows` goes through the rows. None of them then repeats another, or is bundled.
  bool has_tiny_rows = false;
  /// B has no duplicates, and rows long enough to fill most of a vector.
  bool suits_masked_window = false;
  /// Rows that span more columns than this do not fit a window.
  Index window_limit = 0;
  /// Null where too few rows of B are alike.
  const RowShape* shapes = nullptr;
  Repeat* repeats = nullptr;
  ProductRecord record;
  Tape* tape = nullptr;
  /// Whether only the `uncounted` rows are left to count.
  bool is_retry = false;
  Range rows;
  Workspace* workspace = nullptr;

  /// Whether the row repeats another of this task.
  bool is_repeat(Index row) const {
    return repeats != nullptr && repeats[row].back != 0 && row - repeats[row].back >= rows.begin;
  }

  /// For a row of C with entries, whose columns are written.
  bool fits_window(Range c_row) const {
    return call.c.columns[c_row.end - 1] - call.c.columns[c_row.begin] < workspace->window.width;
  }
};

/// What the accumulators will have to hold.
struct RowCensus {
  Index widest_window = 0;
  Index most_keys = 0;
  bool has_uncounted = false;

  void join(const RowCensus& other) {
    widest_window = larger(widest_window, other.widest_window);
    most_keys = larger(most_keys, other.most_keys);
    has_uncounted = has_uncounted || other.has_uncounted;
  }
};

inline Index power_of_two_from(Index least) {
  return least <= 1 ? 1 : Index{2} << (63 - __builtin_clzll(static_cast<std::uint64_t>(least - 1)));
}

}  // namespace reprosparse::impl::host
