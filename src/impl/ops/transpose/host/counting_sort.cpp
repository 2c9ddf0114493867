// Transposition as a counting sort. Each worker counts the columns of its entries, and then moves
// them behind those of the workers before it. Where counters for every worker would outweigh the
// matrix, the entries are first dealt to blocks of columns, and a worker sorts a block.
#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>

#include "impl/ops/transpose/transpose.hpp"
#include "impl/runtime/pages.hpp"

namespace reprosparse::impl::host {
namespace {

/// A transpose has a counter for each column and worker, and no more counters than this.
constexpr Index transpose_counters_per_entry = 2;
/// Dealing the entries to blocks of columns needs no such counters, but this many times the work.
constexpr Index transpose_blocking_cost = 2;
constexpr Index transpose_blocks_per_worker = 8;
/// An entry's place is fetched this far ahead, and its counter twice as far. That was up to 1.3
/// times faster on meshes, and twice as fast on scattered columns, on two EPYC cores.
constexpr Index transpose_entries_ahead = 16;

/// This and the next are called with an entry and its place in the transpose.
struct ListEntry {
  Indices order;

  void operator()(Index k, Index target) const { order.set(target, k); }
  void fetch(Index target) const { __builtin_prefetch(order.from(target).data, 1); }
};

template <class Scalar>
struct MoveValue {
  const Scalar* from;
  Scalar* to;
  bool conjugate;

  void operator()(Index k, Index target) const {
    to[target] = canonical(conjugate_if(conjugate, from[k]));
  }
  void fetch(Index target) const { __builtin_prefetch(to + target, 1); }
};

/// Calls `visit(row, entry, column)` for one of `parts` ranges of entries.
template <class Visit>
void for_each_entry(const Pattern a, Index parts, Index part, const Visit visit) {
  for_each_row_part(a, share_of(a.nnz, parts, part), [&](Index row, Range entries) {
    for (Index k = entries.begin; k < entries.end; ++k) {
      visit(row, k, a.columns[k]);
    }
  });
}

/// Counts such a range's entries by their column, less its low `shift` bits.
template <class Counter>
void count_entries(const Pattern a, Index parts, Index part, int shift, Counter* counters) {
  const Range entries = share_of(a.nnz, parts, part);
  std::fill_n(counters, ((a.cols - 1) >> shift) + 1, 0);
  for (Index k = entries.begin; k < entries.end; ++k) {
    ++counters[a.columns[k] >> shift];
  }
}

template <class Counter>
class CountingTranspose {
 public:
  CountingTranspose(Space space, const TransposeCall& call, const Workers& workers, Index parts)
      : call_(call),
        workers_(workers),
        parts_(parts),
        counters_(allocate<Counter>(space, "ReproSparse::transpose::counters",
                                    parts_ * call.a.cols + workers_.count(), Lifetime::call)) {}

  /// Writes the transpose's pattern, and calls `move` for each entry.
  template <class Move>
  void run(const Move& move) const {
    workers_.run("ReproSparse::transpose::count", parts_, [&](Index part, int /*worker*/) {
      count_entries(call_.a, parts_, part, 0, counters_of(part));
    });
    place();
    workers_.run("ReproSparse::transpose::move", parts_, [&](Index part, int /*worker*/) {
      for_each_entry(call_.a, parts_, part,
                     [move, next = counters_of(part), columns = call_.out.columns, a = call_.a](
                         Index row, Index k, Index column) {
                       if (k + 2 * transpose_entries_ahead < a.nnz) {
                         __builtin_prefetch(next + a.columns[k + 2 * transpose_entries_ahead], 1);
                         const Index later = next[a.columns[k + transpose_entries_ahead]];
                         __builtin_prefetch(columns.from(later).data, 1);
                         move.fetch(later);
                       }
                       const Index target = next[column]++;
                       columns.set(target, row);
                       move(k, target);
                     });
    });
  }

 private:
  Counter* counters_of(Index part) const { return counters_.as<Counter>() + part * call_.a.cols; }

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
class BlockedTranspose {
 public:
  BlockedTranspose(Space space, const TransposeCall& call, const Workers& workers)
      : call_(call), workers_(workers), parts_(workers.count()) {
    while ((call.a.cols - 1) >> shift_ >= transpose_blocks_per_worker * parts_) {
      ++shift_;
    }
    blocks_ = ((call.a.cols - 1) >> shift_) + 1;
    constexpr const char* label = "ReproSparse::transpose::blocks";
    places_ = allocate<Counter>(space, label, parts_ * stride(), Lifetime::call);
    entries_ = allocate<Entry>(space, label, call.a.nnz, Lifetime::call);
    counters_ = allocate<Counter>(space, label, call.a.cols, Lifetime::call);
  }

