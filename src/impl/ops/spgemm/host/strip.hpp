#pragma once

#include "impl/launch/host/simd.hpp"
#include "impl/numerics/arithmetic.hpp"

namespace reprosparse::impl::host {

/// Some adjacent values in registers: the widest vector that fits, then the rest.
template <class Isa, class Scalar, int Width>
struct Strip {
  static constexpr int most = is_complex<Scalar> ? 1 : Isa::vector_bytes / sizeof(Scalar);
  static constexpr int width = smaller(most, Width >= 4 ? 4 : smaller(Width, 2));

  std::conditional_t<width == 1, Scalar, typename VectorOf<RealOf<Scalar>, width>::Type> head;
  Strip<Isa, Scalar, Width - width> rest;

  /// It widens floats.
  template <class Stored>
  REPROSPARSE_HOT void load(const Stored* from) {
    if constexpr (std::is_same_v<Stored, Scalar>) {
      std::memcpy(&head, from, sizeof(head));
    } else if constexpr (width == 1) {
      head = widen(*from);
    } else {
      // With GCC 12 and AVX2, `Simd::convert` made a band's product 15% slower.
      head =
          Simd<Isa, Scalar, width>::generate([=](int i) REPROSPARSE_HOT { return widen(from[i]); });
    }
    rest.load(from + width);
  }
  REPROSPARSE_HOT void store(Scalar* to) const {
    std::memcpy(to, &head, sizeof(head));
    rest.store(to + width);
  }
  REPROSPARSE_HOT void add_product(Scalar factor, const Strip& terms) {
    if constexpr (width == 1) {
      head = add(head, multiply(factor, terms.head));
    } else {
      head += factor * terms.head;
    }
    rest.add_product(factor, terms.rest);
  }
};

template <class Isa, class Scalar>
struct Strip<Isa, Scalar, 0> {
  void load(const void* /*from*/) {}
  void store(Scalar* /*to*/) const {}
  void add_product(Scalar /*factor*/, const Strip& /*terms*/) {}
};

/// To each of the `height` strips of `sums`, adds `factor(r, t)` times strip t of `right`, for
/// every t below `Steps` in turn.
template <class Isa, int Width, int Steps, class Scalar, class Stored, class Factors>
REPROSPARSE_HOT inline void add_strips(Scalar* sums, Index sums_step, int height,
                                       const Factors& factor, const Stored* right,
                                       Index right_step) {
  Strip<Isa, Scalar, Width> terms[Steps];
  REPROSPARSE_UNROLL_HOT
  for (int t = 0; t < Steps; ++t) {
    terms[t].load(right + t * right_step);
  }
  for (int r = 0; r < height; ++r) {
    Strip<Isa, Scalar, Width> own;
    own.load(sums + r * sums_step);
    REPROSPARSE_UNROLL_HOT
    for (int t = 0; t < Steps; ++t) {
      own.add_product(factor(r, t), terms[t]);
    }
    own.store(sums + r * sums_step);
  }
}

}  // namespace reprosparse::impl::host
