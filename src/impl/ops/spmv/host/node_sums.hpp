// Sums of a tile whose rows share their columns, as the unknowns of a mesh's node do.
//
// The elements of x that a node reads are copied side by side, a run at a time. Its rows are then
// dot products of contiguous arrays, and nothing is gathered.
#pragma once

#include "impl/ops/spmv/host/ordered_sums.hpp"

namespace reprosparse::impl::host {

template <class Isa, class Real>
class NodeSums {
 public:
  NodeSums(const TileHeader& header, const std::byte* data)
      : nodes_(reinterpret_cast<const NodeRows*>(data)), header_(header) {
    int row = 0;
    Row next{};
    for (int n = 0; n < header.runs; ++n) {
      next.length = nodes_[n].length;
      for (int r = 0; r < nodes_[n].rows; ++r) {
        rows_[row++] = next;
        next.first_value += next.length;
      }
      next.first_x += next.length;
    }
    std::fill_n(rows_ + row, Reals::width, Row{});
  }

  /// Reads up to `sum_lanes` values past the tile's.
  template <class Stored>
  REPROSPARSE_OUT_OF_LINE void run(const Stored* values, const Real* x, Real* sums) {
    copy_x(x);
    OrderedSums<Isa, Real>::run_rows(header_.rows, sums, [this, values](int r) REPROSPARSE_HOT {
      const Row row = rows_[r];
      return OrderedSums<Isa, Real>::lanes_of(row.length, [&](Index k, int lane) REPROSPARSE_HOT {
        if (lane == 0) {
          prefetch<Isa>(values + row.first_value + k, prefetch_bytes);
        }
        return Reals::convert(values + row.first_value + k + lane) *
               Reals::load(x_ + row.first_x + k + lane);
      });
    });
  }

 private:
  using Reals = LaneSimd<Isa, Real>;

  struct Row {
    int first_value;
    int first_x;
    int length;
  };

  void copy_x(const Real* x) {
    const auto* runs = reinterpret_cast<const std::int32_t*>(nodes_ + header_.runs);
    Real* to = x_;
    for (int n = 0; n < header_.runs; ++n) {
      const NodeRows node = nodes_[n];
      prefetch<Isa>(runs, prefetch_bytes / 4);
      with_small_size(node.run_length, [&](auto length) REPROSPARSE_HOT {
        for (int r = 0; r < node.runs; ++r, to += length) {
          prefetch<Isa>(x + *runs, x_prefetch_bytes);
          std::memcpy(to, x + *runs++, length * sizeof(Real));
        }
      });
    }
    std::fill_n(to, sum_lanes, Real{0});
  }

  const NodeRows* nodes_;
  TileHeader header_;
  Row rows_[tile_rows + Reals::width];
  alignas(cache_line_bytes) Real x_[tile_entries + sum_lanes];
};

}  // namespace reprosparse::impl::host
