// Which of Kokkos Kernels' operands the hooks take, and in what form.
#pragma once

#include <KokkosKernels_config.h>

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "reprosparse/detail/spaces.hpp"
#include "reprosparse/detail/unwrap.hpp"
#include "reprosparse/matrix.hpp"

namespace reprosparse::kokkos_kernels::detail {

using reprosparse::detail::default_instance;
using reprosparse::detail::is_index;

template <class T, class... Candidates>
constexpr bool is_one_of = (std::is_same_v<T, Candidates> || ...);

/// Whether ReproSparse takes a call whose matrices and vectors have these types. It takes a value
/// type that this build left out too, so that the compiler reports it.
template <class Exec, class Offset, class Ordinal, class Scalar, class... OtherScalars>
constexpr bool takes_types = std::conjunction_v<
    Kokkos::is_execution_space<Exec>, std::bool_constant<is_index<Offset> && is_index<Ordinal>>,
    std::bool_constant<
        is_one_of<Scalar, float, double, Kokkos::complex<float>, Kokkos::complex<double>>>,
    std::is_same<Scalar, OtherScalars>...>;

template <class View>
using element_of = typename View::non_const_value_type;

/// The first `count` elements of a View, or all if it has fewer. Kokkos Kernels allows spare ones.
template <class View>
auto first(const View& view, std::int64_t count) {
  const std::size_t end = Kokkos::min(static_cast<std::size_t>(count), view.extent(0));
  return Kokkos::subview(view, Kokkos::pair<std::size_t, std::size_t>(0, end));
}

template <class View>
auto first_column(const View& view) {
  if constexpr (View::rank() == 1) {
    return view;
  } else {
    return Kokkos::subview(view, Kokkos::ALL(), 0);
  }
}

/// A View of the same elements that does not share their ownership.
template <class View>
auto borrow(const View& view) {
  return Kokkos::View<typename View::data_type, typename View::array_layout,
                      typename View::device_type, Kokkos::MemoryUnmanaged>(view);
}

template <class Offsets, class Columns, class Values>
auto factor(std::int64_t rows, std::int64_t cols, const Offsets& offsets, const Columns& columns,
            const Values& values) {
  return Csr{rows, cols, first(offsets, rows + 1), columns, first(values, columns.extent(0))};
}

/// Borrowed, for Tpetra refuses host access to a matrix while a plan shares its device Views.
template <class Crs>
auto factor(const Crs& a) {
  return factor(a.numRows(), a.numCols(), borrow(a.graph.row_map), borrow(a.graph.entries),
                borrow(a.values));
}

}  // namespace reprosparse::kokkos_kernels::detail
