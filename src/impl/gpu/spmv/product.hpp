// An SpMV's operands, typed, and its rows as row_sums.hpp wants them.
#pragma once

#include "impl/backend.hpp"
#include "impl/gpu/spmv/tiles.hpp"
#include "impl/gpu/spmv/unproved_rows.hpp"
#include "impl/gpu/sums.hpp"

namespace reprosparse::impl::gpu {

/// The products of a matrix's entries with one vector.
template <class Scalar>
struct Terms {
  Indices columns;
  const Scalar* values;
  Indices value_order;
  bool conjugate;
  const Scalar* x;
  Index x_stride;

  REPROSPARSE_INLINE Scalar operator()(Index k) const {
    return multiply(conjugate_if(conjugate, values[value_order.or_identity(k)]),
                    x[columns[k] * x_stride]);
  }
};

template <class Scalar, class SumType>
struct SpmvProduct {
  using Sum = SumType;
  using Partial = typename Sum::Partial;

  Pattern a;
  const Scalar* values;
  Indices value_order;
  bool conjugate;
  Strided<const Scalar> x;
  Strided<Scalar> y;
  Update<Scalar> update;

  explicit SpmvProduct(const SpmvCall& call)
      : a(call.a),
        values(static_cast<const Scalar*>(call.values)),
        value_order(call.value_order),
        conjugate(call.conjugate),
        x(call.x),
        y(call.y),
        update(bit_cast<Scalar>(call.alpha), bit_cast<Scalar>(call.beta)) {}

  REPROSPARSE_DEVICE Terms<Scalar> terms(int vector) const {
    return {a.columns, values, value_order, conjugate, &x(0, vector), x.row_stride};
  }

  /// Ends a row whose entries are [begin, end).
  REPROSPARSE_DEVICE void store(Index row, int vector, const Partial& sum, Index begin,
                                Index end) const {
    update(Sum::finish(sum, begin, end, terms(vector)), y(row, vector));
  }
};

/// Every row of the matrix, from its entries.
template <class Product>
struct MatrixRows {
  static constexpr const char* label = "ReproSparse::spmv::direct";
  using Sum = typename Product::Sum;

  struct Row {
    const Product& product;
    Index row;
    int vector;
    Index begin;
    Index end;

    REPROSPARSE_DEVICE auto terms() const { return product.terms(vector); }
    REPROSPARSE_DEVICE auto operator()(Index k) const { return terms()(k); }
    REPROSPARSE_DEVICE Row whole() const { return *this; }
    REPROSPARSE_DEVICE void store_rounded(typename Sum::Result sum) const {
      product.update(sum, product.y(row, vector));
    }
    REPROSPARSE_DEVICE void store(const typename Sum::Partial& sum) const {
      product.store(row, vector, sum, begin, end);
    }
  };

  Product product;

  REPROSPARSE_DEVICE Index count() const { return product.a.rows; }
  REPROSPARSE_DEVICE Row row(Index i, int vector) const {
    return {product, i, vector, product.a.offsets[i], product.a.offsets[i + 1]};
  }
  template <class Gpu>
  REPROSPARSE_DEVICE bool hand_over(const Row& /*row*/) const {
    return false;
  }
};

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
