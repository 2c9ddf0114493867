// Vectors of the compiler's own, which GCC and Clang map to any instruction set. Their operators
// round each element like the scalar ones.
#pragma once

#include <cstring>
#include <utility>

#include "impl/launch/host/launcher.hpp"

/// For what takes or returns a vector, and for the bodies of inner loops.
#define REPROSPARSE_HOT __attribute__((always_inline))
/// For loops over an array of vectors, which has to live in registers.
#define REPROSPARSE_UNROLL_HOT _Pragma("GCC unroll 8")
/// For a loop whose turns would run out of registers if they overlapped.
#define REPROSPARSE_NO_UNROLL_HOT _Pragma("GCC unroll 1")

namespace reprosparse::impl::host {

template <class T, int Width>
struct VectorOf {
  // NOLINTNEXTLINE(modernize-use-using): an alias would lose the attribute
  typedef T Type __attribute__((vector_size(Width * sizeof(T))));
};

template <class Isa, class T, int Width = Isa::vector_bytes / sizeof(T)>
struct Simd {
  static constexpr int width = Width;
  using Vector = typename VectorOf<T, Width>::Type;
  using Bit = std::conditional_t<sizeof(T) == 8, std::int64_t, std::int32_t>;
  using Bits = typename VectorOf<Bit, Width>::Type;

  REPROSPARSE_HOT static Vector load(const void* from) {
    Vector vector;
    std::memcpy(&vector, from, sizeof(vector));
    return vector;
  }

  REPROSPARSE_HOT static void store(void* to, Vector vector) {
    std::memcpy(to, &vector, sizeof(vector));
  }

  /// Loads and widens.
  template <class Narrow>
  REPROSPARSE_HOT static Vector convert(const Narrow* from) {
    return __builtin_convertvector(Simd<Isa, Narrow, Width>::load(from), Vector);
  }

  /// The vector of `element(i)`.
  template <class Element>
  REPROSPARSE_HOT static Vector generate(const Element& element) {
    return generate(element, std::make_integer_sequence<int, Width>{});
  }

  REPROSPARSE_HOT static Vector gather(const T* from, const std::int32_t* indices) {
    if constexpr (Isa::has_fast_gather) {
      return Isa::gather(from, indices);
    } else {
      return generate([=](int i) REPROSPARSE_HOT { return from[indices[i]]; });
    }
  }

  /// Clears the bits that are not set in the vector at `mask`.
  REPROSPARSE_HOT static Vector keep(Vector vector, const Bit* mask) {
    return reinterpret_cast<Vector>(reinterpret_cast<Bits>(vector) &
                                    Simd<Isa, Bit, Width>::load(mask));
  }

  /// Turns `Width` rows into columns.
  template <int Block = 1>
  REPROSPARSE_HOT static void transpose(Vector* rows) {
    if constexpr (Block < Width) {
      REPROSPARSE_UNROLL_HOT
      for (int i = 0; i < Width; ++i) {
        if ((i & Block) == 0) {
          exchange<Block>(rows[i], rows[i + Block], std::make_integer_sequence<int, Width>{});
        }
      }
      transpose<2 * Block>(rows);
    }
  }

 private:
  /// Swaps the odd blocks of `upper` with the even blocks of `lower`.
  template <int Block, int... I>
  REPROSPARSE_HOT static void exchange(Vector& upper, Vector& lower,
                                       std::integer_sequence<int, I...> /*indices*/) {
    const Vector old = upper;
    upper = __builtin_shufflevector(old, lower, ((I & Block) == 0 ? I : Width + I - Block)...);
    lower = __builtin_shufflevector(old, lower, ((I & Block) == 0 ? I + Block : Width + I)...);
  }

  template <class Element, int... I>
  REPROSPARSE_HOT static Vector generate(const Element& element,
                                         std::integer_sequence<int, I...> /*indices*/) {
    return Vector{element(I)...};
  }
};

/// The widest vectors of no more than `Most` elements.
template <class Isa, class T, int Most>
using SimdUpTo = Simd<Isa, T, smaller<int>(Most, Isa::vector_bytes / sizeof(T))>;

/// Vectors that hold no more than the contract's lanes.
template <class Isa, class Real>
using LaneSimd = SimdUpTo<Isa, Real, sum_lanes>;

/// `join_lanes` for each element.
template <class Isa, class Vector>
REPROSPARSE_HOT inline Vector join_lane_vectors(const Vector* l) {
  return ((l[0] + l[4]) + (l[2] + l[6])) + ((l[1] + l[5]) + (l[3] + l[7]));
}

/// Calls `visit` with a size from 1 to 6 as a constant, and with any other as an `int`.
template <int Size = 6, class Visit>
REPROSPARSE_HOT inline void with_small_size(int size, const Visit& visit) {
  if constexpr (Size == 0) {
    visit(size);
  } else if (size == Size) {
    visit(std::integral_constant<int, Size>{});
  } else {
    with_small_size<Size - 1>(size, visit);
  }
}

/// Room behind a buffer for a last whole vector.
constexpr int vector_padding = 16;

/// Asks for the cache line `bytes` after `address`, which need not exist.
template <class Isa>
REPROSPARSE_HOT inline void prefetch(const void* address, std::size_t bytes) {
  __builtin_prefetch(reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(address) + bytes), 0,
                     2);
}

template <class Isa, class Scalar>
REPROSPARSE_HOT inline void prefetch_entries(const Scalar* values, const std::int32_t* columns) {
  prefetch<Isa>(values, prefetch_bytes);
  prefetch<Isa>(columns, prefetch_bytes * sizeof(*columns) / sizeof(Scalar));
}

}  // namespace reprosparse::impl::host
