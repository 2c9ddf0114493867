// The algorithm SPTRSV_CUSPARSE, for which Kokkos Kernels calls the vendor with no struct between.
// Its last argument, whether to transpose, is always false.
#pragma once

#include <vector>

#include "reprosparse/kokkos_kernels/sptrsv.hpp"

namespace KokkosSparse::Impl {

template <class Exec, class Handle, class, class Columns, class Values, class... P>
void sptrsvcuSPARSE_symbolic(Exec& exec, Handle* handle, typename Handle::nnz_lno_t rows,
                             Kokkos::View<P...> offsets, Columns columns, Values values,
                             bool transpose) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  using Offsets = Kokkos::View<P...>;
  if constexpr (hook::takes_types<Exec, hook::element_of<Offsets>, hook::element_of<Columns>,
                                  hook::element_of<Values>>) {
    hook::TriangularCalls(*handle).symbolic(exec, offsets, columns);
  } else {
    const hook::Bypass bypass("KokkosSparse::sptrsv_symbolic");
    sptrsvcuSPARSE_symbolic<Exec, Handle, Offsets, Columns, Values>(
        exec, handle, rows, hook::disguised<ReproSparseImpl>(offsets), columns, values, transpose);
  }
}

template <class Exec, class Handle, class, class Columns, class Values, class B, class X,
          class... P>
void sptrsvcuSPARSE_solve(Exec& exec, Handle* handle, typename Handle::nnz_lno_t rows,
                          Kokkos::View<P...> offsets, Columns columns, Values values, B b, X x,
                          bool transpose) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  using Offsets = Kokkos::View<P...>;
  if constexpr (hook::takes_types<Exec, hook::element_of<Offsets>, hook::element_of<Columns>,
                                  hook::element_of<Values>>) {
    hook::TriangularCalls(*handle).solve(exec, offsets, columns, values, b, x);
  } else {
    const hook::Bypass bypass("KokkosSparse::sptrsv_solve");
    sptrsvcuSPARSE_solve<Exec, Handle, Offsets, Columns, Values, B, X>(
        exec, handle, rows, hook::disguised<ReproSparseImpl>(offsets), columns, values, b, x,
        transpose);
  }
}

template <class Exec, class Handle, class, class Columns, class Values, class B, class X,
          class... P>
void sptrsvcuSPARSE_solve_streams(const std::vector<Exec>& execs, std::vector<Handle>& handles,
                                  const std::vector<Kokkos::View<P...>>& offsets,
                                  const std::vector<Columns>& columns,
                                  const std::vector<Values>& values, const std::vector<B>& b,
                                  std::vector<X>& x, bool transpose) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  if constexpr (hook::takes_handle<Handle>) {
    hook::solve_on_streams(execs, handles, offsets, columns, values, b, x);
  } else {
    const hook::Bypass bypass("KokkosSparse::sptrsv_solve_streams");
    sptrsvcuSPARSE_solve_streams<Exec, Handle, Kokkos::View<P...>, Columns, Values, B, X>(
        execs, handles, hook::disguised<ReproSparseImpl>(offsets), columns, values, b, x,
        transpose);
  }
}

}  // namespace KokkosSparse::Impl
