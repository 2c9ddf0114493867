// The `Gpu` of machine.hpp on CUDA and HIP. Kernels run as Kokkos team functors.
#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

#include "impl/gpu/lane_group.hpp"
#include "impl/operands.hpp"

namespace reprosparse::impl::gpu {

#if defined(KOKKOS_ENABLE_CUDA)
using Exec = Kokkos::Cuda;
#else
using Exec = Kokkos::HIP;
#endif

inline const Exec& exec_of(Space space) { return *static_cast<const Exec*>(space.instance); }

class HardwareTeam {
 public:
  REPROSPARSE_DEVICE HardwareTeam(Index index, Index count) : index_(index), count_(count) {}

  REPROSPARSE_DEVICE int rank() const {
    const auto rank = static_cast<int>(threadIdx.y * hardware_lanes + threadIdx.x);
    __builtin_assume(rank >= 0 && rank < 1024);  // Divisions by powers of two become shifts.
    return rank;
  }
  REPROSPARSE_DEVICE Index index() const { return index_; }
  REPROSPARSE_DEVICE Index count() const { return count_; }
  REPROSPARSE_DEVICE void barrier() const { __syncthreads(); }

  template <int Width>
  REPROSPARSE_DEVICE HardwareLaneGroup<Width> group() const {
    return {};
  }

 private:
  Index index_;
  Index count_;
};

template <class Kernel>
struct TeamFunctor {
  Kernel kernel;
  Index first_team;
  Index teams;

  template <class Member>
  REPROSPARSE_INLINE void operator()([[maybe_unused]] const Member& member) const {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
    // Static, unlike Kokkos' team scratch, so that every access has a constant base address.
    __shared__ typename Kernel::Scratch scratch;
    kernel(HardwareTeam(first_team + member.league_rank(), teams), scratch);
#endif
#if defined(__CUDA_ARCH__)
    // Kokkos loops over the league, once a block. Leaving here stops the compiler from hoisting
    // values out of that loop and holding them in registers throughout.
    if (static_cast<int>(gridDim.x) < member.league_size()) {
      __trap();
    }
    asm volatile("exit;" ::: "memory");
    __builtin_unreachable();
#endif
  }
};

struct Hardware {
  static constexpr int lanes = hardware_lanes;

  template <class Kernel>
  static void launch(Space space, Index teams, const Kernel& kernel) {
    // CUDA's limit on static scratch; AMD's is 64 KiB. Kokkos takes a little for itself.
    static_assert(sizeof(typename Kernel::Scratch) <= 47 * 1024);
    static_assert(Kernel::team_size % lanes == 0);
#if defined(KOKKOS_ENABLE_CUDA_RELOCATABLE_DEVICE_CODE)
    // No occupancy is asked for. ptxas would refuse a kernel that calls a function with more
    // registers than that allows, and Kokkos one to whose scratch the linker has added.
    using Bounds = Kokkos::LaunchBounds<Kernel::team_size>;
#else
    using Bounds = Kokkos::LaunchBounds<Kernel::team_size, occupancy<Kernel>()>;
#endif
    using Policy =
        Kokkos::TeamPolicy<Exec, Bounds, Kokkos::Experimental::WorkItemProperty::HintLightWeight_t>;
    static const std::string label = Kernel::label;
    // HIP counts a launch's threads in 32 bits.
    constexpr Index most_teams = (Index{1} << 31) / Kernel::team_size;
    for (Index first = 0; first < teams; first += most_teams) {
      const auto league = static_cast<int>(std::min(teams - first, most_teams));
      Kokkos::parallel_for(label, Policy(exec_of(space), league, Kernel::team_size / lanes, lanes),
                           TeamFunctor<Kernel>{kernel, first, teams});
    }
  }

