// An order of the rows, and the means to run a kernel in that order where rows cannot poll.
#pragma once

#include <memory>
#include <vector>

#include "impl/ops/sweep/host/tasks.hpp"

namespace reprosparse::impl {

/// One launch: rows of one level side by side, or several small levels on one thread.
struct Stage {
  Range slots;
  bool is_serial;
};

/// A row's place in the order is its slot.
struct Schedule {
  /// The row in each slot.
  IndexBuffer rows;
  /// On a host.
  std::unique_ptr<host::Tasks> tasks = {};
  bool is_cached = false;
  /// On any other back end, unless its rows poll.
  std::vector<Stage> stages = {};

  /// A host has its tasks, where a term costs `term_work`, and any other back end its stages.
  static Schedule without_polling(Space space, const Terms& terms, Direction direction,
                                  Index term_work, Lifetime lifetime);

  std::size_t bytes() const { return rows.buffer.bytes + (tasks ? tasks->bytes() : 0); }
};

}  // namespace reprosparse::impl
