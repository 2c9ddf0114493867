// Transposition as a counting sort. Each worker counts the columns of its rows, and then moves
// their entries behind those of the workers before it.
#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>

#include "impl/host/pages.hpp"
#include "impl/host/workers.hpp"

namespace reprosparse::impl::host {
namespace {

template <class Counter>
class CountingTranspose {
 public:
  CountingTranspose(Space space, const TransposeCall& call)
      : call_(call),
        workers_(space, work_of(call.a) + call.a.cols),
        parts_(std::clamp<Index>(transpose_counters_per_entry * call.a.nnz / call.a.cols, 1,
                                 workers_.count())),
        counters_(allocate<Counter>(space, "ReproSparse::transpose::counters",
                                    parts_ * call.a.cols + workers_.count(), Lifetime::call)) {}

  /// Writes the transpose's pattern, and calls `move(entry, its place in the transpose)`.
  template <class Move>
  void run(const Move& move) const {
    count();
    place();
    workers_.run("ReproSparse::transpose::move", parts_, [&](Index part, int /*worker*/) {
      const Pattern a = call_.a;
      const Indices columns = call_.out.columns;
      const Move own_move = move;
      Counter* const next = counters_of(part);
      const Range rows = rows_of(a, parts_, part);
      Index k = a.offsets[rows.begin];
      for (Index row = rows.begin; row < rows.end; ++row) {
        for (const Index end = a.offsets[row + 1]; k < end; ++k) {
          const Index target = next[a.columns[k]]++;
          columns.set(target, row);
          own_move(k, target);
        }
      }
    });
  }

 private:
  Counter* counters_of(Index part) const { return counters_.as<Counter>() + part * call_.a.cols; }

  void count() const {
    workers_.run("ReproSparse::transpose::count", parts_, [&](Index part, int /*worker*/) {
      const Pattern a = call_.a;
      Counter* const counts = counters_of(part);
      std::fill_n(counts, a.cols, 0);
      const Range rows = rows_of(a, parts_, part);
      for (Index k = a.offsets[rows.begin], end = a.offsets[rows.end]; k < end; ++k) {
        ++counts[a.columns[k]];
      }
    });
  }

  /// Turns the counts into places, by column and then by part, a block of columns for each worker.
  void place() const {
    const Index cols = call_.a.cols;
    const Index blocks = workers_.count();
    Counter* const block_sizes = counters_of(parts_);
    workers_.run("ReproSparse::transpose::sum", blocks - 1, [&](Index block, int /*worker*/) {
      const Range range = share_of(cols, blocks, block);
      Counter size = 0;
      for (Index part = 0; part < parts_; ++part) {
        size =
            std::accumulate(counters_of(part) + range.begin, counters_of(part) + range.end, size);
      }
      block_sizes[block] = size;
    });
    workers_.run("ReproSparse::transpose::place", blocks, [&](Index block, int /*worker*/) {
      const Indices offsets = call_.out.offsets;
      Counter* const counters = counters_of(0);
      const Index size = parts_ * cols;
      Counter next = std::accumulate(block_sizes, block_sizes + block, Counter{0});
      const Range range = share_of(cols, blocks, block);
      for (Index column = range.begin; column < range.end; ++column) {
        offsets.set(column, next);
        for (Index i = column; i < size; i += cols) {
          next += std::exchange(counters[i], next);
        }
      }
    });
    call_.out.offsets.set(cols, call_.a.nnz);
  }

  const TransposeCall& call_;
  Workers workers_;
  Index parts_;
  Buffer counters_;
};

template <class Counter>
IndexBuffer transpose_with(Space space, const TransposeCall& call, Lifetime lifetime) {
  const CountingTranspose<Counter> transpose(space, call);
  if (call.values == nullptr) {
    IndexBuffer order =
        allocate_indices(space, "ReproSparse::transpose::order", call.a.nnz, call.a.nnz, lifetime);
    transpose.run([entries = order.view()](Index k, Index target) { entries.set(target, k); });
    return order;
  }
  prefer_huge_pages(call.out.columns.data, call.a.nnz * (call.out.columns.wide ? 8 : 4));
  prefer_huge_pages(call.out_values, call.a.nnz * size_of(call.scalar));
  visit_scalar(call.scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    transpose.run([from = static_cast<const Scalar*>(call.values),
                   to = static_cast<Scalar*>(call.out_values),
                   conjugate = call.conjugate](Index k, Index target) {
      to[target] = canonical(conjugate_if(conjugate, from[k]));
    });
  });
  return {};
}

}  // namespace

IndexBuffer HostBackend::transpose(Space space, const TransposeCall& call,
                                   Lifetime lifetime) const {
  return call.a.nnz > largest_int32 ? transpose_with<std::int64_t>(space, call, lifetime)
                                    : transpose_with<std::int32_t>(space, call, lifetime);
}

}  // namespace reprosparse::impl::host
