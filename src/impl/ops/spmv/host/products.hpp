// The rounded products of a tile. The loops know nothing of rows, so no branch in them is
// mispredicted and many loads of x are under way at once.
#pragma once

#include "impl/ops/spmv/host/tile.hpp"

namespace reprosparse::impl::host {

template <class Isa, class Scalar>
class Products {
 public:
  using Real = RealOf<Scalar>;
  static constexpr int parts = ScalarTraits<Scalar>::parts;

  /// The real (0) or imaginary (1) parts, followed by zeros.
  const Real* part(int which) const { return terms_[which]; }

  /// values[k] * x(columns[k], column)
  template <class Stored>
  REPROSPARSE_OUT_OF_LINE void of_tile(const Tile<Isa>& tile, const Stored* values,
                                       const SpmvCall& call, Index column) {
    const Strided<const Scalar> vectors(call.x);
    const Scalar* x = &vectors(0, column);
    const Index stride = vectors.row_stride;
    const std::int32_t* columns = tile.columns;
    if (columns == nullptr) {
      const auto* wide = static_cast<const std::int64_t*>(call.a.columns.data) + tile.first_entry;
      run_scalar(0, tile.entries, [=](int k) {
        return multiply(widened_to<Scalar>(values[k]), x[wide[k] * stride]);
      });
      return;
    }
    int k = 0;
    if (stride == 1) {
      for (const int count = tile.entries; k + line <= count; k += line) {
        prefetch_entries<Isa>(values + k, columns + k);
        for (int i = k; i < k + line; i += step) {
          if constexpr (is_complex<Scalar>) {
            store(i, multiply(values[i], x[columns[i]]));
          } else {
            Reals::store(terms_[0] + i, Reals::convert(values + i) * Reals::gather(x, columns + i));
          }
        }
      }
    }
    run_scalar(k, tile.entries, [=](int i) {
      return multiply(widened_to<Scalar>(values[i]), x[columns[i] * stride]);
    });
  }

 private:
  using Reals = LaneSimd<Isa, Real>;
  static constexpr int line = cache_line_bytes / sizeof(Scalar);
  static constexpr int step = is_complex<Scalar> ? 1 : Reals::width;

  REPROSPARSE_HOT void store(int k, Scalar product) {
    if constexpr (is_complex<Scalar>) {
      terms_[0][k] = product.re;
      terms_[1][k] = product.im;
    } else {
      terms_[0][k] = product;
    }
  }

  template <class Product>
  void run_scalar(int begin, int end, const Product product) {
    for (int k = begin; k < end; ++k) {
      store(k, product(k));
    }
    for (int which = 0; which < parts; ++which) {
      std::fill_n(terms_[which] + end, vector_padding, Real{0});
    }
  }

  alignas(cache_line_bytes) Real terms_[parts][tile_entries + vector_padding];
};

}  // namespace reprosparse::impl::host
