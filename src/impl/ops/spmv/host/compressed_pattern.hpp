// The short form in which an SpMV plan keeps a pattern.
//
// SpMV runs at the speed of memory, and a third of its bytes are indices. A plan cuts the rows into
// tiles and stores each in whichever of these ways is shortest. The code is a row of records, each
// a `TileHeader` and its data.
#pragma once

#include <cstddef>
#include <cstdint>

#include "impl/ops/spmv/host/tuning.hpp"
#include "impl/ops/spmv/kernel.hpp"

namespace reprosparse::impl::host {

enum class TileMode : std::uint16_t {
  /// No data: any number of rows, read from the matrix itself.
  plain,
  /// The first column of each window, then 16 bits for each entry: a window and a place in it.
  windows,
  /// `RowRun`s, then the shapes that they name. Stencils need next to no bytes this way.
  shapes,
  /// `NodeRows`, then the first column of each of their runs.
  nodes
};

struct TileHeader {
  std::int32_t rows;
  /// Of the data, a multiple of 4.
  std::uint16_t bytes;
  /// 0 in plain mode.
  std::uint16_t entries;
  TileMode mode;
  /// The number of `RowRun`s or `NodeRows`.
  std::uint16_t runs;
};

constexpr int column_windows = 8;
constexpr int column_window_bits = 13;

/// Rows of one shape, each `step` columns to the right of the one before. A shape lists a row's
/// columns less its first.
struct RowRun {
  std::int32_t first_column;
  std::int16_t step;
  std::uint16_t rows;
  std::uint16_t length;
  /// Where the shape starts among the tile's.
  std::uint16_t shape;
};

/// Rows with the same columns, which come in runs of adjacent ones.
struct NodeRows {
  std::uint16_t rows;
  std::uint16_t length;
  std::uint16_t runs;
  std::uint16_t run_length;
};

/// Decoders read up to a vector beyond the end of the code.
constexpr std::size_t code_padding = 64;

struct Encoding {
  std::size_t value_bytes;
  bool with_windows;
};

/// The most that the code of these rows can take, a multiple of 4.
std::size_t room_for_code(const Pattern& a, Range rows, const Encoding& encoding);
/// Writes the code of these rows, and returns its size.
std::size_t encode_rows(const Pattern& a, Range rows, const Encoding& encoding, std::byte* code);

}  // namespace reprosparse::impl::host
