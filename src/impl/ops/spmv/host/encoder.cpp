#include <algorithm>
#include <cstring>
#include <numeric>

#include "impl/ops/spmv/host/compressed_pattern.hpp"

namespace reprosparse::impl::host {
namespace {

/// A row is compared with this many of the latest shapes.
constexpr int remembered_shapes = 12;

class CodeWriter {
 public:
  explicit CodeWriter(std::byte* code) : code_(code) {}

  template <class T>
  void append(const T* data, std::size_t count) {
    std::memcpy(code_ + size_, data, count * sizeof(T));
    size_ += count * sizeof(T);
  }

  std::size_t size() const { return size_; }

  void add_plain_rows(Index rows) { plain_rows_ += static_cast<std::int32_t>(rows); }

  void begin_tile(const TileHeader& header) {
    finish();
    append(&header, 1);
  }

  std::size_t finish() {
    if (plain_rows_ > 0) {
      const TileHeader header{plain_rows_, 0, 0, TileMode::plain, 0};
      append(&header, 1);
      plain_rows_ = 0;
    }
    return size_;
  }

 private:
  std::byte* code_;
  std::size_t size_ = 0;
  std::int32_t plain_rows_ = 0;
};

/// The most rows from `rows.begin` on that fit a tile: none, if the first is longer than a chunk.
struct PlainTile {
  int rows = 0;
  int entries = 0;
  int offsets[tile_rows + 1];
  std::int32_t columns[tile_entries];

  PlainTile(const Pattern& a, Range range) {
    const Index first = a.offsets[range.begin];
    offsets[0] = 0;
    while (rows < smaller<Index>(tile_rows, range.end - range.begin)) {
      const Index end = a.offsets[range.begin + rows + 1] - first;
      if (end > tile_entries || end - entries > chunk_terms) {
        break;
      }
      offsets[++rows] = entries = static_cast<int>(end);
    }
    const Indices from = a.columns;
    for (int k = 0, count = entries; k < count; ++k) {
      columns[k] = static_cast<std::int32_t>(from[first + k]);
    }
  }

  TileHeader header(TileMode mode, int bytes, int runs) const {
    return {rows, static_cast<std::uint16_t>(bytes), static_cast<std::uint16_t>(entries), mode,
            static_cast<std::uint16_t>(runs)};
  }
};

class ShapeCode {
 public:
  /// Gives up once the code is longer than `limit`.
  bool encode(const PlainTile& tile, int limit) {
    for (int row = 0; row < tile.rows && bytes() <= limit; ++row) {
      add_row(tile.columns + tile.offsets[row], tile.offsets[row + 1] - tile.offsets[row]);
    }
    return bytes() <= limit;
  }

  void write(const PlainTile& tile, CodeWriter& writer) const {
    writer.begin_tile(tile.header(TileMode::shapes, bytes(), run_count_));
    writer.append(runs_, run_count_);
    writer.append(shapes_, shape_entries_);
  }

 private:
  int bytes() const {
    return static_cast<int>(run_count_ * sizeof(RowRun) + shape_entries_ * sizeof(std::int32_t));
  }

  bool has_shape(const RowRun& run, const std::int32_t* columns, int length) const {
    const std::int32_t* shape = shapes_ + run.shape;
    if (run.length != length ||
        (length > 0 && shape[length - 1] != columns[length - 1] - *columns)) {
      return false;
    }
    std::int32_t difference = 0;
    for (int k = 0; k < length; ++k) {
      difference |= shape[k] ^ (columns[k] - columns[0]);
    }
    return difference == 0;
  }

  bool extend(RowRun& run, std::int32_t first_column) {
    const Index step = Index{first_column} - run.first_column - Index{run.step} * (run.rows - 1);
    if (run.rows == 1 ? step != static_cast<std::int16_t>(step) : step != run.step) {
      return false;
    }
    run.step = static_cast<std::int16_t>(step);
    ++run.rows;
    return true;
  }

  void add_row(const std::int32_t* columns, int length) {
    RowRun run{length > 0 ? columns[0] : 0, 0, 1, static_cast<std::uint16_t>(length),
               static_cast<std::uint16_t>(shape_entries_)};
    for (int r = run_count_ - 1; r >= larger(0, run_count_ - remembered_shapes); --r) {
      if (has_shape(runs_[r], columns, length)) {
        if (r != run_count_ - 1 || !extend(runs_[r], run.first_column)) {
          run.shape = runs_[r].shape;
          runs_[run_count_++] = run;
        }
        return;
      }
    }
    runs_[run_count_++] = run;
    for (int k = 0; k < length; ++k) {
      shapes_[shape_entries_ + k] = columns[k] - run.first_column;
    }
    shape_entries_ += length;
  }

  RowRun runs_[tile_rows];
  std::int32_t shapes_[tile_entries];
  int run_count_ = 0;
  int shape_entries_ = 0;
};

class NodeCode {
 public:
  /// Fails if few rows share their columns, or if the code is longer than `limit`.
  bool encode(const PlainTile& tile, int limit) {
    int distinct = 0;
    for (int row = 0; row < tile.rows; ++row) {
      const std::int32_t* const columns = tile.columns + tile.offsets[row];
      const int length = tile.offsets[row + 1] - tile.offsets[row];
      if (row > 0 && nodes_[node_count_ - 1].length == length &&
          std::equal(columns, columns + length, columns - length)) {
        ++nodes_[node_count_ - 1].rows;
        continue;
      }
      distinct += length;
      // Without such rows, the first few tell.
      if (distinct > chunk_terms / 2 + tile.offsets[row] * most_distinct_percent / 100 + length) {
        return false;
      }
      add_node(columns, length);
    }
    return 100 * distinct <= most_distinct_percent * tile.entries && bytes() <= limit;
  }

