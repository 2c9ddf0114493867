// Counts what this rank sends, through MPI's profiling interface. Linking traffic.cpp turns it on.
#pragma once

#include <cstdint>

namespace reprosparse::perf {

struct Traffic {
  std::int64_t messages = 0;
  std::int64_t message_bytes = 0;
  std::int64_t allreduces = 0;
  std::int64_t allreduce_bytes = 0;
  /// Gathers, scatters, broadcasts, reductions, scans and barriers, with their larger buffers.
  std::int64_t others = 0;
  std::int64_t other_bytes = 0;

  Traffic operator-(const Traffic& less) const {
    return {messages - less.messages,     message_bytes - less.message_bytes,
            allreduces - less.allreduces, allreduce_bytes - less.allreduce_bytes,
            others - less.others,         other_bytes - less.other_bytes};
  }
};

/// Returns the traffic since the last call.
Traffic take_traffic();

}  // namespace reprosparse::perf
