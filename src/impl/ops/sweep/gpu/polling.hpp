// How rows wait for each other's results within one launch.
//
// A result starts as all ones, which is a NaN that no result can be, and its reader polls it. So no
// flag and no fence is needed. A team takes its rows by a ticket, so that it only waits for teams
// that have started. No lane blocks on a lane of its own wave, which could not run in lockstep.
#pragma once

#include <cstdint>
#include <type_traits>

#include "impl/launch/gpu/collectives.hpp"

namespace reprosparse::impl::gpu {

/// Polling kernels count rows in an `int`, and a sweep has two numbers for each.
constexpr Index most_polled_rows = (Index{1} << 30) - 4096;

template <class Scalar>
using WordOf = std::conditional_t<has_double_parts<Scalar>, std::uint64_t, std::uint32_t>;

/// What stands in the place of a result until it is published.
template <class Scalar>
REPROSPARSE_INLINE Scalar awaited() {
  if constexpr (is_complex<Scalar>) {
    return {awaited<RealOf<Scalar>>(), awaited<RealOf<Scalar>>()};
  } else {
    return bit_cast<Scalar>(~WordOf<Scalar>{0});
  }
}

/// All ones while any part of the value is awaited: a complex one may arrive a part at a time.
template <class Scalar>
REPROSPARSE_INLINE std::uint32_t top_word(Scalar value) {
  if constexpr (is_complex<Scalar>) {
    return larger(top_word(value.re), top_word(value.im));
  } else {
#if defined(__CUDA_ARCH__)
    if constexpr (sizeof(Scalar) == 8) {
      return __double2hiint(value);  // A shift would become a comparison of both words.
    }
#endif
    return static_cast<std::uint32_t>(bits_of(value) >> (8 * sizeof(Scalar) - 32));
  }
}

template <class Scalar>
REPROSPARSE_INLINE bool has_arrived(Scalar value) {
  return top_word(value) != ~0U;
}

template <class Scalar, int Count>
REPROSPARSE_INLINE bool have_arrived(const Scalar (&values)[Count]) {
  std::uint32_t top = 0;
  REPROSPARSE_UNROLL
  for (const Scalar value : values) {
    top = larger(top, top_word(value));
  }
  return top != ~0U;
}

/// Hides where a word or a pointer comes from. The compiler then neither forms it anew at each use,
/// nor spends registers on what follows from it before this point.
template <class T>
REPROSPARSE_DEVICE T opaque(T& value) {
#if defined(__CUDA_ARCH__)
  if constexpr (std::is_pointer_v<T>) {
    asm volatile("" : "+l"(value));
  } else {
    asm volatile("" : "+r"(value));
  }
#endif
  return value;
}

template <class Gpu, Scope Where, class Scalar>
REPROSPARSE_DEVICE Scalar poll_value(const Scalar* address) {
  if constexpr (is_complex<Scalar>) {
    return {poll_value<Gpu, Where>(&address->re), poll_value<Gpu, Where>(&address->im)};
  } else {
    return bit_cast<Scalar>(
        Gpu::template poll<Where>(reinterpret_cast<const WordOf<Scalar>*>(address)));
  }
}

/// The value must be `canonical`.
template <class Gpu, Scope Where, class Scalar>
REPROSPARSE_DEVICE void publish_value(Scalar* address, Scalar value) {
  if constexpr (is_complex<Scalar>) {
    publish_value<Gpu, Where>(&address->re, value.re);
    publish_value<Gpu, Where>(&address->im, value.im);
  } else {
    Gpu::template publish<Where>(reinterpret_cast<WordOf<Scalar>*>(address),
                                 bit_cast<WordOf<Scalar>>(value));
  }
}

/// For a result of another wave.
template <class Gpu, Scope Where, class Scalar>
REPROSPARSE_DEVICE Scalar wait_for(const Scalar* address) {
  for (;; Gpu::yield()) {
    if (const Scalar value = poll_value<Gpu, Where>(address); has_arrived(value)) {
      return value;
    }
  }
}

/// The number of teams that started before this one. It is also a barrier.
template <class Gpu, class Team>
REPROSPARSE_DEVICE int take_ticket(const Team& team, int* counter, int& scratch) {
  if (team.rank() == 0) {
    scratch = Gpu::atomic_add(counter, 1);
  }
  team.barrier();
  return scratch;
}

}  // namespace reprosparse::impl::gpu
