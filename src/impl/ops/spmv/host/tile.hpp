// Neighbouring rows, none longer than a chunk, with their indices in one form whatever their
// source.
#pragma once

#include <cstdlib>

#include "impl/launch/host/simd.hpp"
#include "impl/ops/spmv/host/loops.hpp"

namespace reprosparse::impl::host {

template <class Isa>
class Tile {
 public:
  Index first_entry;
  int rows;
  int entries;
  /// Null if the columns need more than 32 bits. Valid ones follow them, if the matrix goes on.
  const std::int32_t* columns;
  /// Counted from `first_entry`, and followed by empty rows.
  alignas(cache_line_bytes) std::int32_t offsets[tile_rows + 2 * vector_padding];

  /// Takes rows from the start of `range`: none, if the first is longer than a chunk.
  void take_rows(const Pattern& a, Range range) {
    const auto most = static_cast<int>(smaller<Index>(tile_rows, range.end - range.begin));
    if (a.offsets.wide) {
      take_offsets(static_cast<const std::int64_t*>(a.offsets.data) + range.begin, most);
    } else {
      take_offsets(static_cast<const std::int32_t*>(a.offsets.data) + range.begin, most);
    }
    close();
  }

  /// Takes entries from the start of `range`, with each chunk as a row.
  void cut_into_chunks(Range range) {
    static_assert(tile_entries % chunk_terms == 0);
    first_entry = range.begin;
    const auto count = static_cast<int>(smaller<Index>(tile_entries, range.end - range.begin));
    rows = divide_up(count, chunk_terms);
    for (int row = 0; row <= rows; ++row) {
      offsets[row] = smaller(row * chunk_terms, count);
    }
    close();
  }

  void take_columns(const Pattern& a) {
    if (!a.columns.wide) {
      columns = static_cast<const std::int32_t*>(a.columns.data) + first_entry;
    } else if (a.cols > largest_int32) {
      columns = nullptr;
    } else {
      const auto* wide = static_cast<const std::int64_t*>(a.columns.data) + first_entry;
      for (int k = 0, count = entries; k < count; ++k) {
        decoded_[k] = static_cast<std::int32_t>(wide[k]);
      }
      std::fill_n(decoded_ + entries, sum_lanes, 0);
      columns = decoded_;
    }
  }

  void decode(const Pattern& a, Index first_row, Index entry, const TileHeader& header,
              const std::byte* data) {
    first_entry = entry;
    rows = header.rows;
    columns = decoded_;
    if (header.mode == TileMode::shapes) {
      decode_shapes(reinterpret_cast<const RowRun*>(data), header.runs);
      close();
    } else if (header.mode == TileMode::nodes) {
      decode_nodes(reinterpret_cast<const NodeRows*>(data), header.runs);
      close();
    } else {
      take_rows(a, {first_row, first_row + header.rows});
      decode_windows(reinterpret_cast<const std::int32_t*>(data));
    }
    std::fill_n(decoded_ + entries, sum_lanes, 0);
  }

  /// Judges by a few rows. It needs `columns`.
  bool looks_scattered() const {
    int far = 0;
    int samples = 0;
    for (int row = 0; row + 1 < rows && offsets[row + 1] < entries;
         row += 1 + rows / 4, ++samples) {
      far += std::abs(Index{columns[offsets[row + 1]]} - columns[offsets[row]]) >
             least_scattered_distance;
    }
    return 2 * far > samples;
  }

 private:
  /// Unsigned, because what is decoded past a row's end may overflow.
  using Integers = Simd<Isa, std::uint32_t>;

  template <class Offset>
  void take_offsets(const Offset* from, int most) {
    constexpr int block = 16;
    const Offset first = from[0];
    int row = 0;
    for (; row + block <= most && from[row + block] - first <= tile_entries; row += block) {
      prefetch<Isa>(from + row, prefetch_bytes / 4);
      if (from[row + block] - from[row] > chunk_terms && !fit_chunks(from + row, block)) {
        break;
      }
      std::int32_t local[block];
      for (int i = 0; i < block; ++i) {
        local[i] = static_cast<std::int32_t>(from[row + i] - first);
      }
      std::memcpy(offsets + row, local, sizeof(local));
    }
    for (; row < most && from[row + 1] - first <= tile_entries && fit_chunks(from + row, 1);
         ++row) {
      offsets[row] = static_cast<std::int32_t>(from[row] - first);
    }
    offsets[row] = static_cast<std::int32_t>(from[row] - first);
    first_entry = first;
    rows = row;
  }

  template <class Offset>
  REPROSPARSE_HOT static bool fit_chunks(const Offset* from, int count) {
    Offset longest = 0;
    for (int i = 0; i < count; ++i) {
      longest = larger<Offset>(longest, from[i + 1] - from[i]);
    }
    return longest <= chunk_terms;
  }

  void close() {
    entries = offsets[rows];
    std::fill_n(offsets + rows + 1, vector_padding, std::int32_t{entries});
  }

  void decode_shapes(const RowRun* runs, int run_count) {
    const auto* shapes = reinterpret_cast<const std::int32_t*>(runs + run_count);
    std::int32_t* offset = offsets;
    int entry = 0;
    for (int r = 0; r < run_count; ++r) {
      const RowRun run = runs[r];
      auto first = static_cast<std::uint32_t>(run.first_column);
      for (int row = 0; row < run.rows; ++row) {
        *offset++ = entry;
        for (int k = 0; k < run.length; k += Integers::width) {
          Integers::store(decoded_ + entry + k, Integers::load(shapes + run.shape + k) + first);
        }
        entry += run.length;
        first += run.step;
      }
    }
    *offset = entry;
  }

  void decode_nodes(const NodeRows* nodes, int node_count) {
    const auto* runs = reinterpret_cast<const std::int32_t*>(nodes + node_count);
    std::int32_t* offset = offsets;
    int entry = 0;
    for (int n = 0; n < node_count; ++n) {
      const NodeRows node = nodes[n];
      std::int32_t* const first_row = decoded_ + entry;
      for (int r = 0; r < node.runs; ++r, ++runs) {
        for (int k = 0; k < node.run_length; ++k) {
          first_row[r * node.run_length + k] = *runs + k;
        }
      }
      for (int row = 0; row < node.rows; ++row, entry += node.length) {
        *offset++ = entry;
        std::copy_n(first_row, row > 0 ? node.length : 0, decoded_ + entry);
      }
    }
    *offset = entry;
  }

  void decode_windows(const std::int32_t* firsts) {
    constexpr std::uint32_t place_mask = (1U << column_window_bits) - 1;
    const auto* places = reinterpret_cast<const std::uint16_t*>(firsts + column_windows);
    for (int k = 0, count = entries; k < count; k += Integers::width) {
      prefetch<Isa>(places + k, prefetch_bytes / 2);
      if constexpr (Isa::vector_bytes >= 4 * column_windows) {
        const auto place = Isa::widen(places + k);
        Integers::store(decoded_ + k,
                        Isa::look_up(firsts, place >> column_window_bits) + (place & place_mask));
      } else {
        for (int i = k; i < k + Integers::width; ++i) {
          const std::uint32_t first = firsts[places[i] >> column_window_bits];
          decoded_[i] = static_cast<std::int32_t>(first + (places[i] & place_mask));
        }
      }
    }
  }

  alignas(cache_line_bytes) std::int32_t decoded_[tile_entries + vector_padding];
};

}  // namespace reprosparse::impl::host
