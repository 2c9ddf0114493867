// The `Gpu` of impl/launch/gpu/gpu_concept.hpp, on the scheduler's fibers.
#pragma once

#include <algorithm>
#include <type_traits>
#include <typeinfo>
#include <utility>

#include "impl/runtime/operands.hpp"
#include "simulator/device.hpp"
#include "simulator/scheduler.hpp"

namespace reprosparse::simulator {

using impl::Index;
using impl::Space;

template <int Width>
class LaneGroup {
 public:
  static_assert(Width > 0 && (Width & (Width - 1)) == 0);
  static constexpr int width = Width;

  explicit LaneGroup(int rank) : lane_(rank % Width) {}

  int lane() const { return lane_; }
  void sync(Site site = Site::here(), const char* caller = __builtin_FUNCTION()) const {
    simulator::sync(Width, site, caller);
  }
  std::uint64_t ballot(bool predicate, Site site = Site::here()) const {
    return simulator::ballot(Width, predicate, site);
  }

  template <class T>
  T shuffle(T value, int source_lane, Site site = Site::here()) const {
    static_assert(sizeof(T) % 4 == 0 && std::is_trivially_copyable_v<T>);
    for (std::size_t done = 0; done < sizeof(T); done += most_shuffled_bytes) {
      simulator::shuffle(Width, reinterpret_cast<char*>(&value) + done,
                         std::min(sizeof(T) - done, most_shuffled_bytes), source_lane, site);
    }
    return value;
  }

  template <class T>
  T shuffle_xor(T value, int mask, Site site = Site::here()) const {
    return shuffle(value, lane_ ^ mask, site);
  }

 private:
  int lane_;
};

/// Initialised before `main` for each kernel type that some `launch` was compiled for.
template <class Kernel>
inline const std::string* const kernel_name = register_kernel(typeid(Kernel).name());

template <int Lanes>
struct Gpu {
  static constexpr int lanes = Lanes;
  /// The limits are those of an H100 with 32 lanes, and AMD's with 64.
  static constexpr bool has_parts = Lanes == 32;
  static constexpr std::size_t most_scratch_bytes = std::size_t{has_parts ? 227 : 64} << 10;

  template <int Width>
  using LaneGroup = simulator::LaneGroup<Width>;

  class Team {
   public:
    Team(int rank, Index index, Index count, int part_size = 0)
        : rank_(rank), index_(index), count_(count), part_size_(part_size) {}

    int rank() const { return rank_; }
    Index index() const { return index_; }
    Index count() const { return count_; }
    void barrier(Site site = Site::here()) const { simulator::barrier(part_size_, site); }

    template <int Width>
    LaneGroup<Width> group() const {
      static_assert(Width <= Lanes);
      return LaneGroup<Width>(rank_);
    }

    template <int Size>
    Team part() const {
      static_assert(has_parts && Size % Lanes == 0);
      return Team(rank_ % Size, index_, count_, Size);
    }

   private:
    int rank_;
    Index index_;
    Index count_;
    int part_size_;
  };

  template <class Kernel>
  static void launch(Space space, Index teams, const Kernel& kernel, int /*scratch_percent*/ = 0,
                     int threads = Kernel::team_size) {
    using Scratch = typename Kernel::Scratch;
    static_assert(sizeof(Scratch) <= most_scratch_bytes);
    if (teams == 0) {
      return;
    }
    const auto& device = *static_cast<const Device*>(space.instance);
    run({Kernel::label, teams, threads, sizeof(Scratch), alignof(Scratch),
         device.begin_launch(*kernel_name<Kernel>), device.ignored_syncs(),
         [&kernel, teams](Index team, int rank, void* scratch) {
           kernel(Team(rank, team, teams), *static_cast<Scratch*>(scratch));
         }});
  }

  template <class T>
  static T atomic_add(T* address, std::common_type_t<T> value) {
    using Unsigned = std::make_unsigned_t<T>;
    return update(address, [=](T old) {
      return static_cast<T>(static_cast<Unsigned>(old) + static_cast<Unsigned>(value));
    });
  }
  template <class T>
  static T atomic_or(T* address, std::common_type_t<T> value) {
    return update(address, [=](T old) { return old | value; });
  }
  template <class T>
  static T atomic_min(T* address, std::common_type_t<T> value) {
    return update(address, [=](T old) { return std::min(old, value); });
  }
  template <class T>
  static T atomic_max(T* address, std::common_type_t<T> value) {
    return update(address, [=](T old) { return std::max(old, value); });
  }
  template <class T>
  static T atomic_cas(T* address, std::common_type_t<T> expected, std::common_type_t<T> desired) {
    return update(address, [=](T old) { return old == expected ? desired : old; });
  }

  /// The simulator's memory is always in order.
  static void fence() {}

  template <auto Scope, class T>
  static void publish(T* address, T value) {
    update(address, [=](T /*old*/) { return value; });
  }
  template <auto Scope, class T>
  static T poll(const T* address) {
    before_atomic(address, sizeof(T));
    return *address;
  }
  static void yield() { simulator::yield(); }

  template <class T>
  static T load_once(const T* address) {
    return *address;
  }
  template <auto Reuse, class T>
  static T load_if(bool wanted, const T* address, T otherwise = {}) {
    return wanted ? *address : otherwise;
  }
  /// These read, so that the sanitizers see an address that is out of range.
  static void prefetch(const void* address) { prefetch(address, 1); }
  static void prefetch(const void* address, int bytes) {
    const auto* const first = static_cast<const volatile char*>(address);
    [[maybe_unused]] const int ends = bytes > 0 ? first[0] + first[bytes - 1] : 0;
  }
  static void stage(void* scratch, const void* global) { simulator::stage(scratch, global); }
  static void stage_kept(void* scratch, const void* global) { simulator::stage(scratch, global); }
  static void finish_staging() { simulator::finish_staging(); }

 private:
  template <class T, class Change>
  static T update(T* address, const Change& change) {
    static_assert(std::is_integral_v<T>, "the contract allows no floating-point atomic");
    before_atomic(address, sizeof(T));
    return std::exchange(*address, change(*address));
  }
};

}  // namespace reprosparse::simulator
