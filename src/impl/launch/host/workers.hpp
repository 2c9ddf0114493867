// Deals tasks to the threads of an instance.
//
// Each worker starts on its own stretch of the tasks, the same in every call, so that it finds its
// data in its own cache and NUMA node. When that is done it helps the others. No result depends on
// who runs a task.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "impl/launch/host/tuning.hpp"
#include "impl/numerics/float_environment.hpp"
#include "impl/runtime/backend.hpp"

namespace reprosparse::impl::host {

/// One of `parts` nearly equal parts of [0, count).
inline Range share_of(Index count, Index parts, Index part) {
  const auto start = [&](Index i) { return count / parts * i + smaller(i, count % parts); };
  return {start(part), start(part + 1)};
}

/// The `draw`-th of a fixed, random-looking sequence in [0, count), for taking samples.
inline Index drawn(Index draw, Index count) {
  return static_cast<Index>(mix(draw) % static_cast<std::uint64_t>(count));
}

/// The work of a pass over a matrix: a row counts as much as an entry.
inline Index work_of(const Pattern& a) { return a.nnz - a.offsets[0] + a.rows; }

/// One of `parts` ranges of rows that hold nearly equal work.
inline Range rows_of(const Pattern& a, Index parts, Index part) {
  const auto first_row_from = [&](Index work) {
    Range rows{0, a.rows};
    while (rows.begin < rows.end) {
      const Index middle = rows.begin + (rows.end - rows.begin) / 2;
      if (a.offsets[middle] - a.offsets[0] + middle < work) {
        rows.begin = middle + 1;
      } else {
        rows.end = middle;
      }
    }
    return rows.begin;
  };
  const Range work = share_of(work_of(a), parts, part);
  return {part == 0 ? 0 : first_row_from(work.begin),
          part == parts - 1 ? a.rows : first_row_from(work.end)};
}

/// Calls `visit(row, part)` for each row's part of a range of entries.
template <class Visit>
void for_each_row_part(const Pattern a, Range entries, const Visit visit) {
  for (Index row = a.row_of(entries.begin); entries.begin < entries.end; ++row) {
    const Index end = smaller(a.offsets[row + 1], entries.end);
    visit(row, Range{entries.begin, end});
    entries.begin = end;
  }
}

class Workers {
 public:
  /// As many workers as pay off for `work`, counted in entries of an SpMV.
  Workers(Space space, Index work) : space_(space), work_(work) {
    if (work >= least_threaded_work) {
      count_ = static_cast<int>(smaller<Index>(available(space), work / least_work_share));
    }
  }

  /// An explicit `max_threads` sets the split even if the instance has fewer threads to run it on.
  static int available(Space space) {
    return space.max_threads > 0 ? space.max_threads : space.backend->concurrency(space);
  }

  int count() const { return count_; }

  /// A number of tasks that lets workers even out their load, with at most `per_worker` for each.
  Index tasks(Index per_worker) const {
    if (count_ == 1) {
      return 1;
    }
    return count_ * larger<Index>(1, smaller(per_worker, work_ / count_ / least_task_work));
  }

  /// Calls `body(task, worker)` for every task below `tasks`. It must not throw.
  template <class Body>
  void run(const char* label, Index tasks, const Body& body) const {
    if (tasks <= count_ || count_ == 1) {
      const int workers = static_cast<int>(smaller<Index>(tasks, count_));
      launch(label, workers, [tasks, workers, body](int worker) {
        for (Index task = worker; task < tasks; task += workers) {
          body(task, worker);
        }
      });
      return;
    }
    Queue queues[most_queues];
    const int used = smaller(count_, most_queues);
    for (int q = 0; q < used; ++q) {
      const Range stretch = share_of(tasks, used, q);
      queues[q].next.store(stretch.begin, std::memory_order_relaxed);
      queues[q].end = stretch.end;
    }
    launch(label, count_, [&](int worker) {
      for (int q = 0; q < used; ++q) {
        Queue& queue = queues[(worker + q) % used];
        for (Index task = queue.take(); task < queue.end; task = queue.take()) {
          body(task, worker);
        }
      }
    });
  }

  /// Calls `body(range, worker)` on ranges that cover [0, count).
  template <class Body>
  void run_ranges(const char* label, Index count, const Body& body) const {
    const Index parts = tasks(tasks_per_worker);
    run(label, parts, [&](Index task, int worker) { body(share_of(count, parts, task), worker); });
  }

 private:
  /// Any further workers share queues.
  static constexpr int most_queues = 256;

  struct alignas(cache_line_bytes) Queue {
    std::atomic<Index> next;
    Index end;

    /// Only reads an empty queue, which leaves its cache line shared.
    Index take() {
      return next.load(std::memory_order_relaxed) < end
                 ? next.fetch_add(1, std::memory_order_relaxed)
                 : end;
    }
  };

  template <class Work>
  void launch(const char* label, int workers, const Work& work) const {
    const auto run = [](const void* context, int worker) {
      // All of the closure at once: each line of it comes from the caller's cache.
      for (std::size_t byte = 0; byte < sizeof(Work) + cache_line_bytes; byte += cache_line_bytes) {
        __builtin_prefetch(static_cast<const char*>(context) + smaller(byte, sizeof(Work) - 1));
      }
      const FloatEnvironment environment;
      (*static_cast<const Work*>(context))(worker);
    };
    space_.backend->run_workers(space_, label, workers, {run, &work});
  }

  Space space_;
  Index work_;
  int count_ = 1;
};

}  // namespace reprosparse::impl::host
