// Which of Kokkos Kernels' operands the hooks take, and in what form.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

#include "reprosparse/detail/spaces.hpp"
#include "reprosparse/detail/unwrap.hpp"
#include "reprosparse/matrix.hpp"

namespace reprosparse::kokkos_kernels::detail {

using reprosparse::detail::default_instance;
using reprosparse::detail::is_index;
using reprosparse::detail::raw_dense;
using reprosparse::detail::raw_indices;
using reprosparse::detail::raw_matrix;
using reprosparse::detail::space_of;
using reprosparse::detail::to_number;

template <class Scalar>
constexpr bool is_built = (std::is_same_v<Scalar, float> && REPROSPARSE_HAS_FLOAT == 1) ||
                          (std::is_same_v<Scalar, double> && REPROSPARSE_HAS_DOUBLE == 1) ||
                          (std::is_same_v<Scalar, Kokkos::complex<float>> &&
                           REPROSPARSE_HAS_COMPLEX_FLOAT == 1) ||
                          (std::is_same_v<Scalar, Kokkos::complex<double>> &&
                           REPROSPARSE_HAS_COMPLEX_DOUBLE == 1);

/// Any type will do where only a pattern is read.
using AnyScalar = std::conditional_t<
    is_built<double>, double,
    std::conditional_t<is_built<float>, float,
                       std::conditional_t<is_built<Kokkos::complex<double>>,
                                          Kokkos::complex<double>, Kokkos::complex<float>>>>;

template <class Exec>
constexpr bool takes_space = std::is_base_of_v<reprosparse::detail::SerialOrHost, Exec> ||
                             std::is_base_of_v<Kokkos::DefaultHostExecutionSpace, Exec> ||
                             std::is_base_of_v<Kokkos::DefaultExecutionSpace, Exec>;

/// Whether ReproSparse takes a call whose matrices and vectors have these types.
template <class Exec, class Offset, class Ordinal, class Scalar = AnyScalar, class... OtherScalars>
constexpr bool takes_types =
    takes_space<Exec>&& is_index<Offset>&& is_index<Ordinal>&& is_built<Scalar> &&
    (std::is_same_v<Scalar, OtherScalars> && ...);

template <class View>
using element_of = typename View::non_const_value_type;

/// The same for the types of a `KokkosKernelsHandle`, and these Views of values.
template <class Handle, class... Values>
constexpr bool takes_handle =
    takes_types<typename Handle::HandleExecSpace, typename Handle::size_type,
                typename Handle::nnz_lno_t, typename Handle::nnz_scalar_t, element_of<Values>...>;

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

/// A copy of a View of rank 1 whose layout may have gaps, or else the View.
template <class Exec, class View>
auto contiguous([[maybe_unused]] const Exec& exec, const View& view) {
  if constexpr (std::is_same_v<typename View::array_layout, Kokkos::LayoutStride>) {
    const Kokkos::View<element_of<View>*, typename View::device_type> copy("ReproSparse::copy",
                                                                           view.extent(0));
    Kokkos::deep_copy(exec, copy, view);
    return copy;
  } else {
    return view;
  }
}

template <class Offsets, class Columns, class Values>
auto factor(std::int64_t rows, std::int64_t cols, const Offsets& offsets, const Columns& columns,
            const Values& values) {
  return Csr{rows, cols, first(offsets, rows + 1), columns, first(values, columns.extent(0))};
}

/// The same with square blocks. The sizes count blocks.
template <class Offsets, class Columns, class Values>
auto factor(std::int64_t rows, std::int64_t cols, const Offsets& offsets, const Columns& columns,
            const Values& values, int block) {
  return Bsr{rows * block,
             cols * block,
             block,
             block,
             first(offsets, rows + 1),
             columns,
             first(values, columns.extent(0) * block * block)};
}

/// Borrowed, for Tpetra refuses host access to a matrix while a plan shares its device Views.
template <class Sparse, class Values>
auto factor(const Sparse& a, const Values& values) {
  const auto with = [&](auto... block) {
    return factor(a.numRows(), a.numCols(), borrow(a.graph.row_map), borrow(a.graph.entries),
                  borrow(values), block...);
  };
  if constexpr (reprosparse::detail::BlockSize<Sparse>::exists) {
    return with(static_cast<int>(a.blockDim()));
  } else {
    return with();
  }
}

/// Stands for the values in a symbolic phase, which reads none.
template <class Scalar, class Columns>
auto no_values(const Columns& columns, int block = 1) {
  return Kokkos::View<const Scalar*, typename Columns::device_type, Kokkos::MemoryUnmanaged>(
      static_cast<const Scalar*>(nullptr), columns.extent(0) * block * block);
}

template <class Scalar, class Offsets, class Columns>
auto pattern(std::int64_t rows, std::int64_t cols, const Offsets& offsets, const Columns& columns) {
  return factor(rows, cols, offsets, columns, no_values<Scalar>(columns));
}

template <class Offsets>
std::int64_t rows_of(const Offsets& offsets) {
  return Kokkos::max(static_cast<std::int64_t>(offsets.extent(0)), std::int64_t{1}) - 1;
}

/// The number of columns, for the calls that do not state one.
template <class Columns>
constexpr std::int64_t any_columns = sizeof(element_of<Columns>) == 4
                                         ? std::numeric_limits<std::int32_t>::max()
                                         : std::int64_t{1} << 48;

/// Kokkos Kernels hands the offsets of a result to the numeric phase as const.
template <class View>
auto writable(const View& view) {
  using Element = element_of<View>;
  return Kokkos::View<Element*, typename View::device_type, Kokkos::MemoryUnmanaged>(
      const_cast<Element*>(view.data()), view.extent(0));
}

/// C, cut to the size that the handle's symbolic phase found.
template <class Handle, class Offsets, class Columns, class Values, class... Block>
auto result(Handle& handle, std::int64_t rows, std::int64_t cols, const Offsets& offsets,
            const Columns& columns, const Values& values, Block... block) {
  return factor(rows, cols, writable(offsets),
                first(columns, static_cast<std::int64_t>(handle.get_c_nnz())), values, block...);
}

}  // namespace reprosparse::kokkos_kernels::detail
