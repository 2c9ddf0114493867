// Transposition as a counting sort. Each worker counts the columns of its rows, and then moves
// their entries behind those of the workers before it. Where counters for every worker would
// outweigh the matrix, several read the same rows, and each takes a block of the columns.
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
                                 smaller<Index>(workers_.count(), call.a.rows))),
        blocks_(workers_.count() / parts_),
        counters_(allocate<Counter>(space, "ReproSparse::transpose::counters",
                                    parts_ * call.a.cols + workers_.count(), Lifetime::call)) {}

  /// Writes the transpose's pattern, and calls `move(entry, its place in the transpose)`.
  template <class Move>
  void run(const Move& move) const {
    count();
    place();
    for_each_share("ReproSparse::transpose::move", [&](const Share share) {
      const Pattern a = call_.a;
      const Indices columns = call_.out.columns;
      const Move own_move = move;
      Index k = a.offsets[share.rows.begin];
      for (Index row = share.rows.begin; row < share.rows.end; ++row) {
        for (const Index end = a.offsets[row + 1]; k < end; ++k) {
          if (const Index column = a.columns[k]; share.has(column)) {
            const Index target = share.counters[column]++;
            columns.set(target, row);
            own_move(k, target);
          }
        }
      }
    });
  }

 private:
  struct Share {
    Range rows;
    Range columns;
    Counter* counters;

    bool has(Index column) const {
      return static_cast<std::uint64_t>(column - columns.begin) <
             static_cast<std::uint64_t>(columns.end - columns.begin);
    }
  };

  template <class Body>
  void for_each_share(const char* label, const Body& body) const {
    workers_.run(label, parts_ * blocks_, [&](Index task, int /*worker*/) {
      body(Share{rows_of(call_.a, parts_, task / blocks_),
                 share_of(call_.a.cols, blocks_, task % blocks_), counters_of(task / blocks_)});
    });
  }

  Counter* counters_of(Index part) const { return counters_.as<Counter>() + part * call_.a.cols; }

  void count() const {
    for_each_share("ReproSparse::transpose::count", [&](const Share share) {
      const Pattern a = call_.a;
      std::fill(share.counters + share.columns.begin, share.counters + share.columns.end, 0);
      for (Index k = a.offsets[share.rows.begin], end = a.offsets[share.rows.end]; k < end; ++k) {
        if (const Index column = a.columns[k]; share.has(column)) {
          ++share.counters[column];
        }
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
  Index blocks_;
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
