// Turns Views and matrices into the library's raw operands.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>

#include "reprosparse/detail/scalars.hpp"
#include "reprosparse/detail/spaces.hpp"
#include "reprosparse/error.hpp"
#include "reprosparse/matrix.hpp"

namespace reprosparse::detail {

template <class Sparse, class = void>
struct BlockSize {
  static constexpr bool exists = false;
  static std::pair<int, int> of(const Sparse& /*a*/) { return {1, 1}; }
};

template <class... Views>
struct BlockSize<Bsr<Views...>> {
  static constexpr bool exists = true;
  static std::pair<int, int> of(const Bsr<Views...>& a) { return {a.block_rows, a.block_cols}; }
};

template <class Blocked>
struct BlockSize<
    Blocked,
    std::enable_if_t<std::is_same_v<typename Blocked::block_layout_type, Kokkos::LayoutRight>>> {
  static constexpr bool exists = true;
  static std::pair<int, int> of(const Blocked& a) { return {a.blockDim(), a.blockDim()}; }
};

/// A matrix's arrays, and its size in scalars.
template <class... Views>
const Csr<Views...>& as_csr(const Csr<Views...>& a) {
  return a;
}

template <class... Views>
Csr<Views...> as_csr(const Bsr<Views...>& a) {
  return {a.rows, a.cols, a.offsets, a.columns, a.values};
}

template <class... Views>
Csr<Views...> as_csr(const Coo<Views...>& /*a*/) {
  static_assert(sizeof...(Views) == 0, "ReproSparse: pass a Coo through assemble() first");
  return {};
}

template <class Crs>
auto as_csr(const Crs& a)
    -> Csr<decltype(a.graph.row_map), decltype(a.graph.entries), decltype(a.values)> {
  const auto [rows, cols] = BlockSize<Crs>::of(a);
  return {static_cast<std::int64_t>(a.numRows()) * rows,
          static_cast<std::int64_t>(a.numCols()) * cols, a.graph.row_map, a.graph.entries,
          a.values};
}

template <class Sparse>
using csr_of = std::decay_t<decltype(as_csr(std::declval<const Sparse&>()))>;

template <class Sparse>
using scalar_of = typename decltype(csr_of<Sparse>::values)::non_const_value_type;

template <class View>
constexpr bool is_writable = !std::is_const_v<typename View::value_type>;

template <class Exec, class View>
void* address_of(const View& view) {
  static_assert(Kokkos::SpaceAccessibility<Exec, typename View::memory_space>::accessible,
                "ReproSparse: the execution space cannot access this View's memory");
  // Constness is checked where a View is used as an output.
  return const_cast<typename View::non_const_value_type*>(view.data());
}

template <class Exec, class View>
void* contiguous_address_of(const View& view) {
  static_assert(static_cast<int>(View::rank) == 1, "ReproSparse: a matrix's Views have rank 1");
  if (view.extent(0) > 1 && view.stride(0) != 1) {
    throw Error("a matrix's offsets, columns and values must be contiguous");
  }
  return address_of<Exec>(view);
}

template <class Index>
constexpr bool is_index = std::is_integral_v<Index> && (sizeof(Index) == 4 || sizeof(Index) == 8);

template <class Exec, class View>
IndexArray raw_indices(const View& view) {
  using Index = typename View::non_const_value_type;
  static_assert(is_index<Index>, "ReproSparse: indices must be integers of 32 or 64 bits");
  return {contiguous_address_of<Exec>(view), static_cast<std::int64_t>(view.extent(0)),
          sizeof(Index) == 8, std::is_unsigned_v<Index>};
}

template <class Exec, class Sparse>
Matrix raw_matrix(const Sparse& sparse) {
  const auto& a = as_csr(sparse);
  const auto [block_rows, block_cols] = BlockSize<Sparse>::of(sparse);
  return {a.rows,
          a.cols,
          raw_indices<Exec>(a.offsets),
          raw_indices<Exec>(a.columns),
          contiguous_address_of<Exec>(a.values),
          static_cast<std::int64_t>(a.values.extent(0)),
          scalar_kind<scalar_of<Sparse>>(),
          block_rows,
          block_cols};
}

template <class Exec, class View>
Dense raw_dense(const View& view, ScalarKind scalar) {
  constexpr int rank = static_cast<int>(View::rank);
  static_assert(rank == 1 || rank == 2, "ReproSparse: vectors are Views of rank 1 or 2");
  Dense dense;
  dense.data = address_of<Exec>(view);
  dense.rows = static_cast<std::int64_t>(view.extent(0));
  dense.row_stride = static_cast<std::int64_t>(view.stride(0));
  if constexpr (rank == 2) {
    dense.cols = static_cast<std::int64_t>(view.extent(1));
    dense.col_stride = static_cast<std::int64_t>(view.stride(1));
  }
  dense.scalar = scalar;
  return dense;
}

template <class Exec, class View>
Dense raw_dense(const View& view) {
  return raw_dense<Exec>(view, scalar_kind<typename View::value_type>());
}

template <class Exec, class X>
Dense raw_solution(const X& x) {
  static_assert(is_writable<X>, "ReproSparse: x must not be const");
  return raw_dense<Exec>(x);
}

/// A View of rank 0 or 1 as one column, wherever its memory is.
template <class View>
Dense raw_scalars(const View& view, ScalarKind scalar) {
  static_assert(static_cast<int>(View::rank) <= 1,
                "ReproSparse: results and coefficients are Views of rank 0 or 1");
  Dense scalars{const_cast<typename View::non_const_value_type*>(view.data()),
                view.data() == nullptr ? 0 : 1,
                1,
                1,
                0,
                scalar};
  if constexpr (static_cast<int>(View::rank) == 1) {
    scalars.rows = static_cast<std::int64_t>(view.extent(0));
    scalars.row_stride = static_cast<std::int64_t>(view.stride(0));
  }
  return scalars;
}

template <class... Views>
Owner own(const Views&... views) {
  return std::make_shared<std::tuple<Views...>>(views...);
}

template <class... Sparse>
Owner own_patterns(const Sparse&... sparse) {
  return own(as_csr(sparse).offsets..., as_csr(sparse).columns...);
}

/// The state of a plan, which a move or the default constructor leaves empty.
template <class State>
State& state_of(const std::unique_ptr<State>& state) {
  if (!state) {
    throw Error("the plan is empty: it was default-constructed or moved from");
  }
  return *state;
}

}  // namespace reprosparse::detail
