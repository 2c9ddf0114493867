// Lane groups on CUDA and HIP. This is the only file that decides how lanes synchronise.
#pragma once

#include <Kokkos_Macros.hpp>
#include <cstdint>

#include "impl/numerics/portability.hpp"

// Since Volta the lanes of a warp are scheduled independently. The list names the old
// architectures, so that one we have never heard of is safe.
#if defined(KOKKOS_ENABLE_CUDA) && !(defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700)
#define REPROSPARSE_CUDA_INDEPENDENT_THREADS
#endif

namespace reprosparse::impl::gpu {

// The host pass of a HIP compiler does not know the target, so the width comes from Kokkos.
#if defined(KOKKOS_ARCH_AMD_GFX906) || defined(KOKKOS_ARCH_AMD_GFX908) ||     \
    defined(KOKKOS_ARCH_AMD_GFX90A) || defined(KOKKOS_ARCH_AMD_GFX940) ||     \
    defined(KOKKOS_ARCH_AMD_GFX942) || defined(KOKKOS_ARCH_AMD_GFX942_APU) || \
    defined(KOKKOS_ARCH_AMD_GFX950) || defined(KOKKOS_ARCH_VEGA)
constexpr int hardware_lanes = 64;
#else
constexpr int hardware_lanes = 32;
#endif

#if defined(__HIP_DEVICE_COMPILE__) && (defined(__GFX8__) || defined(__GFX9__))
static_assert(hardware_lanes == 64, "this AMD target has 64 lanes: set Kokkos_ARCH_* to match it");
#endif

/// `Width` adjacent lanes of a warp or wavefront. gpu_concept.hpp describes the members.
/// A team's x dimension is one warp, so `threadIdx.x` is the hardware's lane.
template <int Width>
class HardwareLaneGroup {
 public:
  static_assert(Width >= 1 && Width <= hardware_lanes && (Width & (Width - 1)) == 0);
  static constexpr int width = Width;

  REPROSPARSE_DEVICE int lane() const { return static_cast<int>(threadIdx.x % Width); }

  REPROSPARSE_DEVICE void sync() const {
    if constexpr (Width > 1) {
#if defined(REPROSPARSE_CUDA_INDEPENDENT_THREADS)
      __syncwarp(mask());
#elif defined(KOKKOS_ENABLE_CUDA)
      __threadfence_block();
#else
      // Lockstep binds the hardware, not the compiler. These emit no barrier instruction.
      __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
      __builtin_amdgcn_wave_barrier();
      __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
#endif
    }
  }

  template <class T>
  REPROSPARSE_DEVICE T shuffle(T value, int source) const {
    return exchange<false>(value, source);
  }

  template <class T>
  REPROSPARSE_DEVICE T shuffle_xor(T value, int difference) const {
    return exchange<true>(value, difference);
  }

  REPROSPARSE_DEVICE std::uint64_t ballot(bool predicate) const {
#if defined(KOKKOS_ENABLE_CUDA)
    return __ballot_sync(mask(), predicate) >> first_lane() & static_cast<unsigned>(own_lanes);
#else
    return static_cast<std::uint64_t>(__ballot(predicate)) >> first_lane() & own_lanes;
#endif
  }

 private:
  static constexpr std::uint64_t own_lanes = ~std::uint64_t{0} >> (64 - Width);

  static REPROSPARSE_DEVICE unsigned first_lane() {
    return Width == hardware_lanes ? 0 : threadIdx.x & ~static_cast<unsigned>(Width - 1);
  }

  /// This group's lanes alone: the others of the warp may be anywhere in the code.
  static REPROSPARSE_DEVICE unsigned mask() {
    return static_cast<unsigned>(own_lanes) << first_lane();
  }

  template <bool Xor, class T>
  static REPROSPARSE_DEVICE T exchange(T value, int operand) {
    static_assert(sizeof(T) % sizeof(int) == 0);
    int words[sizeof(T) / sizeof(int)];
    __builtin_memcpy(words, &value, sizeof(T));
    REPROSPARSE_UNROLL
    for (int& word : words) {
#if defined(KOKKOS_ENABLE_CUDA)
      word = Xor ? __shfl_xor_sync(mask(), word, operand, Width)
                 : __shfl_sync(mask(), word, operand, Width);
#else
      word = Xor ? __shfl_xor(word, operand, Width) : __shfl(word, operand, Width);
#endif
    }
    __builtin_memcpy(&value, words, sizeof(T));
    return value;
  }
};

}  // namespace reprosparse::impl::gpu
