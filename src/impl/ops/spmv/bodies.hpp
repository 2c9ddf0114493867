// An SpMV as a body of `sum_rows`, for CSR and for blocks. These serve every call on every back
// end.
#pragma once

#include "impl/launch/bodies.hpp"
#include "impl/numerics/divisor.hpp"
#include "impl/ops/spmv/last_step.hpp"

namespace reprosparse::impl {

/// A matrix's values, in the type of the vectors.
template <class Scalar, Calls For>
struct StoredValues {
  const void* data;
  bool is_mixed;
  bool conjugate;

  explicit StoredValues(const SpmvCall& call)
      : data(call.values), is_mixed(call.is_mixed), conjugate(call.conjugate) {}

  static constexpr bool has_any_type = For == Calls::any || For == Calls::one_value;

  REPROSPARSE_INLINE bool are_ones() const {
    return has_any_type && !is_complex<Scalar> && data == nullptr;
  }
  REPROSPARSE_INLINE bool are_single() const {
    return For == Calls::mixed || (has_any_type && has_double_parts<Scalar> && is_mixed);
  }

  REPROSPARSE_INLINE Scalar operator[](Index k) const {
    if (are_ones()) {
      return one<Scalar>();
    }
    return conjugate_if(
        conjugate, are_single() ? widened_to<Scalar>(static_cast<const SingleOf<Scalar>*>(data)[k])
                                : static_cast<const Scalar*>(data)[k]);
  }
};

template <class Value, Calls For>
struct SpmvBody {
  static constexpr const char* label = "ReproSparse::spmv::direct";
  using Scalar = Value;

  /// The products of the entries with one vector.
  struct Terms {
    Indices columns;
    StoredValues<Scalar, For> values;
    Indices value_order;
    const Scalar* x;
    Index x_stride;

    REPROSPARSE_INLINE Scalar operator()(Index k) const {
      return multiply(values[value_order.or_identity(k)], x[columns[k] * x_stride]);
    }
  };

  Pattern a;
  StoredValues<Scalar, For> values;
  Indices value_order;
  Strided<const Scalar> x;
  LastStep<Scalar, For> last;

  explicit SpmvBody(const SpmvCall& call)
      : a(call.a), values(call), value_order(call.value_order), x(call.x), last(call) {}

  REPROSPARSE_INLINE Range entries(Index row) const { return {a.offsets[row], a.offsets[row + 1]}; }
  REPROSPARSE_INLINE Terms terms(Index /*row*/, Index vector) const {
    return {a.columns, values, value_order, &x(0, vector), x.row_stride};
  }
  REPROSPARSE_INLINE void store(Index row, Index vector, Scalar sum) const {
    last(row, vector, sum);
  }
};

/// For any call, with CSR as blocks of 1 x 1. Term k of a row is in column `k % blocks.cols` of the
/// matrix's block `k / blocks.cols`.
template <class Value>
struct BlockSpmvBody {
  static constexpr const char* label = "ReproSparse::spmv::direct_blocks";
  using Scalar = Value;

  struct Terms {
    typename SpmvBody<Scalar, Calls::any>::Terms of;
    Blocks blocks;
    Divisor block_cols;
    Index first_value;

    REPROSPARSE_INLINE Scalar operator()(Index k) const {
      const Index block = block_cols.quotient(k);
      const auto c = static_cast<int>(k - block * blocks.cols);
      return multiply(of.values[of.value_order.or_identity(block) * blocks.entries() + first_value +
                                Index{c} * blocks.col_step()],
                      of.x[(of.columns[block] * blocks.cols + c) * of.x_stride]);
    }
  };

  SpmvBody<Scalar, Calls::any> of_blocks;
  Blocks blocks;
  Divisor block_rows;
  Divisor block_cols;

  explicit BlockSpmvBody(const SpmvCall& call)
      : of_blocks(call), blocks(call.blocks), block_rows(blocks.rows), block_cols(blocks.cols) {}

  REPROSPARSE_INLINE Range entries(Index row) const {
    const Range own = of_blocks.entries(block_rows.quotient(row));
    return {own.begin * blocks.cols, own.end * blocks.cols};
  }
  REPROSPARSE_INLINE Terms terms(Index row, Index vector) const {
    const Index block_row = block_rows.quotient(row);
    return {of_blocks.terms(block_row, vector), blocks, block_cols,
            (row - block_row * blocks.rows) * blocks.row_step()};
  }
  REPROSPARSE_INLINE void store(Index row, Index vector, Scalar sum) const {
    of_blocks.store(row, vector, sum);
  }
};

/// Calls `sum(counts, body)` with the body that suits a call.
template <class Scalar, class Sum>
void with_body(const SpmvCall& call, const Sum& sum) {
  const RowCounts counts{call.y.rows, call.a.nnz * call.blocks.entries(), call.x.cols};
  if (call.kind() == Calls::plain && !call.blocks.exist()) {
    sum(counts, SpmvBody<Scalar, Calls::plain>(call));
  } else {
    sum(counts, BlockSpmvBody<Scalar>(call));
  }
}

}  // namespace reprosparse::impl
