// New values of C from a record of the entry that each product goes to; see recording.hpp.
//
// It reads no column of B or C. Only a smoother needs a loop over the rows, whose ends the CPU
// cannot foresee.
#pragma once

#include "impl/ops/spgemm/host/listed_row.hpp"

namespace reprosparse::impl::host {

/// The products of some rows of a Jacobi smoother with a B that `b_is_map`, in order.
template <class Isa, class Scalar, class Visit>
REPROSPARSE_HOT inline void for_each_smoothed_product(const SpgemmTask& task, Range rows,
                                                      const Visit& visit) {
  const Factors<Isa> factors(task);
  const Smoother smoother = task.call.smoother;
  const auto* const a_values = static_cast<const Scalar*>(task.call.a_values);
  const auto* const b_values = static_cast<const Scalar*>(task.call.b_values);
  for (Index row = rows.begin; row < rows.end; ++row) {
    const SmootherRow<Scalar> smoothed(smoother, row);
    visit(multiply(one<Scalar>(), b_values[row]));
    for (auto [k, end] = factors.a_entries(row); k < end; ++k) {
      visit(multiply(smoothed(a_values[k]), b_values[factors.a_column(k)]));
    }
  }
}

template <class Isa, class Scalar>
void replay_rows(const SpgemmTask& task) {
  const Factors<Isa> factors(task);
  const auto* const a_values = static_cast<const Scalar*>(task.call.a_values);
  const auto* const b_values = static_cast<const Scalar*>(task.call.b_values);
  const Indices starts = task.record.starts;
  ListedRow<Isa, Scalar, Listed::values> list(task);
  for (Range rows{task.rows.begin, task.rows.begin}; rows.end < task.rows.end;) {
    rows = {rows.end, rows.end + 1};
    const Index first_product = starts[rows.begin];
    while (rows.end < task.rows.end &&
           starts[rows.end + 1] - first_product <= most_listed_products) {
      ++rows.end;
    }
    const Range entries{task.call.a.offsets[rows.begin], task.call.a.offsets[rows.end]};
    const Index first = task.call.c.offsets[rows.begin];
    const Index count = task.call.c.offsets[rows.end] - first;
    Scalar* const sums = static_cast<Scalar*>(task.call.c_values) + first;
    const std::uint16_t* places = task.record.places + first_product;
    const auto add_next = [&](Scalar product) REPROSPARSE_HOT {
      Scalar& sum = sums[static_cast<std::uint16_t>(*places++ - first)];
      sum = add(sum, product);
    };

    std::fill_n(sums, count, Scalar{});
    if (task.smoothing == Smoothing::in_replay) {
      for_each_smoothed_product<Isa, Scalar>(task, rows, add_next);
    } else if (task.listed_b_length > 0 && list.list_products(entries, most_listed_products)) {
      list.for_each_product(add_next);
    } else {
      const Index fetched_until =
          task.is_scattered || task.is_restriction ? task.call.a.nnz - 2 * b_rows_ahead : 0;
      for (Index k = entries.begin; k < entries.end; ++k) {
        if (k < fetched_until) {
          factors.prefetch_after(k, b_values);
        }
        const Scalar a = a_values[k];
        for (auto [q, end] = factors.b_entries(k); q < end; ++q) {
          add_next(multiply(a, b_values[q]));
        }
      }
    }
    for (Index e = 0; e < count; ++e) {
      sums[e] = canonical(sums[e]);
    }
  }
}

}  // namespace reprosparse::impl::host
