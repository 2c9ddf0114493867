#include "impl/ops/reductions/sums.hpp"

#include "impl/launch/launch.hpp"
#include "impl/numerics/norm.hpp"

namespace reprosparse::impl {
namespace {

/// The columns of x, each as the terms `make(x(i, j))`.
template <class Entry, class Make>
struct Mapped {
  static constexpr const char* label = Make::label;
  using Scalar = decltype(Make{}(Entry{}));

  struct Column {
    const Entry* x;
    Index stride;
    Make make;

    REPROSPARSE_INLINE Scalar operator()(Index i) const { return make(x[i * stride]); }
  };

  Strided<const Entry> x;
  /// If present, a word for each column, which is left out where that is 0.
  const std::uint64_t* words = nullptr;

  REPROSPARSE_INLINE bool skips(Index j) const { return words != nullptr && words[j] == 0; }
  REPROSPARSE_INLINE Column column(Index j) const {
    return {&x(0, j), x.row_stride, Make::from(words == nullptr ? 0 : words[j])};
  }
};

template <class Make>
struct Stateless {
  static REPROSPARSE_INLINE Make from(std::uint64_t /*word*/) { return {}; }
};

struct Entry : Stateless<Entry> {
  static constexpr const char* label = "ReproSparse::sum";
  template <class Scalar>
  REPROSPARSE_INLINE Scalar operator()(Scalar a) const {
    return a;
  }
};

struct Magnitudes : Stateless<Magnitudes> {
  static constexpr const char* label = "ReproSparse::norm1";
  template <class Scalar>
  REPROSPARSE_INLINE Scalar operator()(Scalar a) const {
    if constexpr (is_complex<Scalar>) {
      return {magnitude(a.re), magnitude(a.im)};
    } else {
      return magnitude(a);
    }
  }
};

struct Modulus : Stateless<Modulus> {
  static constexpr const char* label = "ReproSparse::norm_inf";
  template <class Scalar>
  REPROSPARSE_INLINE std::uint64_t operator()(Scalar a) const {
    return bits_of(modulus(a));
  }
};

struct LargestPart : Stateless<LargestPart> {
  static constexpr const char* label = "ReproSparse::norm2::largest_part";
  template <class Scalar>
  REPROSPARSE_INLINE std::uint64_t operator()(Scalar a) const {
    return largest_part_of(a);
  }
};

template <class Real>
struct Square {
  static constexpr const char* label = "ReproSparse::norm2";
  PowerOfTwo<Real> scale;

  static REPROSPARSE_INLINE Square from(std::uint64_t largest) {
    return {PowerOfTwo<Real>::of_largest(largest, -1)};
  }
  template <class Scalar>
  REPROSPARSE_INLINE Real operator()(Scalar a) const {
    return scaled_square(a, scale);
  }
};

template <class Value>
struct Products {
  static constexpr const char* label = "ReproSparse::dot";
  using Scalar = Value;

  struct Column {
    const Scalar* x;
    const Scalar* y;
    Index x_stride;
    Index y_stride;
    bool conjugate;

    REPROSPARSE_INLINE Scalar operator()(Index i) const {
      return multiply(conjugate_if(conjugate, x[i * x_stride]), y[i * y_stride]);
    }
  };

  Strided<const Scalar> x;
  Strided<const Scalar> y;
  bool conjugate;

  REPROSPARSE_INLINE bool skips(Index /*j*/) const { return false; }
  REPROSPARSE_INLINE Column column(Index j) const {
    return {&x(0, j), &y(0, j), x.row_stride, y.row_stride, conjugate};
  }
};

template <class Make, class Scalar>
Mapped<Scalar, Make> mapped(Scalar /*zero*/, const Dense& x, const std::uint64_t* words = nullptr) {
  return {Strided<const Scalar>(x), words};
}

}  // namespace

void add_products(Space space, const Dense& x, const Dense& y, bool conjugate_x,
                  LongAccumulator* sums) {
  visit_scalar(x.scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    Products<Scalar> products{Strided<const Scalar>(x), Strided<const Scalar>(y), conjugate_x};
    products.y.col_stride = y.cols == 1 ? 0 : y.col_stride;
    add_exactly(space, x.rows, x.cols, products, sums);
  });
}

void add_entries(Space space, const Dense& x, bool magnitudes, LongAccumulator* sums) {
  visit_scalar(x.scalar, [&](auto zero) {
    magnitudes ? add_exactly(space, x.rows, x.cols, mapped<Magnitudes>(zero, x), sums)
               : add_exactly(space, x.rows, x.cols, mapped<Entry>(zero, x), sums);
  });
}

void add_squares(Space space, const Dense& x, const std::uint64_t* largest, LongAccumulator* sums) {
  visit_scalar(x.scalar, [&](auto zero) {
    add_exactly(space, x.rows, x.cols, mapped<Square<RealOf<decltype(zero)>>>(zero, x, largest),
                sums);
  });
}

void raise_moduli(Space space, const Dense& x, std::uint64_t* maxima) {
  visit_scalar(x.scalar, [&](auto zero) {
    raise_maxima(space, x.rows, x.cols, mapped<Modulus>(zero, x), maxima);
  });
}

void raise_parts(Space space, const Dense& x, const std::uint64_t* wanted, std::uint64_t* maxima) {
  visit_scalar(x.scalar, [&](auto zero) {
    raise_maxima(space, x.rows, x.cols, mapped<LargestPart>(zero, x, wanted), maxima);
  });
}

}  // namespace reprosparse::impl
