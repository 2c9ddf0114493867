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

/// Gives a thread to each vector of each long row, if none has more than `tuning::few_chunks`.
template <class Scalar>
struct AddFewChunks {
  using Sum = OrderedSum<Scalar>;
  static constexpr const char* label = "ReproSparse::spmv::add_few_chunks";
  static constexpr int team_size = 128;
  static constexpr int teams_per_unit = 4;
  using Scratch = NoScratch;

  ChunkedRows<SpmvProduct<Scalar, Sum>> rows;
  Index count;
  int vectors;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& /*scratch*/) const {
    if (const Index i = team.index() * team_size + team.rank(); i < count * vectors) {
      const auto row = rows.row(i / vectors, static_cast<int>(i % vectors));
      row.whole().store(
          chunk_sum<Sum, Source::memory>(team.template group<1>(), static_cast<int>(row.end), row));
    }
  }
};

}  // namespace reprosparse::impl::gpu
