// Counts what this rank sends, through MPI's profiling interface. Linking traffic.cpp turns it on.
#pragma once

#include <cstdint>

namespace reprosparse::perf {

struct Traffic {
  std::int64_t messages = 0;
  std::int64_t message_bytes = 0;
  std::int64_t allreduces = 0;
  std::int64_t allreduce_bytes = 0;
};

/// Returns the traffic since the last call.
Traffic take_traffic();

}  // namespace reprosparse::perf
