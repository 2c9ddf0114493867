// KokkosBlas, on vectors and multivectors, with results on the host and on the device.
#pragma once

#include <KokkosBlas.hpp>

#include "common.hpp"

inline void update_and_reduce(int n) {
  constexpr int columns = 3;
  const Multivector xs = irregular_multivector(n, columns);
  const Multivector ys("ys", n, columns);
  const Multivector zs("zs", n, columns);
  const Vector d = irregular_vector(n);
  const Vector factors = irregular_vector(columns);
  KokkosBlas::mult(0.0, ys, 0.3, d, xs);
  KokkosBlas::scal(zs, factors, ys);
  KokkosBlas::axpy(0.7, xs, ys);
  KokkosBlas::axpby(factors, xs, factors, zs);
  KokkosBlas::update(0.1, xs, 0.2, ys, -0.3, zs);
  print("vector updates", ys, zs);

  const Vector y = Kokkos::subview(ys, Kokkos::ALL(), 0);
  const Vector z = Kokkos::subview(zs, Kokkos::ALL(), 1);
  print("reductions", KokkosBlas::dot(y, z), KokkosBlas::nrm1(z), KokkosBlas::nrm2(z),
        KokkosBlas::nrm2_squared(z), KokkosBlas::sum(z));

  const Vector dots("dots", columns);
  const Vector sums("sums", columns);
  const Kokkos::View<double*, Kokkos::LayoutLeft, Kokkos::HostSpace> norms("norms", columns);
  KokkosBlas::dot(dots, ys, zs);
  KokkosBlas::sum(sums, zs);
  KokkosBlas::nrm2(norms, zs);
  Kokkos::fence();
  print("column reductions", dots, sums, norms);

  KokkosBlas::gemv("T", 1.0, xs, z, 0.0, dots);
  KokkosBlas::gemv("N", 0.3, xs, dots, 0.7, y);
  print("gemv", dots, y);
}
