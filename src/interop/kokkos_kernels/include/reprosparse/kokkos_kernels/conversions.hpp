// KokkosSparse::coo2crs, ccs2crs, crs2ccs and Impl::transpose_matrix. The results are sorted.
#pragma once

#include <cstdint>

#include "reprosparse/assembly.hpp"
#include "reprosparse/kokkos_kernels/dispatch.hpp"
#include "reprosparse/kokkos_kernels/operands.hpp"

namespace reprosparse::kokkos_kernels::detail {

/// The arrays of a `Result`, as the transpose of these.
template <class Result, class Offsets, class Columns, class Values>
auto transposed_arrays(std::int64_t rows, std::int64_t cols, const Offsets& offsets,
                       const Columns& columns, const Values& values) {
  const auto exec = default_instance<typename Result::execution_space>();
  using Arrays = CsrMatrix<element_of<Values>, typename Result::device_type,
                           typename Result::ordinal_type, typename Result::size_type>;
  auto arrays = reprosparse::transpose<Arrays>(exec, factor(rows, cols, offsets, columns, values));
  exec.fence("ReproSparse::kokkos_kernels::transpose");
  return arrays;
}

}  // namespace reprosparse::kokkos_kernels::detail

namespace KokkosSparse {

template <class, class, class, class, class>
class CrsMatrix;
template <class, class, class, class, class>
class CcsMatrix;

template <class Extent, class = void, class Columns, class Values, class... P>
auto coo2crs(Extent m, Extent n, Kokkos::View<P...> rows, Columns columns, Values values) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  using Rows = Kokkos::View<P...>;
  using Exec = typename Values::execution_space;
  if constexpr (hook::takes_types<Exec, hook::element_of<Columns>, hook::element_of<Rows>,
                                  hook::element_of<Values>>) {
    using Result = CrsMatrix<typename Values::value_type, typename Rows::value_type, Exec, void,
                             typename Columns::value_type>;
    const auto exec = hook::default_instance<Exec>();
    reprosparse::AssemblyOptions options;
    options.skip_negative_indices = true;
    options.summation = hook::summation();
    auto a = reprosparse::assemble<Result>(
        exec,
        reprosparse::Coo{static_cast<std::int64_t>(m), static_cast<std::int64_t>(n),
                         hook::contiguous(exec, rows), hook::contiguous(exec, columns),
                         hook::contiguous(exec, values)},
        options);
    exec.fence("ReproSparse::kokkos_kernels::coo2crs");
    hook::count("coo2crs");
    return a;
  } else {
    const hook::Bypass bypass("KokkosSparse::coo2crs");
    return coo2crs<Extent, Rows>(m, n, hook::disguised<ReproSparseSparse>(rows), columns, values);
  }
}

template <class Ordinal, class Offset, class = void, class Offsets, class Rows, class... P>
auto ccs2crs(Ordinal m, Ordinal n, Offset nnz, Kokkos::View<P...> values, Offsets offsets,
             Rows rows) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  using Values = Kokkos::View<P...>;
  using Exec = typename Values::execution_space;
  if constexpr (hook::takes_types<Exec, Offset, Ordinal, hook::element_of<Values>>) {
    using Result = CrsMatrix<typename Values::value_type, Ordinal, Exec, void, Offset>;
    const auto a = hook::transposed_arrays<Result>(n, m, offsets, rows, values);
    hook::count("ccs2crs");
    return Result("ccs2crs", m, n, nnz, a.values, a.offsets, a.columns);
  } else {
    const hook::Bypass bypass("KokkosSparse::ccs2crs");
    return ccs2crs<Ordinal, Offset, Values>(m, n, nnz, hook::disguised<ReproSparseSparse>(values),
                                            offsets, rows);
  }
}

template <class Ordinal, class Offset, class = void, class Offsets, class Columns, class... P>
auto crs2ccs(Ordinal m, Ordinal n, Offset nnz, Kokkos::View<P...> values, Offsets offsets,
             Columns columns) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  using Values = Kokkos::View<P...>;
  using Exec = typename Values::execution_space;
  if constexpr (hook::takes_types<Exec, Offset, Ordinal, hook::element_of<Values>>) {
    using Result = CcsMatrix<typename Values::value_type, Ordinal, Exec, void, Offset>;
    const auto a = hook::transposed_arrays<Result>(m, n, offsets, columns, values);
    hook::count("crs2ccs");
    return Result("crs2ccs", m, n, nnz, a.values, a.offsets, a.columns);
  } else {
    const hook::Bypass bypass("KokkosSparse::crs2ccs");
    return crs2ccs<Ordinal, Offset, Values>(m, n, nnz, hook::disguised<ReproSparseSparse>(values),
                                            offsets, columns);
  }
}

namespace Impl {

template <class, class Columns, class Values, class TOffsets, class TColumns, class TValues,
          class Work, class Exec, class... P>
void transpose_matrix(typename Columns::non_const_value_type m,
                      typename Columns::non_const_value_type n, Kokkos::View<P...> offsets,
                      Columns columns, Values values, TOffsets t_offsets, TColumns t_columns,
                      TValues t_values) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  using Offsets = Kokkos::View<P...>;
  if constexpr (hook::takes_types<Exec, hook::element_of<Offsets>, hook::element_of<Columns>,
                                  hook::element_of<Values>, hook::element_of<TValues>>) {
    const auto exec = hook::default_instance<Exec>();
    const auto a = hook::factor(m, n, offsets, columns, values);
    reprosparse::TransposePlan plan(exec, a);
    plan.numeric_into(exec, a,
                      hook::factor(n, m, t_offsets, hook::first(t_columns, plan.nnz()), t_values));
    exec.fence("ReproSparse::kokkos_kernels::transpose");
    hook::count("transpose_matrix");
  } else {
    const hook::Bypass bypass("KokkosSparse::Impl::transpose_matrix");
    transpose_matrix<Offsets, Columns, Values, TOffsets, TColumns, TValues, Work, Exec>(
        m, n, hook::disguised<ReproSparseImpl>(offsets), columns, values, t_offsets, t_columns,
        t_values);
  }
}

}  // namespace Impl
}  // namespace KokkosSparse
