// KokkosSparse::sort_crs_matrix and sort_bsr_matrix, and through them sort_and_merge_matrix. On a
// GPU, Kokkos Kernels' own leave a row's duplicates in another order than on a CPU.
#pragma once

#include <limits>
#include <type_traits>

#include "reprosparse/entries.hpp"
#include "reprosparse/kokkos_kernels/dispatch.hpp"
#include "reprosparse/kokkos_kernels/operands.hpp"
#include "reprosparse/kokkos_kernels/pattern_watch.hpp"

namespace reprosparse::kokkos_kernels::detail {

/// Returns false, with nothing changed, for arrays that are no matrix, such as those with negative
/// marks for columns.
template <class Exec, class Offsets, class Columns, class Values>
bool try_sort(const Exec& exec, const Offsets& offsets, const Columns& columns,
              const Values& values) {
  try {
    reprosparse::sort_rows(
        exec, factor(rows_of(offsets), any_columns<Columns>, offsets, columns, values));
  } catch (const Error&) {
    return false;
  }
  count("sort_crs_matrix");
  return true;
}

/// For a sort that Kokkos Kernels has done. Without duplicates, it has only one result.
template <class Exec, class Offsets, class Columns>
void report_duplicates(const char* name, [[maybe_unused]] const Exec& exec,
                       [[maybe_unused]] const Offsets& offsets,
                       [[maybe_unused]] const Columns& columns) {
  bool may_vary = true;
  if constexpr (takes_types<Exec, element_of<Offsets>, element_of<Columns>>) {
    try {
      may_vary = summary_of(exec, pattern<AnyScalar>(rows_of(offsets), any_columns<Columns>,
                                                     offsets, columns))
                     .has_repeats;
    } catch (const Error&) {
      may_vary = true;
    }
  }
  if (may_vary) {
    const Bypass bypass(name);
  }
}

}  // namespace reprosparse::kokkos_kernels::detail

namespace KokkosSparse {

template <class Exec, class = void, class Columns, class Values, class... P>
std::enable_if_t<Kokkos::is_execution_space_v<Exec>> sort_crs_matrix(
    const Exec& exec, const Kokkos::View<P...>& offsets, const Columns& columns,
    const Values& values,
    typename Columns::non_const_value_type cols =
        std::numeric_limits<typename Columns::non_const_value_type>::max()) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  using Offsets = Kokkos::View<P...>;
  if constexpr (hook::takes_types<Exec, hook::element_of<Offsets>, hook::element_of<Columns>,
                                  hook::element_of<Values>>) {
    if (hook::try_sort(exec, offsets, columns, values)) {
      return;
    }
  }
  sort_crs_matrix<Exec, Offsets, Columns, Values>(exec, hook::disguised<ReproSparseSparse>(offsets),
                                                  columns, values, cols);
  hook::report_duplicates("KokkosSparse::sort_crs_matrix", exec, offsets, columns);
}

template <class Exec, class = void, class Columns, class Values,
          class Ordinal = typename Columns::non_const_value_type, class... P>
std::enable_if_t<Kokkos::is_execution_space_v<Exec>> sort_bsr_matrix(
    const Exec& exec, Ordinal block, const Kokkos::View<P...>& offsets, const Columns& columns,
    const Values& values,
    typename Columns::non_const_value_type cols =
        std::numeric_limits<typename Columns::non_const_value_type>::max()) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  sort_bsr_matrix<Exec, Kokkos::View<P...>, Columns, Values, Ordinal>(
      exec, block, hook::disguised<ReproSparseSparse>(offsets), columns, values, cols);
  hook::report_duplicates("KokkosSparse::sort_bsr_matrix", exec, offsets, columns);
}

}  // namespace KokkosSparse
