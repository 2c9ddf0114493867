// An SpMV's operands, typed, and its rows as row_sums.hpp wants them.
#pragma once

#include "impl/launch/gpu/row_sums.hpp"
#include "impl/ops/spmv/gpu/tiles.hpp"
#include "impl/ops/spmv/gpu/unproved_rows.hpp"
#include "impl/ops/spmv/kernel.hpp"

namespace reprosparse::impl::gpu {

template <class Scalar, class SumType, Calls For = Calls::any>
struct SpmvProduct : SpmvBody<Scalar, For> {
  using Sum = SumType;
  using SpmvBody<Scalar, For>::SpmvBody;

  /// Ends a row whose entries are [begin, end).
  REPROSPARSE_DEVICE void finish(Index row, int vector, const typename Sum::Partial& sum,
                                 Index begin, Index end) const {
    this->store(row, vector, Sum::finish(sum, begin, end, this->terms(row, vector)));
  }
};

template <class Product>
using MatrixRows = BodyRows<SpmvBody<typename Product::Scalar, Calls::any>, typename Product::Sum>;

/// The long rows, from the sums of their chunks.
template <class Product>
struct ChunkedRows {
  static constexpr const char* label = "ReproSparse::spmv::finish_long_rows";
  using Sum = typename Product::Sum;
  using Partial = typename Sum::Partial;

  struct Row {
    typename MatrixRows<Product>::Row entries;
    const LongRows& list;
    Index begin;
    Index end;

    REPROSPARSE_DEVICE Partial operator()(Index chunk) const {
      return static_cast<const Partial*>(list.chunk_sums)[list.slot(
          entries.begin + chunk * chunk_terms, chunk == 0, entries.vector)];
    }
    REPROSPARSE_DEVICE auto whole() const { return entries; }
  };

  MatrixRows<Product> matrix;
  LongRows list;
  UnprovedRows<typename Sum::Result> unproved;

  REPROSPARSE_DEVICE Index count() const { return *list.count; }
  REPROSPARSE_DEVICE Row row(Index i, int vector) const {
    const auto entries = matrix.row(list.rows[i], vector);
    return {entries, list, 0, divide_up<Index>(entries.end - entries.begin, chunk_terms)};
  }
  template <class Gpu>
  REPROSPARSE_DEVICE bool hand_over(const typename MatrixRows<Product>::Row& row) const {
    return unproved.template take<Gpu>(row.row, row.vector, {row.begin, row.end});
  }
};

}  // namespace reprosparse::impl::gpu
