// SpGEMM on any execution space, with a thread for each row of C.
//
// A row of C merges the sorted rows of B that A's row names. A heap holds the next entry of each,
// ordered by column and then by the position in A's row. So the products come out sorted, and those
// of one entry in the contract's order. One merge counts C's entries and a second writes them.
#pragma once

#include "impl/ops/spgemm/kernel.hpp"

namespace reprosparse::impl {

struct MergeCursor {
  Index column;
  Index a_entry;
  Index b_entry;

  REPROSPARSE_INLINE bool precedes(const MergeCursor& other) const {
    return column != other.column ? column < other.column : a_entry < other.a_entry;
  }
};

struct RowMerge {
  Pattern a;
  Pattern b;
  /// One for each of A's entries.
  MergeCursor* cursors;

  /// Calls `visit(cursor)` for each product of the row.
  template <class Visit>
  REPROSPARSE_INLINE void for_each_product(Index row, const Visit& visit) const {
    MergeCursor* const heap = cursors + a.offsets[row];
    Index size = 0;
    for (Index k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
      if (const Index first = b.offsets[a.columns[k]]; first < b.offsets[a.columns[k] + 1]) {
        heap[size++] = {b.columns[first], k, first};
      }
    }
    for (Index place = size / 2; place-- > 0;) {
      sink(heap, size, place, heap[place]);
    }
    while (size > 0) {
      const MergeCursor top = heap[0];
      visit(top);
      const Index next = top.b_entry + 1;
      const MergeCursor successor = next < b.offsets[a.columns[top.a_entry] + 1]
                                        ? MergeCursor{b.columns[next], top.a_entry, next}
                                        : heap[--size];
      sink(heap, size, 0, successor);
    }
  }

 private:
  static REPROSPARSE_INLINE void sink(MergeCursor* heap, Index size, Index place,
                                      MergeCursor cursor) {
    for (Index child = 2 * place + 1; child < size; child = 2 * place + 1) {
      child += child + 1 < size && heap[child + 1].precedes(heap[child]) ? 1 : 0;
      if (cursor.precedes(heap[child])) {
        break;
      }
      heap[place] = heap[child];
      place = child;
    }
    heap[place] = cursor;
  }
};

struct CountMergedRows {
  static constexpr const char* label = "ReproSparse::spgemm::count";
  RowMerge merge;
  Indices counts;

  REPROSPARSE_INLINE void operator()(Index row) const {
    Index count = 0;
    Index column = -1;
    merge.for_each_product(row, [&](const MergeCursor& product) {
      count += product.column != column ? 1 : 0;
      column = product.column;
    });
    counts.set(row, count);
  }
};

template <class Scalar>
struct SumMergedRows {
  static constexpr const char* label = "ReproSparse::spgemm::fill";
  RowMerge merge;
  const Scalar* a_values;
  const Scalar* b_values;
  Factor c;
  bool writes_columns;

  REPROSPARSE_INLINE void operator()(Index row) const {
    Index entry = c.pattern.offsets[row] - 1;
    Index column = -1;
    Scalar sum{};
    merge.for_each_product(row, [&](const MergeCursor& product) {
      if (product.column != column) {
        column = product.column;
        sum = {};
        ++entry;
        if (writes_columns) {
          c.pattern.columns.set(entry, column);
        }
      }
      sum = add(sum, multiply(a_values[product.a_entry], b_values[product.b_entry]));
      static_cast<Scalar*>(c.values)[entry] = canonical(sum);
    });
  }
};

template <class Launcher>
class MergingSpgemm final : public SpgemmKernel {
 public:
  MergingSpgemm(Space space, const Pattern& a, const Pattern& b, Lifetime lifetime)
      : offsets_(allocate_indices(space, "ReproSparse::spgemm::offsets", a.rows + 1, INT64_MAX,
                                  lifetime)) {
    const Buffer cursors = cursors_for(space, a);
    Launcher{space}.for_each(a.rows, CountMergedRows{{a, b, cursors.as<MergeCursor>()}, offsets()});
    nnz_ = prefix_sums(space, offsets(), a.rows);
  }

  Index nnz() const override { return nnz_; }
  Indices offsets() const override { return offsets_.view(); }
  std::size_t memory_bytes() const override { return offsets_.buffer.bytes; }
  void fill(Space space, const SpgemmCall& call) override { write(space, call, true); }
  void refresh(Space space, const SpgemmCall& call, std::size_t /*budget*/) override {
    write(space, call, false);
  }

 private:
  static Buffer cursors_for(Space space, const Pattern& a) {
    return allocate<MergeCursor>(space, "ReproSparse::spgemm::cursors", a.nnz, Lifetime::call);
  }

  static void write(Space space, const SpgemmCall& call, bool writes_columns) {
    const Buffer cursors = cursors_for(space, call.a);
    const RowMerge merge{call.a, call.b, cursors.as<MergeCursor>()};
    visit_scalar(call.scalar, [&](auto zero) {
      using Scalar = decltype(zero);
      Launcher{space}.for_each(call.a.rows,
                               SumMergedRows<Scalar>{merge,
                                                     static_cast<const Scalar*>(call.a_values),
                                                     static_cast<const Scalar*>(call.b_values),
                                                     {call.c, call.c_values},
                                                     writes_columns});
    });
  }

  IndexBuffer offsets_;
  Index nnz_ = 0;
};

template <class Launcher>
std::unique_ptr<SpgemmKernel> plan_spgemm(const Launcher& launcher, const Pattern& a,
                                          const Pattern& b, const SpgemmSetup& setup) {
  return std::make_unique<MergingSpgemm<Launcher>>(launcher.space, a, b, setup.lifetime);
}

}  // namespace reprosparse::impl
