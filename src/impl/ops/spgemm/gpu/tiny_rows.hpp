// Rows of C with a handful of products, a thread each. A sorted list beats a table at this size.
#pragma once

#include <type_traits>

#include "impl/ops/spgemm/gpu/bins.hpp"
#include "impl/ops/spgemm/gpu/walk.hpp"

namespace reprosparse::impl::gpu {

/// One list for each thread of a team, interleaved so that each has a bank of its own.
template <class Value, int TeamSize>
struct SortedLists {
  static constexpr bool has_values = !std::is_same_v<Value, NoValue>;

  Value sums[has_values ? tuning::tiny_products : 1][TeamSize];
  int columns[tuning::tiny_products][TeamSize];

  /// Adds a product to the thread's list of `count` entries, and returns the new count.
  REPROSPARSE_DEVICE int insert(int thread, int count, int column, Value product) {
    int place = count;
    int before = -1;
    REPROSPARSE_NO_UNROLL
    while (place > 0 && (before = columns[place - 1][thread]) > column) {
      --place;
    }
    if (before == column) {
      if constexpr (has_values) {
        sums[place - 1][thread] = add(sums[place - 1][thread], product);
      }
      return count;
    }
    REPROSPARSE_NO_UNROLL
    for (int i = count; i > place; --i) {
      columns[i][thread] = columns[i - 1][thread];
      if constexpr (has_values) {
        sums[i][thread] = sums[i - 1][thread];
      }
    }
    columns[place][thread] = column;
    if constexpr (has_values) {
      sums[place][thread] = add(Value{}, product);
    }
    return count + 1;
  }

  /// Builds the row of `entries` entries of A from `begin`, and returns its length. Its time is the
  /// latency of its loads, so entries and products are loaded a batch at a time.
  REPROSPARSE_DEVICE int build(int thread, const Factors& factors, const Values<Value>& values,
                               Index begin, int entries) {
    int count = 0;
    REPROSPARSE_NO_UNROLL
    for (int first = 0; first < entries; first += batch) {
      Products products{};
      REPROSPARSE_UNROLL
      for (int e = 0; e < batch; ++e) {
        const Index entry = begin + smaller(first + e, entries - 1);
        const Span span = factors.span(entry);
        if constexpr (has_values) {
          products.factors[e] = values.a[entry];
        }
        products.starts[e] = products.count;
        products.shifts[e] = span.begin - products.count;
        products.count += first + e < entries ? span.length : 0;
      }
      REPROSPARSE_NO_UNROLL
      for (int done = 0; done < products.count; done += batch) {
        count = insert_batch(thread, count, factors, values, products, done);
      }
    }
    return count;
  }

 private:
  static constexpr int batch = tuning::steps_ahead;

  /// The products of a batch of A's entries. Those of entry e are numbered from `starts[e]`, and
  /// product p is with B's entry `p + shifts[e]`.
  struct Products {
    Value factors[batch];
    Index shifts[batch];
    int starts[batch];
    int count;
  };

  REPROSPARSE_DEVICE int insert_batch(int thread, int count, const Factors& factors,
                                      const Values<Value>& values, const Products& products,
                                      int done) {
    int found[batch];
    Value terms[batch] = {};
    REPROSPARSE_UNROLL
    for (int j = 0; j < batch; ++j) {
      const int p = smaller(done + j, products.count - 1);
      Index shift = products.shifts[0];
      [[maybe_unused]] Value factor = products.factors[0];
      REPROSPARSE_UNROLL
      for (int e = 1; e < batch; ++e) {
        shift = p >= products.starts[e] ? products.shifts[e] : shift;
        factor = p >= products.starts[e] ? products.factors[e] : factor;
      }
      found[j] = factors.b_columns[p + shift];
      if constexpr (has_values) {
        terms[j] = multiply(factor, values.b[p + shift]);
      }
    }
    REPROSPARSE_UNROLL
    for (int j = 0; j < batch; ++j) {
      if (done + j < products.count) {
        count = insert(thread, count, found[j], terms[j]);
      }
    }
    return count;
  }
};

/// Finding the columns again costs less than reading them, so this also serves a repeated product.
template <class Scalar>
struct SumTinyRows {
  static constexpr const char* label = "ReproSparse::spgemm::tiny_rows";
  static constexpr int team_size = 128;
  static constexpr int teams_per_unit = is_complex<Scalar> ? 6 : 9;
  static constexpr int groups = team_size;
  using Scratch = SortedLists<Scalar, team_size>;

  Factors factors;
  Values<Scalar> values;
  RowList rows;
  Indices c_offsets;
  /// Absent if they are written already.
  Indices c_columns;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& lists) const {
    const Index task = team.index() * team_size + team.rank();
    if (task >= rows.count) {
      return;
    }
    const Index row = rows[task];
    const Index begin = factors.a_offsets[row];
    const Index first = c_offsets[row];
    const int count = lists.build(team.rank(), factors, values, begin,
                                  static_cast<int>(factors.a_offsets[row + 1] - begin));
    REPROSPARSE_NO_UNROLL
    for (int i = 0; i < count; ++i) {
      values.c[first + i] = canonical(lists.sums[i][team.rank()]);
      if (c_columns.data != nullptr) {
        c_columns.set(first + i, lists.columns[i][team.rank()]);
      }
    }
  }
};

}  // namespace reprosparse::impl::gpu
