#include "impl/ops/sweep/host/tasks.hpp"

#include <algorithm>
#include <thread>

namespace reprosparse::impl::host {
namespace {

/// Polls of a stalled queue before its worker helps the others, if some have no worker yet: a few
/// microseconds.
constexpr int short_wait = 64;
/// The same if all have one, which may have lost its core. Helping sooner would move tasks away
/// from the caches that hold their rows.
constexpr int long_wait = 4096;

void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#endif
}

/// Enough for this many workers.
Workers workers_for(Space space, std::size_t count) {
  return {space, larger(least_threaded_work, least_work_share * static_cast<Index>(count))};
}

}  // namespace

Tasks::Tasks(Space space, const Terms& terms, Direction direction, const ThreadedTiling& how,
             const Sorted& tiles)
    : queues_(how.queues) {
  if (how.queues == 1) {
    queues_[0].tasks.push_back({{0, terms.rows()}, {}});
    return;
  }
  const Indices keys = tiles.keys.view();
  for (Index begin = 0; begin < terms.rows();) {
    const Index tile = how.tiling.tile_of(keys[begin]);
    const Index end = keys.lower_bound(begin, terms.rows(), (tile + 1) << how.tiling.band_bits);
    queues_[tile % how.tiling.chunks % how.queues].tasks.push_back({{begin, end}, {}});
    begin = end;
  }
  find_waits(space, terms, direction, tiles.order.view());
}

void Tasks::find_waits(Space space, const Terms& terms, Direction direction, Indices rows) {
  constexpr const char* label = "ReproSparse::sweep::waits";
  const auto count = static_cast<int>(queues_.size());
  const Workers workers = workers_for(space, count);
  const Buffer buffer = allocate<Wait>(space, label, terms.rows(), Lifetime::call);
  Wait* const to_have_row = buffer.as<Wait>();
  // For each queue's tasks in turn, how far every queue must have come.
  std::vector<std::vector<int>> needs(count);
  for (int q = 0; q < count; ++q) {
    needs[q].resize(queues_[q].tasks.size() * count);
  }
  workers.run(label, count, [&](Index q, int /*worker*/) {
    Wait wait{static_cast<int>(q), 0};
    for (const Task& task : queues_[q].tasks) {
      ++wait.tasks;
      for (Index slot = task.slots.begin; slot < task.slots.end; ++slot) {
        to_have_row[rows[slot]] = wait;
      }
    }
  });
  workers.run(label, count, [&, view = terms.view()](Index q, int /*worker*/) {
    int* need = needs[q].data();
    for (const Task& task : queues_[q].tasks) {
      for (Index slot = task.slots.begin; slot < task.slots.end; ++slot) {
        const Index row = rows[slot];
        const Range entries = view(row);
        for (Index k = entries.begin; k < entries.end; ++k) {
          if (const Index column = view.columns[k]; direction.precedes(column, row)) {
            const Wait wait = to_have_row[column];
            need[wait.queue] = larger(need[wait.queue], wait.tasks);
          }
        }
      }
      need += count;
    }
  });
  for (int q = 0; q < count; ++q) {
    std::vector<int> known(count);
    const int* need = needs[q].data();
    for (Task& task : queues_[q].tasks) {
      for (int other = 0; other < count; ++other, ++need) {
        if (other != q && *need > known[other]) {
          task.waits.push_back({other, known[other] = *need});
        }
      }
    }
  }
}

std::size_t Tasks::bytes() const {
  std::size_t bytes = 0;
  for (const Queue& queue : queues_) {
    for (const Task& task : queue.tasks) {
      bytes += sizeof(Task) + task.waits.size() * sizeof(Wait);
    }
  }
  return bytes;
}

void Tasks::run(Space space, const char* label, const Work& work) {
  for (Queue& queue : queues_) {
    queue.done.store(0, std::memory_order_relaxed);
    queue.is_held.store(false, std::memory_order_relaxed);
  }
  served_.store(0, std::memory_order_relaxed);
  workers_for(space, queues_.size())
      .run(label, static_cast<Index>(queues_.size()),
           [&](Index q, int /*worker*/) { serve(queues_[q], work); });
}

void Tasks::serve(Queue& own, const Work& work) {
  const auto is_over = [&] {
    return own.done.load(std::memory_order_relaxed) == static_cast<int>(own.tasks.size());
  };
  served_.fetch_add(1, std::memory_order_relaxed);
  advance(own, work, short_wait);
  bool is_moving = true;
  for (int idle_rounds = 0; !is_over();) {
    const bool all_are_served = served_.load(std::memory_order_relaxed) == queues();
    is_moving = advance(own, work, is_moving && all_are_served ? long_wait : 0);
    if (is_over() || help(work) || is_moving) {
      idle_rounds = 0;
    } else if (idle_rounds < short_wait) {
      ++idle_rounds;
    } else {
      std::this_thread::yield();
    }
  }
}

bool Tasks::help(const Work& work) {
  bool has_run = false;
  for (Queue& queue : queues_) {
    has_run = advance(queue, work, 0) || has_run;
  }
  return has_run;
}

// Taking each task atomically would wait for the last one's stores, whose lines others hold.
bool Tasks::advance(Queue& queue, const Work& work, int patience) {
  const auto tasks = static_cast<int>(queue.tasks.size());
  // A queue that is known to be ahead is not read again.
  Wait seen{-1, 0};
  const auto is_over = [&](const Wait& wait) {
    if (wait.queue != seen.queue || seen.tasks < wait.tasks) {
      seen = {wait.queue, queues_[wait.queue].done.load(std::memory_order_acquire)};
    }
    return seen.tasks >= wait.tasks;
  };
  const auto is_ready = [&](int task) {
    return task < tasks &&
           std::all_of(queue.tasks[task].waits.begin(), queue.tasks[task].waits.end(), is_over);
  };
  if ((patience == 0 && !is_ready(queue.done.load(std::memory_order_relaxed))) ||
      queue.is_held.exchange(true, std::memory_order_acquire)) {
    return false;
  }
  const int first = queue.done.load(std::memory_order_relaxed);
  int next = first;
  int polls = 0;
  do {
    if (is_ready(next)) {
      work.run(work.context, queue.tasks[next].slots, static_cast<int>(&queue - queues_.data()));
      queue.done.store(++next, std::memory_order_release);
      polls = 0;
    } else {
      ++polls;
      relax();
    }
  } while (next < tasks && polls < patience);
  queue.is_held.store(false, std::memory_order_release);
  return next > first;
}

}  // namespace reprosparse::impl::host
