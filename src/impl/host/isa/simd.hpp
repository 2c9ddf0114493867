// Vectors of the compiler's own, which GCC and Clang map to any instruction set. Their operators
// round each element like the scalar ones.
#pragma once

#include "impl/host/kernels.hpp"

/// For what takes or returns a vector, and for the bodies of inner loops.
#define REPROSPARSE_HOT __attribute__((always_inline))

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
    return generate([=](int i) REPROSPARSE_HOT { return from[indices[i]]; });
  }

  /// Clears the bits that are not set in the vector at `mask`.
  REPROSPARSE_HOT static Vector keep(Vector vector, const Bit* mask) {
    return reinterpret_cast<Vector>(reinterpret_cast<Bits>(vector) &
                                    Simd<Isa, Bit, Width>::load(mask));
  }

 private:
  template <class Element, int... I>
  REPROSPARSE_HOT static Vector generate(const Element& element,
                                         std::integer_sequence<int, I...> /*indices*/) {
    return Vector{element(I)...};
  }
};

/// Room behind a buffer for a last whole vector.
constexpr int vector_padding = 16;

/// Asks for the cache line `bytes` after `address`, which need not exist.
template <class Isa>
REPROSPARSE_HOT inline void prefetch(const void* address, std::size_t bytes) {
  __builtin_prefetch(reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(address) + bytes), 0,
                     2);
}

}  // namespace reprosparse::impl::host