  void write(const PlainTile& tile, CodeWriter& writer) const {
    writer.begin_tile(tile.header(TileMode::nodes, bytes(), node_count_));
    writer.append(nodes_, node_count_);
    writer.append(runs_, run_count_);
  }

 private:
  int bytes() const {
    return static_cast<int>(node_count_ * sizeof(NodeRows) + run_count_ * sizeof(std::int32_t));
  }

  void add_node(const std::int32_t* columns, int length) {
    int run = larger(length, 1);
    for (int k = 1; k < length && run > 1; ++k) {
      if (columns[k] != columns[k - 1] + 1 && k % run != 0) {
        run = std::gcd(run, k);
      }
    }
    nodes_[node_count_++] = {1, static_cast<std::uint16_t>(length),
                             static_cast<std::uint16_t>(length / run),
                             static_cast<std::uint16_t>(run)};
    for (int k = 0; k < length; k += run) {
      runs_[run_count_++] = columns[k];
    }
  }

  NodeRows nodes_[tile_rows];
  std::int32_t runs_[tile_entries];
  int node_count_ = 0;
  int run_count_ = 0;
};

class WindowCode {
 public:
  static int bytes(const PlainTile& tile) {
    return 4 * (column_windows + divide_up(tile.entries, 2));
  }

  /// Opens each window at the lowest column that is still outside.
  bool encode(const PlainTile& tile) {
    constexpr std::uint32_t width = 1U << column_window_bits;
    constexpr std::uint32_t none = 1U << 31;
    const int entries = tile.entries;
    std::uint32_t covered = 0;
    for (int window = 0;; ++window) {
      // Columns below `covered` wrap around to beyond `none`.
      std::uint32_t gap = none;
      for (int k = 0; k < entries; ++k) {
        gap = std::min(gap, static_cast<std::uint32_t>(tile.columns[k]) - covered);
      }
      if (gap == none) {
        return true;
      }
      if (window == column_windows) {
        return false;
      }
      const auto first = static_cast<std::int32_t>(covered + gap);
      firsts_[window] = first;
      // Later windows overwrite what is wrong here.
      for (int k = 0; k < entries; ++k) {
        const auto place = static_cast<std::uint16_t>(tile.columns[k] - first);
        places_[k] = tile.columns[k] >= first ? place + window * width : places_[k];
      }
      covered = std::min(covered + gap + width, none);
    }
  }

  void write(const PlainTile& tile, CodeWriter& writer) const {
    writer.begin_tile(tile.header(TileMode::windows, bytes(tile), 0));
    writer.append(firsts_, column_windows);
    writer.append(places_, 2 * divide_up(tile.entries, 2));
  }

 private:
  std::int32_t firsts_[column_windows] = {};
  std::uint16_t places_[tile_entries] = {};
};

/// A plan stays below a quarter of the matrix, with its segments counted in.
Index most_code_bytes(const Pattern& a, Range rows, const Encoding& encoding) {
  const Index entry_bytes = static_cast<Index>(encoding.value_bytes) + (a.columns.wide ? 8 : 4);
  const Index matrix_bytes = (a.offsets[rows.end] - a.offsets[rows.begin]) * entry_bytes +
                             (rows.end - rows.begin) * (a.offsets.wide ? 8 : 4);
  return matrix_bytes / 4 - matrix_bytes / 256;
}

void encode_tile(const PlainTile& tile, const Encoding& encoding, Index bytes_left,
                 CodeWriter& writer) {
  // The tile's header may have a plain record on either side.
  const auto allowed = static_cast<int>(
      smaller<Index>(bytes_left - Index{3 * sizeof(TileHeader)}, sizeof(tile.columns)));
  const int window_bytes = WindowCode::bytes(tile);
  if (NodeCode nodes; nodes.encode(tile, allowed)) {
    nodes.write(tile, writer);
  } else if (ShapeCode shapes; shapes.encode(tile, smaller(allowed, window_bytes / 2))) {
    shapes.write(tile, writer);
  } else if (WindowCode windows;
             encoding.with_windows && window_bytes <= allowed && windows.encode(tile)) {
    windows.write(tile, writer);
  } else {
    writer.add_plain_rows(tile.rows);
  }
}

}  // namespace

std::size_t room_for_code(const Pattern& a, Range rows, const Encoding& encoding) {
  return most_code_bytes(a, rows, encoding) / 4 * 4 + 2 * sizeof(TileHeader);
}

std::size_t encode_rows(const Pattern& a, Range rows, const Encoding& encoding, std::byte* code) {
  CodeWriter writer(code);
  const Index most_bytes = most_code_bytes(a, rows, encoding);
  while (rows.begin < rows.end) {
    const PlainTile tile(a, rows);
    if (tile.rows == 0) {
      writer.add_plain_rows(1);
    } else {
      encode_tile(tile, encoding, most_bytes - static_cast<Index>(writer.size()), writer);
    }
    rows.begin += larger(tile.rows, 1);
  }
  return writer.finish();
}

}  // namespace reprosparse::impl::host
