// One worker's part of an SpMV.
//
// A tile goes through three short passes in the first-level cache: its indices are decoded, its
// products formed, and its rows summed. Each pass has its own variants (index width and code;
// scalar and stride; summation), so they add up rather than multiply. The columns of a multivector
// repeat the last two passes, and A comes from memory once.
#pragma once

#include "impl/host/spmv/exact_sums.hpp"
#include "impl/host/spmv/ordered_sums.hpp"
#include "impl/host/spmv/products.hpp"

namespace reprosparse::impl::host {

template <class Isa, class Scalar>
class SpmvRows {
 public:
  explicit SpmvRows(const SpmvCall& call)
      : call_(call),
        update_(bit_cast<Scalar>(call.alpha), bit_cast<Scalar>(call.beta)),
        only_stores_(is_one(bit_cast<Scalar>(call.alpha)) && is_zero(bit_cast<Scalar>(call.beta))) {
  }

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
    while (rows.begin < rows.end) {
      const auto& header = *reinterpret_cast<const TileHeader*>(code);
      const std::byte* data = code + sizeof(header);
      if (header.mode == TileMode::plain) {
        run_plain({rows.begin, rows.begin + header.rows}, shared);
      } else {
        tile_.decode(call_.a, rows.begin, header, data);
        run_tile(rows.begin);
      }
      rows.begin += header.rows;
      code = data + header.bytes;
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
      multiply_chunks(entries, column);
      sum_rows();
      for (int chunk = 0; chunk < tile_.rows; ++chunk) {
        root.add(sum_of(chunk));
      }
    }
    return root.sum();
  }

  ExactSum exact_sum(Range entries, Index column) {
    ExactSum sum{};
    for (; entries.begin < entries.end; entries.begin += tile_entries) {
      multiply_chunks(entries, column);
      add_exactly(tile_, products_, sum);
    }
    return sum;
  }

 private:
  using Real = RealOf<Scalar>;
  static constexpr int parts = ScalarTraits<Scalar>::parts;

  REPROSPARSE_OUT_OF_LINE void run_tile(Index first_row) {
    const Scalar* values = tile_values();
    for (Index column = 0; column < call_.y.cols; ++column) {
      products_.of_tile(tile_, values, call_, column);
      sum_rows();
      store(&Strided<Scalar>(call_.y)(first_row, column), tile_.rows);
    }
  }

  REPROSPARSE_OUT_OF_LINE void run_long_row(Index row, SharedRows& shared) {
    const Range entries{call_.a.offsets[row], call_.a.offsets[row + 1]};
    if (shared.take(row, entries.end - entries.begin)) {
      return;
    }
    for (Index column = 0; column < call_.y.cols; ++column) {
      update_(call_.summation == Summation::exact
                  ? exact_sum(entries, column).template round<Scalar>()
                  : ordered_sum(entries, column),
              Strided<Scalar>(call_.y)(row, column));
    }
  }

  REPROSPARSE_OUT_OF_LINE void multiply_chunks(Range entries, Index column) {
    tile_.cut_into_chunks(entries);
    tile_.take_columns(call_.a);
    products_.of_tile(tile_, tile_values(), call_, column);
  }

  /// The tile's values, in order and conjugated if need be.
  const Scalar* tile_values() {
    const auto* values = static_cast<const Scalar*>(call_.values);
    const Indices order = call_.value_order;
    const bool conjugate = is_complex<Scalar> && call_.conjugate;
    const Index first = tile_.first_entry;
    if (order.data == nullptr && !conjugate) {
      return values + first;
    }
    for (int k = 0, count = tile_.entries; k < count; ++k) {
      staged_values_[k] = conjugate_if(conjugate, values[order.or_identity(first + k)]);
    }
    return staged_values_;
  }

  void sum_rows() {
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

  void store(Scalar* __restrict y, int rows) const {
    const Index stride = call_.y.row_stride;
    if (only_stores_ && stride == 1) {
      for (int row = 0; row < rows; ++row) {
        y[row] = canonical(sum_of(row));
      }
    } else {
      const Update<Scalar> update = update_;
      for (int row = 0; row < rows; ++row) {
        update(sum_of(row), y[row * stride]);
      }
    }
  }

  const SpmvCall& call_;
  Update<Scalar> update_;
  bool only_stores_;
  Tile<Isa> tile_;
  Products<Isa, Scalar> products_;
  alignas(cache_line_bytes) Real sums_[parts][tile_rows + vector_padding];
  Scalar staged_values_[tile_entries];
};

}  // namespace reprosparse::impl::host
