// A product of several value types runs in the one that holds them all, and is rounded to y's once.
// The core takes a matrix of single precision as it is. Other operands are copied.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <type_traits>

#include "reprosparse/kokkos_kernels/operands.hpp"

namespace reprosparse::kokkos_kernels::detail {

template <class... Scalars>
struct Widest {
  template <class Scalar>
  using Real = reprosparse::detail::real_of<Scalar>;
  using Part = std::conditional_t<(std::is_same_v<Real<Scalars>, float> && ...), float, double>;
  static constexpr bool exists =
      ((std::is_same_v<Real<Scalars>, float> || std::is_same_v<Real<Scalars>, double>)&&...);
  static constexpr bool is_real = (std::is_same_v<Real<Scalars>, Scalars> && ...);
  using type =
      std::conditional_t<exists, std::conditional_t<is_real, Part, Kokkos::complex<Part>>, void>;
};

/// `void` unless all are float, double or complex.
template <class... Scalars>
using widest_of = typename Widest<Scalars...>::type;

/// The type in which the core gets a matrix, for vectors of `Scalar`.
template <class Stored, class Scalar>
using stored_beside = std::conditional_t<is_built<Stored> && std::is_floating_point_v<Stored> ==
                                                                 std::is_floating_point_v<Scalar>,
                                         Stored, Scalar>;

template <class From, class To>
struct Convert {
  From from;
  To to;

  KOKKOS_FUNCTION void operator()(std::size_t i) const {
    for (std::size_t j = 0; j < from.extent(1); ++j) {
      to.access(i, j) = static_cast<element_of<To>>(from.access(i, j));
    }
  }
};

template <class Exec, class From, class To>
void convert(const Exec& exec, const From& from, const To& to) {
  Kokkos::parallel_for("ReproSparse::convert", Kokkos::RangePolicy<Exec>(exec, 0, from.extent(0)),
                       Convert<From, To>{from, to});
}

/// The View itself, if it has this value type.
template <class Scalar, class Exec, class View>
decltype(auto) converted([[maybe_unused]] const Exec& exec, const View& view) {
  if constexpr (std::is_same_v<Scalar, element_of<View>>) {
    return view;
  } else {
    using Copy = Kokkos::View<std::conditional_t<View::rank() == 1, Scalar*, Scalar**>,
                              Kokkos::LayoutLeft, typename View::device_type>;
    const auto properties =
        Kokkos::view_alloc(Kokkos::WithoutInitializing, "ReproSparse::converted");
    Copy copy;
    if constexpr (View::rank() == 1) {
      copy = Copy(properties, view.extent(0));
    } else {
      copy = Copy(properties, view.extent(0), view.extent(1));
    }
    convert(exec, view, copy);
    return copy;
  }
}

}  // namespace reprosparse::kokkos_kernels::detail