  template <class T>
  static REPROSPARSE_DEVICE T atomic_add(T* address, T value) {
    return static_cast<T>(atomicAdd(as_word(address), static_cast<Word<T>>(value)));
  }
  template <class T>
  static REPROSPARSE_DEVICE T atomic_or(T* address, T value) {
    return static_cast<T>(atomicOr(as_word(address), static_cast<Word<T>>(value)));
  }
  template <class T>
  static REPROSPARSE_DEVICE T atomic_min(T* address, T value) {
    static_assert(std::is_same_v<T, int>);
    return atomicMin(address, value);
  }
  template <class T>
  static REPROSPARSE_DEVICE T atomic_max(T* address, T value) {
    static_assert(std::is_same_v<T, int> || std::is_unsigned_v<T>);
    return static_cast<T>(atomicMax(as_word(address), static_cast<Word<T>>(value)));
  }
  template <class T>
  static REPROSPARSE_DEVICE T atomic_cas(T* address, T expected, T desired) {
    static_assert(std::is_integral_v<T>);
    return atomicCAS(address, expected, desired);
  }

  static REPROSPARSE_DEVICE void fence() { __threadfence(); }

  template <class T>
  static REPROSPARSE_DEVICE T load_once(const T* address) {
    if constexpr (is_complex<T>) {
      return {load_once(&address->re), load_once(&address->im)};
    } else {
#if defined(KOKKOS_ENABLE_CUDA)
      return __ldcs(address);
#else
      return __builtin_nontemporal_load(address);
#endif
    }
  }

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  static REPROSPARSE_DEVICE void stage(void* scratch, const void* global) {
    std::uint64_t policy;
    asm("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;" : "=l"(policy));
    asm volatile("cp.async.cg.shared.global.L2::cache_hint [%0], [%1], 16, %2;" ::"r"(
                     static_cast<unsigned>(__cvta_generic_to_shared(scratch))),
                 "l"(global), "l"(policy)
                 : "memory");
  }
  static REPROSPARSE_DEVICE void stage_kept(void* scratch, const void* global) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(
                     static_cast<unsigned>(__cvta_generic_to_shared(scratch))),
                 "l"(global)
                 : "memory");
  }
  static REPROSPARSE_DEVICE void finish_staging() {
    asm volatile("cp.async.wait_all;" ::: "memory");
  }
#else
  static REPROSPARSE_DEVICE void stage(void* scratch, const void* global) {
    *static_cast<int4*>(scratch) = *static_cast<const int4*>(global);
  }
  static REPROSPARSE_DEVICE void stage_kept(void* scratch, const void* global) {
    stage(scratch, global);
  }
  static REPROSPARSE_DEVICE void finish_staging() {}
#endif

 private:
  // NOLINTBEGIN(google-runtime-int): the type of the vendors' 64-bit atomics
  template <class T>
  using Word = std::conditional_t<sizeof(T) == 8, unsigned long long, T>;
  // NOLINTEND(google-runtime-int)

  template <class T>
  static REPROSPARSE_DEVICE Word<T>* as_word(T* address) {
    static_assert(std::is_integral_v<T>, "no atomics on floating-point values");
    return reinterpret_cast<Word<T>*>(address);
  }

  /// The kernel's wish, cut to what the target can hold: Kokkos refuses a launch that asks more.
  template <class Kernel>
  static constexpr unsigned occupancy() {
#if defined(KOKKOS_ARCH_HOPPER90) || defined(KOKKOS_ARCH_BLACKWELL100)
    constexpr std::size_t threads = 2048;
    constexpr std::size_t scratch_kib = 224;
#elif defined(KOKKOS_ARCH_AMPERE80)
    constexpr std::size_t threads = 2048;
    constexpr std::size_t scratch_kib = 160;
#elif defined(KOKKOS_ENABLE_CUDA)
    constexpr std::size_t threads = 1024;
    constexpr std::size_t scratch_kib = 64;
#else
    // The second bound has another meaning in HIP; leave it at 1.
    constexpr std::size_t threads = Kernel::team_size;
    constexpr std::size_t scratch_kib = 64;
#endif
    return static_cast<unsigned>(
        std::min({std::size_t{Kernel::teams_per_unit}, threads / Kernel::team_size, threads / 64,
                  scratch_kib * 1024 / (sizeof(typename Kernel::Scratch) + 1536)}));
  }
};

}  // namespace reprosparse::impl::gpu
