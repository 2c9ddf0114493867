#include "simulator/scheduler.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <new>
#include <numeric>
#include <utility>
#include <vector>

#include "impl/numerics/float_environment.hpp"
#include "simulator/fiber.hpp"

namespace reprosparse::simulator {
namespace {

constexpr int largest_team = 1024;
/// The team's, then one for each part.
constexpr int barriers_a_team = 16;
/// Lane groups have 2^0 to 2^6 lanes.
constexpr int levels = 7;
/// A lane gets at most this many calls ahead of its group.
constexpr unsigned lead = 4;
constexpr std::int64_t most_atomics_a_team = std::int64_t{1} << 27;
constexpr std::size_t staged_bytes = 16;

enum class Kind { barrier, sync, shuffle, ballot };

/// One call that all lanes of a group must make.
struct Meeting {
  unsigned number = 0;
  Kind kind = Kind::sync;
  Site site{};
  int departed = 0;
  std::uint64_t arrived = 0;
  std::uint64_t votes = 0;
  /// Lanes that wait for everyone's arrival, and for everyone's departure.
  std::uint64_t waiting = 0;
  std::uint64_t queued = 0;
};

struct Barrier {
  std::vector<int> waiting;
  Site site{};
};

struct Thread {
  /// Null until the thread starts.
  Fiber* fiber = nullptr;
  std::array<unsigned, levels> calls{};
  /// The lanes that wait for this one's next shuffle at each level.
  std::array<std::uint64_t, levels> readers{};
  Site site{};
  std::vector<std::pair<void*, const void*>> staged;
};

std::string text(Kind kind, Site site) {
  constexpr std::array<const char*, 4> names{"barrier", "sync", "shuffle", "ballot"};
  return std::string(names.at(static_cast<std::size_t>(kind))) + " at " + site.file + ":" +
         std::to_string(site.line);
}

bool is_aligned(const void* address, std::size_t bytes) {
  return reinterpret_cast<std::uintptr_t>(address) % bytes == 0;
}

/// The usual sizes are copied without a call.
void copy_value(void* to, const void* from, std::size_t bytes) {
  if (bytes == 4) {
    std::memcpy(to, from, 4);
  } else if (bytes == 8) {
    std::memcpy(to, from, 8);
  } else {
    std::memcpy(to, from, bytes);
  }
}

class Scheduler {
 public:
  void run(const Launch& launch) {
    if (launch.team_size > largest_team) {
      throw Fault(std::string(launch.label) + ": the team is too large");
    }
    launch_ = &launch;
    random_ = launch.seed;
    const std::align_val_t alignment{std::max(launch.scratch_alignment, staged_bytes)};
    const auto release = [alignment](void* memory) { operator delete(memory, alignment); };
    const std::unique_ptr<void, decltype(release)> scratch(operator new(launch.scratch_bytes,
                                                                        alignment),
                                                           release);
    scratch_ = static_cast<char*>(scratch.get());
    std::vector<std::int64_t> teams(launch.teams);
    std::iota(teams.begin(), teams.end(), 0);
    for (std::size_t left = teams.size(); left > 0; --left) {
      std::swap(teams[below(left)], teams[left - 1]);
      run_team(teams[left - 1]);
    }
  }

  void barrier(int part_size, Site site) {
    const int number = part_size == 0 ? 0 : 1 + rank_ / part_size;
    if (number >= barriers_a_team) {
      fail("a team has too many parts");
    }
    Barrier& own = barriers_[number];
    if (own.waiting.empty()) {
      own.site = site;
    } else if (site.line != own.site.line) {
      mismatch(Kind::barrier, site, Kind::barrier, own.site);
    }
    own.waiting.push_back(rank_);
    if (static_cast<int>(own.waiting.size()) == (part_size == 0 ? launch_->team_size : part_size)) {
      ready_.insert(ready_.end(), own.waiting.begin(), own.waiting.end());
      own.waiting.clear();
    }
    suspend(site);
  }

  /// GCC appends a template's arguments to its name.
  bool ignores_syncs_of(const char* function) const {
    const std::string& name = launch_->ignored_syncs;
    return !name.empty() && std::strncmp(function, name.c_str(), name.size()) == 0;
  }

  std::uint64_t gather(Kind kind, int width, bool vote, Site site) {
    const int lane = rank_ & (width - 1);
    Meeting& meeting = arrive(kind, width, site);
    meeting.votes |= static_cast<std::uint64_t>(vote) << lane;
    meeting.waiting |= std::uint64_t{1} << lane;
    if (meeting.arrived == ~std::uint64_t{0} >> (64 - width)) {
      wake(meeting.waiting, width);
    }
    suspend(site);
    const std::uint64_t votes = meeting.votes;
    depart(meeting, width);
    return votes;
  }

