// The tiles of a sweep as tasks for CPU threads.
//
// Each chunk's tiles go to one queue, in order, and a task says how far each other queue must have
// come before it starts. A worker holds its own queue and runs it. If that stalls it lets go and
// helps with the others, so it never waits for a thread that was not granted.
#pragma once

#include <atomic>
#include <cstddef>
#include <vector>

#include "impl/launch/host/workers.hpp"
#include "impl/ops/sweep/tiling.hpp"

namespace reprosparse::impl::host {

struct ThreadedTiling {
  Tiling tiling;
  int queues = 1;
  /// Whether a worker's own cache holds its rows.
  bool is_cached = false;
};

/// The tiling with which a model of this many workers ends first. A term costs `term_work`.
ThreadedTiling choose_tiling(Space space, const Terms& terms, const Levels& levels,
                             Direction direction, Index term_work);

class Tasks {
 public:
  Tasks(Space space, const Terms& terms, Direction direction, const ThreadedTiling& how,
        const Sorted& tiles);

  /// Calls `body(slots, queue)` on ranges that cover the sorted rows, each after those that it
  /// needs. The calls of one queue never overlap.
  template <class Body>
  void run(Space space, const char* label, const Body& body) {
    const Work work{[](const void* context, Range slots, int queue) {
                      (*static_cast<const Body*>(context))(slots, queue);
                    },
                    &body};
    run(space, label, work);
  }

  int queues() const { return static_cast<int>(queues_.size()); }
  std::size_t bytes() const;

 private:
  struct Work {
    void (*run)(const void* context, Range slots, int queue);
    const void* context;
  };
  struct Wait {
    int queue;
    int tasks;
  };
  struct Task {
    Range slots;
    std::vector<Wait> waits;
  };
  /// Others poll `done`, so it has a line of the cache to itself.
  struct Queue {
    alignas(2 * cache_line_bytes) std::atomic<int> done;
    alignas(2 * cache_line_bytes) std::atomic<bool> is_held;
    std::vector<Task> tasks;
  };

  void find_waits(Space space, const Terms& terms, Direction direction, Indices rows);
  void run(Space space, const char* label, const Work& work);
  void serve(Queue& own, const Work& work);
  bool help(const Work& work);
  /// Runs tasks until one is not ready after `patience` polls, or only one if that is 0. Returns
  /// whether any ran.
  bool advance(Queue& queue, const Work& work, int patience);

  std::vector<Queue> queues_;
  /// The queues whose workers have started.
  alignas(2 * cache_line_bytes) std::atomic<int> served_{0};
};

}  // namespace reprosparse::impl::host
