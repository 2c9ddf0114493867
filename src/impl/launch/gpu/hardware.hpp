// The `Gpu` of gpu_concept.hpp on CUDA and HIP.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "impl/launch/gpu/gpu_concept.hpp"
#include "impl/launch/gpu/lane_group.hpp"
#include "impl/runtime/generations.hpp"
#include "impl/runtime/gpu_backend.hpp"

// A kernel's members are then read where they lie, even if it takes their address.
#if defined(__NVCC__) && defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
#define REPROSPARSE_GRID_CONSTANT __grid_constant__
#else
#define REPROSPARSE_GRID_CONSTANT
#endif

namespace reprosparse::impl::gpu {

template <int Size>
class HardwarePart {
 public:
  REPROSPARSE_DEVICE explicit HardwarePart(int team_rank) : team_rank_(team_rank) {}

  REPROSPARSE_DEVICE int rank() const { return team_rank_ % Size; }
  REPROSPARSE_DEVICE void barrier() const {
#if defined(__CUDA_ARCH__)
    // Barrier 0 is the team's.
    asm volatile("barrier.sync %0, %1;" ::"r"(1 + team_rank_ / Size), "n"(Size) : "memory");
#endif
  }

  template <int Width>
  REPROSPARSE_DEVICE HardwareLaneGroup<Width> group() const {
    return {};
  }

 private:
  int team_rank_;
};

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

#if defined(KOKKOS_ENABLE_CUDA)
  template <int Size>
  REPROSPARSE_DEVICE HardwarePart<Size> part() const {
    return HardwarePart<Size>(rank());
  }
#endif

 private:
  Index index_;
  Index count_;
};

#if defined(__CUDA_ARCH__) && !defined(KOKKOS_ENABLE_CUDA_RELOCATABLE_DEVICE_CODE)
constexpr arch::Tuning unit =
    arch::generation_of(arch::Vendor::nvidia, __CUDA_ARCH__ / 100, __CUDA_ARCH__ % 100 / 10 * 16)
        .tuning();
/// The kernel's wish, cut to what a unit holds. The driver takes some scratch for each team.
template <class Kernel>
constexpr int occupancy = std::min(
    {int{Kernel::teams_per_unit}, unit.resident_threads / Kernel::team_size,
     unit.resident_threads < 2048 ? 16 : 32,
     std::max(1,
              static_cast<int>(unit.scratch_bytes / (sizeof(typename Kernel::Scratch) + 1536)))});
#else
/// The bound has another meaning in HIP. In relocatable code, ptxas would refuse a kernel that
/// calls a function with more registers than the bound allows.
template <class Kernel>
constexpr int occupancy = 1;
#endif

/// Scratch beyond CUDA's limit for a variable is asked for at the launch.
template <class Kernel>
constexpr std::size_t dynamic_scratch = sizeof(typename Kernel::Scratch) > 48 * 1024
                                            ? sizeof(typename Kernel::Scratch)
                                            : 0;

template <class Kernel>
__global__ void __launch_bounds__(Kernel::team_size, occupancy<Kernel>)
    run_teams(const REPROSPARSE_GRID_CONSTANT Kernel kernel, Index first_team, Index teams) {
  const HardwareTeam team(first_team + blockIdx.x, teams);
  if constexpr (dynamic_scratch<Kernel> != 0) {
    extern __shared__ int4 pieces[];
    kernel(team, *reinterpret_cast<typename Kernel::Scratch*>(pieces));
  } else {
    __shared__ typename Kernel::Scratch scratch;
    kernel(team, scratch);
  }
}

struct Hardware {
  static constexpr int lanes = hardware_lanes;
#if defined(KOKKOS_ENABLE_CUDA)
  static constexpr bool has_parts = true;
#else
  static constexpr bool has_parts = false;
#endif

