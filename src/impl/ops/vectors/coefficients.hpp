// Factors that may live on the device, and so are only known inside a kernel.
#pragma once

#include "impl/checks/arguments.hpp"
#include "reprosparse/detail/ops/vectors.hpp"

namespace reprosparse::impl {

using detail::Coefficient;

inline bool differs_by_column(const Coefficient& c) { return c.is_on_device && c.values.rows != 1; }

/// For a kernel that writes `out`.
inline void check_coefficient(const char* name, const Coefficient& c, const Region& out) {
  if (!c.is_on_device) {
    return;
  }
  if (c.values.scalar != real_kind(out.elements.scalar)) {
    check_scalar(name, c.values.scalar, out.elements.scalar);
  }
  if (differs_by_column(c) && c.values.rows != out.elements.cols) {
    fail("sizes do not match: ", name, " has ", c.values.rows, " values, but ", out.name, " has ",
         out.elements.cols, " columns");
  }
  check_apart(out, region_of(name, c.values));
}

template <class Scalar>
class Coefficients {
 public:
  explicit Coefficients(const Coefficient& c)
      : number_(bit_cast<Scalar>(c.number)),
        parts_(c.is_on_device ? parts_of(c.values.scalar) : 0),
        values_(static_cast<const RealOf<Scalar>*>(c.values.data)),
        stride_(differs_by_column(c) ? c.values.row_stride * parts_ : 0) {}

  REPROSPARSE_INLINE Scalar operator[](Index column) const {
    if (parts_ == 0) {
      return number_;
    }
    if constexpr (is_complex<Scalar>) {
      return {values_[column * stride_], parts_ == 2 ? values_[column * stride_ + 1] : 0};
    } else {
      return values_[column * stride_];
    }
  }

 private:
  Scalar number_;
  int parts_;
  const RealOf<Scalar>* values_;
  Index stride_;
};

}  // namespace reprosparse::impl