  /// As `CountingTranspose::run`.
  template <class Move>
  void run(const Move& move) const {
    deal();
    workers_.run("ReproSparse::transpose::sort_blocks", blocks_, [&](Index block, int /*worker*/) {
      const Move own_move = move;
      const Pattern out = call_.out;
      // The last part's places have run on to the blocks' ends.
      const Counter* const ends = places_of(parts_ - 1);
      const Entry* const first = entries_.as<Entry>() + (block == 0 ? 0 : ends[block - 1]);
      const Entry* const last = entries_.as<Entry>() + ends[block];
      const Range columns{block << shift_, smaller((block + 1) << shift_, out.rows)};
      auto* const next = counters_.as<Counter>();
      std::fill(next + columns.begin, next + columns.end, 0);
      std::for_each(first, last, [=](const Entry& entry) { ++next[entry.column]; });
      auto place = static_cast<Counter>(first - entries_.as<Entry>());
      for (Index column = columns.begin; column < columns.end; ++column) {
        out.offsets.set(column, place);
        place += std::exchange(next[column], place);
      }
      for (const Entry* entry = first; entry < last; ++entry) {
        const Index target = next[entry->column]++;
        out.columns.set(target, entry->row);
        own_move(entry->position, target);
      }
    });
    call_.out.offsets.set(call_.a.cols, call_.a.nnz);
  }

 private:
  struct Entry {
    Counter row;
    Counter position;
    Counter column;
  };

  /// The parts' places are a cache line apart, since workers write to them at the same time.
  Index stride() const { return blocks_ + Index{cache_line_bytes / sizeof(Counter)}; }
  Counter* places_of(Index part) const { return places_.as<Counter>() + part * stride(); }

  void deal() const {
    workers_.run("ReproSparse::transpose::count_blocks", parts_, [&](Index part, int /*worker*/) {
      count_entries(call_.a, parts_, part, shift_, places_of(part));
    });
    Counter place = 0;
    for (Index block = 0; block < blocks_; ++block) {
      for (Index part = 0; part < parts_; ++part) {
        place += std::exchange(places_of(part)[block], place);
      }
    }
    workers_.run("ReproSparse::transpose::deal", parts_, [&](Index part, int /*worker*/) {
      for_each_entry(call_.a, parts_, part,
                     [next = places_of(part), entries = entries_.as<Entry>(), shift = shift_](
                         Index row, Index k, Index column) {
                       entries[next[column >> shift]++] = {static_cast<Counter>(row),
                                                           static_cast<Counter>(k),
                                                           static_cast<Counter>(column)};
                     });
    });
  }

  const TransposeCall& call_;
  Workers workers_;
  Index parts_;
  int shift_ = 0;
  Index blocks_ = 0;
  /// By part, then block.
  Buffer places_;
  Buffer entries_;
  Buffer counters_;
};

template <class Transpose>
IndexBuffer move_entries(Space space, const TransposeCall& call, const Transpose& transpose,
                         Lifetime lifetime) {
  if (call.values == nullptr) {
    IndexBuffer order =
        allocate_indices(space, "ReproSparse::transpose::order", call.a.nnz, call.a.nnz, lifetime);
    transpose.run(ListEntry{order.view()});
    return order;
  }
  prefer_huge_pages(call.out.columns.data, call.a.nnz * (call.out.columns.wide ? 8 : 4));
  prefer_huge_pages(call.out_values, call.a.nnz * size_of(call.scalar));
  visit_scalar(call.scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    transpose.run(MoveValue<Scalar>{static_cast<const Scalar*>(call.values),
                                    static_cast<Scalar*>(call.out_values), call.conjugate});
  });
  return {};
}

template <class Counter>
IndexBuffer transpose_with(Space space, const TransposeCall& call, Lifetime lifetime) {
  const Pattern& a = call.a;
  const Workers workers(space, work_of(a) + a.cols);
  const Index parts =
      std::clamp<Index>(transpose_counters_per_entry * a.nnz / a.cols, 1, workers.count());
  return parts * transpose_blocking_cost < workers.count()
             ? move_entries(space, call, BlockedTranspose<Counter>(space, call, workers), lifetime)
             : move_entries(space, call, CountingTranspose<Counter>(space, call, workers, parts),
                            lifetime);
}

}  // namespace

IndexBuffer run_transpose(const Launcher& launcher, const TransposeCall& call, Lifetime lifetime) {
  const Space space = launcher.space;
  return std::max({call.a.nnz, call.a.rows, call.a.cols}) > largest_int32
             ? transpose_with<std::int64_t>(space, call, lifetime)
             : transpose_with<std::int32_t>(space, call, lifetime);
}

}  // namespace reprosparse::impl::host
