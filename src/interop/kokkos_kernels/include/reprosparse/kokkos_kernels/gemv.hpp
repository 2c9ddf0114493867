// KokkosBlas::gemv. Where there is a vendor, its conjugated row-major products avoid their struct.
#pragma once

#include "reprosparse/kokkos_kernels/dispatch.hpp"
#include "reprosparse/kokkos_kernels/operands.hpp"
#include "reprosparse/vectors.hpp"

namespace KokkosBlas {

template <class Exec, class A, class = void, class Y, class... P>
void gemv(const Exec& exec, const char mode[], typename A::const_value_type& alpha, const A& a,
          const Kokkos::View<P...>& x, typename Y::const_value_type& beta, const Y& y) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  using X = Kokkos::View<P...>;
  if constexpr (hook::takes_types<Exec, int, int, hook::element_of<A>, hook::element_of<X>,
                                  hook::element_of<Y>>) {
    static_assert(X::rank() == 1 && Y::rank() == 1, "KokkosBlas::gemv: x and y must have rank 1");
    reprosparse::gemv(exec, alpha, a, x, beta, y, hook::gemv_mode(mode));
    hook::count("gemv");
  } else {
    const hook::Bypass bypass("KokkosBlas::gemv");
    gemv<Exec, A, X, Y>(exec, mode, alpha, a, hook::disguised<ReproSparseBlas>(x), beta, y);
  }
}

}  // namespace KokkosBlas
