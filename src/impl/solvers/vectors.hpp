// The vectors of a solver, and the operations on them that it names most.
#pragma once

#include <cstring>

#include "impl/runtime/backend.hpp"
#include "reprosparse/detail/ops/vectors.hpp"

namespace reprosparse::impl {

/// y = f(x), on one rank's share of two vectors that are apart.
class LinearMap {
 public:
  virtual ~LinearMap() = default;
  virtual void apply(Space space, const Dense& x, const Dense& y) = 0;
};

/// Contiguous columns that own their memory. Copies share it.
struct Vectors : Dense {
  Buffer storage;

  Vectors() = default;
  Vectors(Space space, const char* label, Index length, Index count, ScalarKind kind,
          Lifetime lifetime) {
    constexpr Index aligned_elements = 32;
    const Index stride = divide_up(length, aligned_elements) * aligned_elements;
    storage = allocate(space, label, stride * count, size_of(kind), lifetime);
    Dense::operator=({storage.memory.get(), length, count, 1, stride, kind});
  }

  Dense operator[](Index column) const { return columns_of(*this, column, 1); }
};

/// A real number, rounded to this type.
inline Number real_number(double value, ScalarKind scalar) {
  Number number;
  const float single = narrow(value);
  is_single(scalar) ? std::memcpy(number.bytes, &single, sizeof(single))
                    : std::memcpy(number.bytes, &value, sizeof(value));
  return number;
}

/// A factor that the host knows, or one number in the device's memory.
struct Weight {
  double value = 0;
  const void* on_device = nullptr;

  // NOLINTBEGIN(google-explicit-constructor): either stands for a factor
  Weight(double number) : value(number) {}
  template <class Scalar>
  Weight(const Scalar* address) : on_device(address) {}
  // NOLINTEND(google-explicit-constructor)

  detail::Coefficient as(ScalarKind scalar) const {
    return {real_number(value, scalar),
            on_device != nullptr,
            {const_cast<void*>(on_device), 1, 1, 1, 0, scalar}};
  }
};

/// z = alpha * x + beta * y. A vector whose factor is 0 is not read.
inline void combine(Space space, Weight alpha, const Dense& x, Weight beta, const Dense& y,
                    const Dense& z) {
  detail::update(space, {detail::EntryTerm::x, alpha.as(z.scalar), x, {}, beta.as(z.scalar), y, z});
}

/// z = alpha * x
inline void scale(Space space, Weight alpha, const Dense& x, const Dense& z) {
  combine(space, alpha, x, 0.0, z, z);
}

/// z = alpha * d .* x
inline void scale(Space space, Weight alpha, const Dense& d, const Dense& x, const Dense& z) {
  detail::update(space, {detail::EntryTerm::d_times_x, alpha.as(z.scalar), x, d, {}, z, z});
}

/// A real number in the type of the values.
template <class Scalar>
REPROSPARSE_INLINE Scalar from_real(RealOf<Scalar> value) {
  if constexpr (is_complex<Scalar>) {
    return {value, 0};
  } else {
    return value;
  }
}

template <class Scalar>
REPROSPARSE_INLINE Scalar from_double(double value) {
  if constexpr (has_double_parts<Scalar>) {
    return from_real<Scalar>(value);
  } else {
    return from_real<Scalar>(narrow(value));
  }
}

template <class Scalar>
REPROSPARSE_INLINE RealOf<Scalar> real_part(Scalar a) {
  return bit_cast<RealOf<Scalar>>(a);
}

/// |re| + |im|, which is as good as the modulus for comparing sizes, and needs no root.
template <class Scalar>
REPROSPARSE_INLINE double size_of_value(Scalar a) {
  if constexpr (is_complex<Scalar>) {
    return add(size_of_value(a.re), size_of_value(a.im));
  } else {
    return magnitude(widen(a));
  }
}

}  // namespace reprosparse::impl