  void shuffle(int width, void* value, std::size_t bytes, int source_lane, Site site) {
    if (source_lane < 0 || source_lane >= width) {
      fail(text(Kind::shuffle, site) + " reads lane " + std::to_string(source_lane) + " of " +
           std::to_string(width));
    }
    const int level = __builtin_ctz(width);
    const int source = (rank_ & -width) + source_lane;
    Meeting& meeting = arrive(Kind::shuffle, width, site);
    char* const parcels =
        &parcels_[level][meeting.number % lead][(rank_ & -width) * most_shuffled_bytes];
    copy_value(parcels + (rank_ & (width - 1)) * bytes, value, bytes);
    wake(threads_[rank_].readers[level], width);
    while ((meeting.arrived >> source_lane & 1) == 0) {
      threads_[source].readers[level] |= std::uint64_t{1} << (rank_ & (width - 1));
      suspend(site);
    }
    copy_value(value, parcels + source_lane * bytes, bytes);
    depart(meeting, width);
  }

  void before_atomic(const void* address, std::size_t bytes) {
    if (!is_aligned(address, bytes)) {
      fail("a misaligned atomic");
    }
    if (++atomics_ > most_atomics_a_team) {
      fail("livelock: a team spins on an atomic");
    }
    if (below(4) == 0) {
      ready_.push_back(rank_);
      suspend({});
    }
  }

  void yield() {
    yielded_.push_back(rank_);
    suspend({});
  }

  void stage(void* scratch, const void* global) {
    const char* const to = static_cast<char*>(scratch);
    if (!is_aligned(scratch, staged_bytes) || !is_aligned(global, staged_bytes)) {
      fail("a misaligned staged copy");
    }
    if (to < scratch_ || to + staged_bytes > scratch_ + launch_->scratch_bytes) {
      fail("a staged copy to outside the scratch");
    }
    std::memset(scratch, poison, staged_bytes);
    threads_[rank_].staged.emplace_back(scratch, global);
  }

  void finish_staging() {
    for (const auto& [to, from] : threads_[rank_].staged) {
      std::memcpy(to, from, staged_bytes);
    }
    threads_[rank_].staged.clear();
  }

  /// The life of a fiber. It takes the next thread itself whenever that has not started yet.
  [[noreturn]] void serve() {
    for (;;) {
      Fiber* const self = threads_[rank_].fiber;
      launch_->thread(team_, rank_, scratch_);
      if (!threads_[rank_].staged.empty()) {
        fail("a thread ends without finish_staging");
      }
      threads_[rank_].site = {};
      idle_.push_back(self);
      if (--unfinished_ > 0) {
        go_on(*self);
      } else if (open_meetings_ > 0) {
        fail("only some lanes of a group reach the " + open_meeting());
      } else {
        self->switch_to(host_);
      }
    }
  }

 private:
  std::size_t below(std::size_t bound) {
    random_ = random_ * 6364136223846793005 + 1442695040888963407;
    return (random_ >> 32) * bound >> 32;
  }

  void run_team(std::int64_t team) {
    team_ = team;
    unfinished_ = launch_->team_size;
    atomics_ = 0;
    // With a short reach some groups run far ahead, and with a long one all advance together.
    reach_ = below(4) == 0 ? largest_team : 8;
    std::memset(scratch_, poison, launch_->scratch_bytes);
    ready_.resize(launch_->team_size);
    const std::size_t scramble =
        below(largest_team) & ((launch_->team_size & -launch_->team_size) - 1);
    for (int rank = 0; rank < launch_->team_size; ++rank) {
      ready_[rank ^ scramble] = rank;
      threads_[rank].fiber = nullptr;
      threads_[rank].calls = {};
    }
    go_on(host_);
    if (!fault_.empty()) {
      throw Fault(fault_);
    }
  }

  void suspend(Site site) {
    threads_[rank_].site = site;
    go_on(*threads_[rank_].fiber);
  }

  /// Hands over to a random ready thread.
  void go_on(Fiber& self) {
    if (ready_.empty()) {
      ready_.swap(yielded_);
    }
    if (ready_.empty()) {
      deadlock(self);
    }
    int& choice = ready_[ready_.size() - 1 - below(std::min(ready_.size(), reach_))];
    rank_ = std::exchange(choice, ready_.back());
    ready_.pop_back();
    Fiber*& next = threads_[rank_].fiber;
    if (next == nullptr) {
      next = take_fiber();
    }
    if (next != &self) {
      self.switch_to(*next);
    }
  }

  Fiber* take_fiber();

  void wake(std::uint64_t& lanes, int width) {
    for (; lanes != 0; lanes &= lanes - 1) {
      ready_.push_back((rank_ & -width) + __builtin_ctzll(lanes));
    }
  }

