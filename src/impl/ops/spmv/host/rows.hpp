// One worker's part of an SpMV.
//
// A tile goes through three short passes in the first-level cache: its indices are decoded, its
// products formed, and its rows summed. Each pass has its own variants (index width and code;
// scalar and stride; summation), so they add up rather than multiply. The columns of a multivector
// repeat the last two passes, and A comes from memory once. Real values have short cuts that merge
// passes: for longer rows, for stencils, for nodes, and for multivectors.
#pragma once

#include "impl/ops/spmv/host/exact_sums.hpp"
#include "impl/ops/spmv/host/node_sums.hpp"
#include "impl/ops/spmv/host/ordered_sums.hpp"
#include "impl/ops/spmv/host/products.hpp"
#include "impl/ops/spmv/host/stencil_sums.hpp"
#include "impl/ops/spmv/host/wide_sums.hpp"

namespace reprosparse::impl::host {

template <class Isa, class Scalar>
class SpmvRows {
 public:
  explicit SpmvRows(const SpmvCall& call) : call_(call), last_(call) {}

  void run_plain(Range rows, SharedRows& shared) {
    while (rows.begin < rows.end) {
      tile_.take_rows(call_.a, rows);
      if (tile_.rows == 0) {
        run_long_row(rows.begin++, shared);
      } else {
        tile_.take_columns(call_.a);
        run_tile(rows.begin);
        rows.begin += tile_.rows;
      }
    }
  }

  void run_encoded(Range rows, const std::byte* code, SharedRows& shared) {
    for (Index entry = call_.a.offsets[rows.begin]; rows.begin < rows.end;) {
      const auto& header = *reinterpret_cast<const TileHeader*>(code);
      const std::byte* data = code + sizeof(header);
      code = data + header.bytes;
      prefetch<Isa>(code, 0);
      prefetch<Isa>(code, cache_line_bytes);
      if (header.mode == TileMode::plain) {
        run_plain({rows.begin, rows.begin + header.rows}, shared);
        entry = call_.a.offsets[rows.begin + header.rows];
      } else if (const Range entries{entry, entry + header.entries};
                 !run_nodes(rows.begin, entries, header, data) &&
                 !run_stencil(rows.begin, entries, header, data)) {
        tile_.decode(call_.a, rows.begin, entry, header, data);
        run_tile(rows.begin);
      }
      rows.begin += header.rows;
      entry += header.entries;
    }
  }

  Scalar ordered_sum(Range entries, Index column) {
    const Index branch = branch_terms(entries.end - entries.begin);
    ChunkSum<Scalar> root;
    if (branch > chunk_terms) {
      for (Index begin = entries.begin; begin < entries.end; begin += branch) {
        root.add(ordered_sum({begin, smaller(begin + branch, entries.end)}, column));
      }
      return root.sum();
    }
    for (; entries.begin < entries.end; entries.begin += tile_entries) {
      take_chunks(entries);
      sum_rows(tile_values(), column);
      for (int chunk = 0; chunk < tile_.rows; ++chunk) {
        root.add(sum_of(chunk));
      }
    }
    return root.sum();
  }

  ExactSum exact_sum(Range entries, Index column) {
    ExactSum sum{};
    for (; entries.begin < entries.end; entries.begin += tile_entries) {
      take_chunks(entries);
      products_.of_tile(tile_, tile_values(), call_, column);
      add_exactly(tile_, products_, sum);
    }
    return sum;
  }

 private:
  using Real = RealOf<Scalar>;
  static constexpr int parts = ScalarTraits<Scalar>::parts;

  bool has_wide_sums() const {
    if (call_.x.cols == 1 || call_.summation != Summation::ordered || tile_.columns == nullptr) {
      return false;
    }
    return call_.x.col_stride == 1 ||
           (call_.x.row_stride == 1 && !(Isa::has_fast_gather && tile_.looks_scattered()));
  }

  /// Calls `use` with the values of these entries: as floats, if the loops can read those in place.
  template <class Use>
  REPROSPARSE_HOT void with_values(Range entries, const Use& use) {
    if constexpr (std::is_same_v<Scalar, double>) {
      if (call_.is_mixed && call_.value_order.data == nullptr) {
        return use(static_cast<const float*>(call_.values) + entries.begin);
      }
    }
    use(values_of(entries));
  }

  REPROSPARSE_OUT_OF_LINE void run_tile(Index first_row) {
    const auto run_columns = [&](const auto* values, Index column) {
      for (; column < call_.y.cols; ++column) {
        sum_rows(values, column);
        store(first_row, column, tile_.rows);
      }
    };
    if constexpr (!is_complex<Scalar>) {
      if (has_wide_sums()) {
        const Scalar* values = tile_values();
        return run_columns(values, WideSums<Isa, Real>(call_, tile_, values, first_row).run());
      }
    }
    with_values({tile_.first_entry, tile_.first_entry + tile_.entries},
                [&](const auto* values) { run_columns(values, 0); });
  }

  /// Whether the loops that go straight from entries to sums apply. They read a little ahead.
  bool can_fuse(Index end_entry) const {
    return call_.x.row_stride == 1 && end_entry + sum_lanes <= call_.a.nnz;
  }

  // These two return false if the tile has to be decoded.