  template <class Kernel>
  static void launch(Space space, Index teams, Kernel kernel, int scratch_percent = 0,
                     int threads = Kernel::team_size) {
    // Only a kernel whose parts share one large scratch has a plan that checks the device's limit.
    static_assert(dynamic_scratch<Kernel> == 0 || (has_parts && Kernel::teams_per_unit == 1));
    static_assert(Kernel::team_size % lanes == 0);
    // HIP counts a launch's threads in 32 bits.
    constexpr Index most_teams = (Index{1} << 31) / Kernel::team_size;
    for (Index first = 0; first < teams; first += most_teams) {
      void* arguments[] = {&kernel, &first, &teams};
      launch_kernel(space, Kernel::label, reinterpret_cast<const void*>(run_teams<Kernel>),
                    std::min(teams - first, most_teams), threads, arguments,
                    dynamic_scratch<Kernel>, scratch_percent);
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

  template <Scope Where, class T>
  static REPROSPARSE_DEVICE void publish(T* address, T value) {
    static_assert(std::is_integral_v<T>);
#if defined(__HIP_DEVICE_COMPILE__)
    __hip_atomic_store(address, value, __ATOMIC_RELAXED, hip_scope<Where>);
#else
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
    // A volatile access to memory would have the scope of the whole system.
    if constexpr (Where == Scope::device && sizeof(T) == 8) {
      asm volatile("st.relaxed.gpu.global.b64 [%0], %1;" ::"l"(address), "l"(value));
    } else if constexpr (Where == Scope::device) {
      asm volatile("st.relaxed.gpu.global.b32 [%0], %1;" ::"l"(address), "r"(value));
    } else
#endif
    {
      *static_cast<volatile T*>(address) = value;
    }
#endif
  }

  template <Scope Where, class T>
  static REPROSPARSE_DEVICE T poll(const T* address) {
    static_assert(std::is_integral_v<T>);
    T value;
#if defined(__HIP_DEVICE_COMPILE__)
    value = __hip_atomic_load(address, __ATOMIC_RELAXED, hip_scope<Where>);
#else
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
    if constexpr (Where == Scope::device && sizeof(T) == 8) {
      asm volatile("ld.relaxed.gpu.global.b64 %0, [%1];" : "=l"(value) : "l"(address));
    } else if constexpr (Where == Scope::device) {
      asm volatile("ld.relaxed.gpu.global.b32 %0, [%1];" : "=r"(value) : "l"(address));
    } else
#endif
    {
      value = *static_cast<const volatile T*>(address);
    }
#endif
    return value;
  }

  /// The hardware takes its resident waves in turn.
  static REPROSPARSE_DEVICE void yield() {}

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

  template <Reuse How, class T>
  static REPROSPARSE_DEVICE T load_if(bool wanted, const T* address, T otherwise = {}) {
#if defined(__CUDA_ARCH__)
    // Or the compiler computes all of the address anew under each condition.
    asm volatile("" : "+l"(address));
#endif
    if (!wanted) {
      return otherwise;
    }
    if constexpr (is_complex<T>) {
      return {load<How>(&address->re), load<How>(&address->im)};
    } else {
      return load<How>(address);
    }
  }

  static REPROSPARSE_DEVICE void prefetch([[maybe_unused]] const void* address) {
#if defined(__CUDA_ARCH__)
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
  }
  static REPROSPARSE_DEVICE void prefetch([[maybe_unused]] const void* address,
                                          [[maybe_unused]] int bytes) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(
                     reinterpret_cast<std::uintptr_t>(address) & ~std::uintptr_t{15}),
                 "r"(bytes & ~15));
#endif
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
#if defined(__HIP_DEVICE_COMPILE__)
  template <Scope Where>
  static constexpr int hip_scope =
      Where == Scope::device ? __HIP_MEMORY_SCOPE_AGENT : __HIP_MEMORY_SCOPE_WORKGROUP;
#endif

  template <Reuse How, class T>
  static REPROSPARSE_DEVICE T load(const T* address) {
    if constexpr (How == Reuse::none) {
      return load_once(address);
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    } else if constexpr (How == Reuse::of_neighbours && sizeof(T) == sizeof(std::uint64_t)) {
      std::uint64_t bits;
      asm("ld.global.nc.L2::256B.b64 %0, [%1];" : "=l"(bits) : "l"(address));
      return bit_cast<T>(bits);
    } else if constexpr (How == Reuse::of_neighbours) {
      std::uint32_t bits;
      asm("ld.global.nc.L2::256B.b32 %0, [%1];" : "=r"(bits) : "l"(address));
      return bit_cast<T>(bits);
#endif
    } else {
      return __ldg(address);
    }
  }

  // NOLINTBEGIN(google-runtime-int): the type of the vendors' 64-bit atomics
  template <class T>
  using Word = std::conditional_t<sizeof(T) == 8, unsigned long long, T>;
  // NOLINTEND(google-runtime-int)

  template <class T>
  static REPROSPARSE_DEVICE Word<T>* as_word(T* address) {
    static_assert(std::is_integral_v<T>, "no atomics on floating-point values");
    return reinterpret_cast<Word<T>*>(address);
  }
};

}  // namespace reprosparse::impl::gpu