  Meeting& arrive(Kind kind, int width, Site site) {
    const int level = __builtin_ctz(width);
    const std::uint64_t bit = std::uint64_t{1} << (rank_ & (width - 1));
    const unsigned number = threads_[rank_].calls[level]++;
    Meeting& meeting = meetings_[level][rank_ >> level][number % lead];
    while (meeting.arrived != 0 && meeting.number != number) {
      meeting.queued |= bit;
      suspend(site);
    }
    if (meeting.arrived == 0) {
      meeting = {number, kind, site};
      ++open_meetings_;
    } else if (meeting.kind != kind || meeting.site.line != site.line) {
      mismatch(kind, site, meeting.kind, meeting.site);
    }
    meeting.arrived |= bit;
    return meeting;
  }

  void depart(Meeting& meeting, int width) {
    if (++meeting.departed == width) {
      meeting.arrived = 0;
      --open_meetings_;
      wake(meeting.queued, width);
    }
  }

  std::string open_meeting() const {
    for (const auto& groups : meetings_) {
      for (const auto& group : groups) {
        for (const Meeting& meeting : group) {
          if (meeting.arrived != 0) {
            return text(meeting.kind, meeting.site);
          }
        }
      }
    }
    for (const Barrier& open : barriers_) {
      if (!open.waiting.empty()) {
        return text(Kind::barrier, open.site);
      }
    }
    return "end";
  }

  [[noreturn]] void deadlock(Fiber& self) {
    fault_ = "deadlock: not all threads reach the " + open_meeting();
    abandon(self);
  }

  [[noreturn]] void mismatch(Kind kind, Site site, Kind other_kind, Site other_site) {
    fault_ = "mismatched calls: " + text(kind, site) + " meets " + text(other_kind, other_site);
    abandon(*threads_[rank_].fiber);
  }

  [[noreturn]] void fail(std::string cause) {
    cause.swap(fault_);
    // This stack is never unwound, so nothing on it may own memory.
    std::string().swap(cause);
    abandon(*threads_[rank_].fiber);
  }

  [[noreturn]] void abandon(Fiber& self) {
    fault_ = std::string(launch_->label) + ", team " + std::to_string(team_) + ": " + fault_;
    self.switch_to(host_);
    __builtin_unreachable();
  }

  const Launch* launch_ = nullptr;
  std::uint64_t random_ = 0;
  char* scratch_ = nullptr;
  std::string fault_;

  std::int64_t team_ = 0;
  int rank_ = 0;
  int unfinished_ = 0;
  int open_meetings_ = 0;
  std::int64_t atomics_ = 0;
  std::size_t reach_ = 0;
  std::vector<int> ready_;
  std::vector<int> yielded_;
  std::array<Barrier, barriers_a_team> barriers_;

  Fiber host_;
  std::vector<std::unique_ptr<Fiber>> fibers_;
  std::vector<Fiber*> idle_;

  template <class T, std::size_t inner>
  using ByLevel = std::array<std::array<T, inner>, levels>;
  std::array<Thread, largest_team> threads_;
  ByLevel<std::array<Meeting, lead>, largest_team> meetings_;
  ByLevel<std::array<char, largest_team * most_shuffled_bytes>, lead> parcels_{};
};

thread_local Scheduler* active = nullptr;

Fiber* Scheduler::take_fiber() {
  if (idle_.empty()) {
    return fibers_.emplace_back(std::make_unique<Fiber>([] { active->serve(); })).get();
  }
  Fiber* const fiber = idle_.back();
  idle_.pop_back();
  return fiber;
}

}  // namespace

void run(const Launch& launch) {
  thread_local std::unique_ptr<Scheduler> scheduler;
  if (!scheduler) {
    scheduler = std::make_unique<Scheduler>();
  }
  active = scheduler.get();
  // The host's rounding and flushing modes do not reach a GPU.
  const impl::FloatEnvironment device_modes;
  try {
    scheduler->run(launch);
  } catch (const Fault&) {
    scheduler.reset();
    throw;
  }
}

void barrier(int part_size, Site site) { active->barrier(part_size, site); }

void sync(int width, Site site, const char* caller) {
  if (!active->ignores_syncs_of(caller)) {
    active->gather(Kind::sync, width, false, site);
  }
}

std::uint64_t ballot(int width, bool predicate, Site site) {
  return active->gather(Kind::ballot, width, predicate, site);
}

void shuffle(int width, void* value, std::size_t bytes, int source_lane, Site site) {
  active->shuffle(width, value, bytes, source_lane, site);
}

void before_atomic(const void* address, std::size_t bytes) {
  active->before_atomic(address, bytes);
}

void yield() { active->yield(); }

void stage(void* scratch, const void* global) { active->stage(scratch, global); }

void finish_staging() { active->finish_staging(); }

}  // namespace reprosparse::simulator
