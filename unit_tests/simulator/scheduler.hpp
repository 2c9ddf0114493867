// Runs a GPU kernel's threads on CPU fibers, in as hostile an order as the kernel allows.
//
// Teams run one after another, in random order. Within a team a thread runs until it must wait, or
// now and then until its next atomic; then a random ready thread goes on. Nothing but a barrier or
// a `sync` keeps threads together: a shuffle waits for its source lane alone. So a missing
// synchronisation changes the result, and the same seed gives the same run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>

namespace reprosparse::simulator {

/// The kernel did something that is undefined on a GPU, or that would hang one.
class Fault : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

/// As a default argument, the place of the call.
struct Site {
  const char* file;
  int line;

  static Site here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return {file, line};
  }
};

/// Fills uninitialised memory. It is a huge number in every type, and no marker that kernels use.
constexpr unsigned char poison = 0x7b;

struct Launch {
  const char* label = "";
  std::int64_t teams = 0;
  int team_size = 0;
  std::size_t scratch_bytes = 0;
  std::size_t scratch_alignment = 0;
  std::uint64_t seed = 0;
  /// If set, calls of `sync` from a function of this name do nothing.
  std::string ignored_syncs;
  std::function<void(std::int64_t team, int rank, void* scratch)> thread;
};

/// Throws a `Fault`.
void run(const Launch& launch);

// The rest is for the running thread of a kernel. `width` is that of its lane group.

/// Of the whole team if `part_size` is 0.
void barrier(int part_size, Site site);
void sync(int width, Site site, const char* caller);
std::uint64_t ballot(int width, bool predicate, Site site);

constexpr std::size_t most_shuffled_bytes = 64;
/// Replaces the bytes at `value` by those of the source lane.
void shuffle(int width, void* value, std::size_t bytes, int source_lane, Site site);

/// May let other threads run.
void before_atomic(const void* address, std::size_t bytes);
/// Lets the other ready threads go first.
void yield();
void stage(void* scratch, const void* global);
void finish_staging();

}  // namespace reprosparse::simulator
