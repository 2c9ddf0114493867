// Host data as Kokkos Views, for tests of the public API.
#pragma once

#include <Kokkos_Core.hpp>
#include <array>
#include <cstdint>
#include <vector>

#include "reprosparse/config.hpp"
#include "reprosparse/matrix.hpp"
#include "selftest/host_data.hpp"

namespace reprosparse::test {

using Exec = Kokkos::DefaultExecutionSpace;

/// A value type that was built; double if possible.
#if REPROSPARSE_HAS_DOUBLE
using Usual = double;
#elif REPROSPARSE_HAS_FLOAT
using Usual = float;
#elif REPROSPARSE_HAS_COMPLEX_DOUBLE
using Usual = Kokkos::complex<double>;
#else
using Usual = Kokkos::complex<float>;
#endif

inline std::array<Exec, 2> two_instances() {
#if KOKKOS_VERSION >= 40000
  const auto parts = Kokkos::Experimental::partition_space(Exec(), 1, 1);
  return {parts[0], parts[1]};
#else
  return {};
#endif
}

template <class Scalar>
Scalar scalar_from(checking::Value value) {
  if constexpr (std::is_floating_point_v<Scalar>) {
    return static_cast<Scalar>(value.re);
  } else {
    using Real = typename Scalar::value_type;
    return {static_cast<Real>(value.re), static_cast<Real>(value.im)};
  }
}

template <class T, class Space = Exec>
Kokkos::View<T*, Space> view_of(const std::vector<T>& items) {
  Kokkos::View<T*, Space> view("test", items.size());
  Kokkos::deep_copy(view, Kokkos::View<const T*, Kokkos::HostSpace>(items.data(), items.size()));
  return view;
}

template <class Scalar, class Space = Exec>
Kokkos::View<Scalar*, Space> vector_view(const checking::Vector& x) {
  std::vector<Scalar> values;
  for (const checking::Value& value : x) {
    values.push_back(scalar_from<Scalar>(value));
  }
  return view_of<Scalar, Space>(values);
}

template <class Scalar, class Ordinal = int, class Offset = int, class Space = Exec>
CsrMatrix<Scalar, Space, Ordinal, Offset> csr_of(const checking::HostMatrix& a) {
  std::vector<Offset> offsets{0};
  std::vector<Ordinal> columns;
  checking::Vector values;
  for (const checking::Row& row : a.rows) {
    for (const checking::Entry& entry : row) {
      columns.push_back(static_cast<Ordinal>(entry.column));
      values.push_back(entry.value);
    }
    offsets.push_back(static_cast<Offset>(columns.size()));
  }
  return {checking::length(a.rows), a.cols, view_of<Offset, Space>(offsets),
          view_of<Ordinal, Space>(columns), vector_view<Scalar, Space>(values)};
}

}  // namespace reprosparse::test