  bool run_nodes([[maybe_unused]] Index first_row, [[maybe_unused]] Range entries,
                 [[maybe_unused]] const TileHeader& header,
                 [[maybe_unused]] const std::byte* data) {
    if constexpr (!is_complex<Scalar>) {
      if (header.mode == TileMode::nodes && call_.summation == Summation::ordered &&
          can_fuse(entries.end)) {
        NodeSums<Isa, Real> nodes(header, data);
        with_values(entries, [&](const auto* values) {
          for (Index column = 0; column < call_.y.cols; ++column) {
            nodes.run(values, &Strided<const Real>(call_.x)(0, column), sums_[0]);
            store(first_row, column, header.rows);
          }
        });
        return true;
      }
    }
    return false;
  }

  bool run_stencil([[maybe_unused]] Index first_row, [[maybe_unused]] Range entries,
                   [[maybe_unused]] const TileHeader& header,
                   [[maybe_unused]] const std::byte* data) {
    if constexpr (!is_complex<Scalar>) {
      const StencilSums<Isa, Real> stencil(header, data);
      if (can_fuse(entries.end) && stencil.pays_off()) {
        with_values(entries, [&](const auto* values) {
          for (Index column = 0; column < call_.y.cols; ++column) {
            const Real* x = &Strided<const Real>(call_.x)(0, column);
            if (!stencil.run(call_.summation, values, x, sums_[0])) {
              tile_.decode(call_.a, first_row, entries.begin, header, data);
              sum_rows(values, column);
            }
            store(first_row, column, header.rows);
          }
        });
        return true;
      }
    }
    return false;
  }

  REPROSPARSE_OUT_OF_LINE void run_long_row(Index row, SharedRows& shared) {
    const Range entries{call_.a.offsets[row], call_.a.offsets[row + 1]};
    if (shared.take(row, entries.end - entries.begin)) {
      return;
    }
    for (Index column = 0; column < call_.y.cols; ++column) {
      last_(row, column,
            call_.summation == Summation::exact
                ? exact_sum(entries, column).template round<Scalar>()
                : ordered_sum(entries, column));
    }
  }

  void take_chunks(Range entries) {
    tile_.cut_into_chunks(entries);
    tile_.take_columns(call_.a);
  }

  const Scalar* tile_values() {
    return values_of({tile_.first_entry, tile_.first_entry + tile_.entries});
  }

  /// A tile's values: in order, and widened and conjugated if need be.
  const Scalar* values_of(Range entries) {
    const Indices order = call_.value_order;
    if (order.data == nullptr && !call_.is_mixed && !(is_complex<Scalar> && call_.conjugate)) {
      return static_cast<const Scalar*>(call_.values) + entries.begin;
    }
    if constexpr (has_double_parts<Scalar>) {
      if (call_.is_mixed) {
        return staged<SingleOf<Scalar>>(entries);
      }
    }
    return staged<Scalar>(entries);
  }

  template <class Stored>
  const Scalar* staged(Range entries) {
    const auto* const values = static_cast<const Stored*>(call_.values);
    const Indices order = call_.value_order;
    const bool conjugate = call_.conjugate;
    for (Index k = entries.begin; k < entries.end; ++k) {
      staged_values_[k - entries.begin] =
          conjugate_if(conjugate, widened_to<Scalar>(values[order.or_identity(k)]));
    }
    std::fill_n(staged_values_ + (entries.end - entries.begin), sum_lanes, Scalar{});
    return staged_values_;
  }

  template <class Stored>
  REPROSPARSE_OUT_OF_LINE void sum_rows(const Stored* values, Index column) {
    if constexpr (!is_complex<Scalar>) {
      const int least_length = Isa::has_fast_gather ? least_gathered_row : least_fused_row;
      if (call_.summation == Summation::ordered && tile_.entries >= least_length * tile_.rows &&
          tile_.columns != nullptr && can_fuse(tile_.first_entry + tile_.entries)) {
        OrderedSums<Isa, Real>::run_fused(tile_, values, &Strided<const Real>(call_.x)(0, column),
                                          sums_[0]);
        return;
      }
    }
    products_.of_tile(tile_, values, call_, column);
    for (int part = 0; part < parts; ++part) {
      if (call_.summation == Summation::exact) {
        ExactSums<Isa, Real>(tile_, products_.part(part)).round(sums_[part]);
      } else {
        OrderedSums<Isa, Real>::run(tile_, products_.part(part), sums_[part]);
      }
    }
  }

  REPROSPARSE_HOT Scalar sum_of(int row) const {
    if constexpr (is_complex<Scalar>) {
      return {sums_[0][row], sums_[1][row]};
    } else {
      return sums_[0][row];
    }
  }

  void store(Index first_row, Index column, int rows) const {
    if (last_.only_stores() && call_.y.row_stride == 1) {
      Scalar* __restrict const y = &Strided<Scalar>(call_.y)(first_row, column);
      for (int row = 0; row < rows; ++row) {
        y[row] = canonical(sum_of(row));
      }
    } else {
      const LastStep<Scalar> last = last_;
      for (int row = 0; row < rows; ++row) {
        last(first_row + row, column, sum_of(row));
      }
    }
  }

  const SpmvCall& call_;
  LastStep<Scalar> last_;
  Tile<Isa> tile_;
  Products<Isa, Scalar> products_;
  alignas(cache_line_bytes) Real sums_[parts][tile_rows + vector_padding];
  Scalar staged_values_[tile_entries + sum_lanes];
};

}  // namespace reprosparse::impl::host
