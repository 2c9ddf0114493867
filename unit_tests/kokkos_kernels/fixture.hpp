// Seeded Kokkos Kernels operands, and a fixture that starts each test with no calls counted.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <KokkosKernels_Handle.hpp>
#include <KokkosSparse_CrsMatrix.hpp>
#include <KokkosSparse_SortCrs.hpp>
#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <random>
#include <reprosparse/kokkos_kernels.hpp>
#include <reprosparse/reprosparse.hpp>
#include <type_traits>
#include <utility>
#include <vector>

namespace reprosparse::test {

using Exec = Kokkos::DefaultExecutionSpace;
using Memory = Exec::memory_space;
using Device = Kokkos::Device<Exec, Memory>;

/// By default, the types that Trilinos has compiled in advance.
template <class Scalar = double, class Ordinal = int, class Offset = std::size_t>
using Crs = KokkosSparse::CrsMatrix<Scalar, Ordinal, Device, void, Offset>;

template <class Data = double*, class Layout = Kokkos::LayoutLeft>
using Dense = Kokkos::View<Data, Layout, Device>;

using Offsets = Crs<>::row_map_type::non_const_type;
using Columns = Crs<>::index_type;
using Values = Crs<>::values_type;
using KernelHandle = KokkosKernels::Experimental::KokkosKernelsHandle<std::size_t, int, double,
                                                                      Exec, Memory, Memory>;

// Release 4.6 moved many calls out of Experimental.
#if KOKKOSKERNELS_VERSION < 40600
namespace sparse = KokkosSparse::Experimental;
#else
namespace sparse = KokkosSparse;
#endif

class Hook : public testing::Test {
 protected:
  Hook() { kokkos_kernels::reset_counters(); }
};

using kokkos_kernels::bypassed_calls;
using kokkos_kernels::Calls;
using kokkos_kernels::counters;
using kokkos_kernels::taken_calls;

template <class Object>
std::uint64_t bits(const Object& object) {
  return fingerprint(Exec(), object);
}

template <class View, class Number>
View to_view(const std::vector<Number>& numbers) {
  View view("test", numbers.size());
  const auto host = Kokkos::create_mirror_view(view);
  std::copy(numbers.begin(), numbers.end(), host.data());
  Kokkos::deep_copy(view, host);
  return view;
}

template <class View>
auto to_vector(const View& view) {
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  return std::vector<typename View::non_const_value_type>(host.data(), host.data() + host.size());
}

/// Fills a contiguous View with numbers in [-1, 1).
template <class View>
View randomised(const View& view, unsigned seed) {
  using Scalar = typename View::value_type;
  std::mt19937_64 engine(seed);
  const auto next = [&] { return static_cast<double>(engine() >> 11) * 0x1p-52 - 1; };
  const auto host = Kokkos::create_mirror_view(view);
  for (std::size_t i = 0; i < host.size(); ++i) {
    host.data()[i] = static_cast<Scalar>(next());
    if constexpr (!std::is_arithmetic_v<Scalar>) {
      host.data()[i].imag(next());
    }
  }
  Kokkos::deep_copy(view, host);
  return view;
}

template <class Scalar = double>
Dense<Scalar*> random_vector(int size, unsigned seed) {
  return randomised(Dense<Scalar*>("test", size), seed);
}

/// Unsorted rows of up to 23 distinct columns, the diagonal among them. `cols` must be a prime.
template <class Matrix = Crs<>>
Matrix random_matrix(int rows, int cols, unsigned seed) {
  std::mt19937_64 engine(seed);
  std::vector<int> offsets{0};
  std::vector<int> columns;
  for (int row = 0; row < rows; ++row) {
    const auto length = static_cast<int>(1 + engine() % 23);
    const auto step = static_cast<int>(1 + engine() % (cols - 1));
    for (int k = 0; k < length; ++k) {
      columns.push_back((row + k * step) % cols);
    }
    offsets.push_back(static_cast<int>(columns.size()));
  }
  return Matrix("test", rows, cols, columns.size(),
                randomised(typename Matrix::values_type("test", columns.size()), seed + 1),
                to_view<typename Matrix::row_map_type::non_const_type>(offsets),
                to_view<typename Matrix::index_type>(columns));
}

inline Crs<> sorted(const Crs<>& a) {
  sort_rows(Exec(), a);
  return a;
}

/// Sorted and square, with 32 on its diagonal, which dominates.
inline Crs<> dominant_matrix(int rows, unsigned seed) {
  const Crs<> a = sorted(random_matrix(rows, rows, seed));
  const auto offsets = to_vector(a.graph.row_map);
  const auto columns = to_vector(a.graph.entries);
  auto values = to_vector(a.values);
  for (int row = 0; row < rows; ++row) {
    for (std::size_t k = offsets[row]; k < offsets[row + 1]; ++k) {
      values[k] = columns[k] == row ? 32 : values[k];
    }
  }
  Kokkos::deep_copy(a.values, to_view<Values>(values));
  return a;
}

/// Rows `first` to `end` of `a`, over the arrays of all of it.
inline Crs<> rows_of(Crs<> a, int first, int end) {
  a.graph.row_map = Kokkos::subview(a.graph.row_map, std::pair(first, end + 1));
  return a;
}

/// Matches a callable that throws an `Error` whose message holds `text`.
inline auto fails_with(const char* text) {
  return testing::ThrowsMessage<Error>(testing::HasSubstr(text));
}

}  // namespace reprosparse::test
