// A generated matrix in Kokkos Kernels' types, and a timer.
#pragma once

#include <KokkosSparse_CrsMatrix.hpp>
#include <Kokkos_Core.hpp>
#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "generators/generators.hpp"

namespace reprosparse::perf {

using Exec = Kokkos::DefaultExecutionSpace;
using Memory = Exec::memory_space;
using Device = Kokkos::Device<Exec, Memory>;
using Crs = KokkosSparse::CrsMatrix<double, int, Device, void, int>;
using Vector = Kokkos::View<double*, Kokkos::LayoutLeft, Device>;

template <class View, class Array>
View to_view(const Array& numbers) {
  View view("perf", numbers.size());
  const auto host = Kokkos::create_mirror_view(view);
  std::copy(numbers.begin(), numbers.end(), host.data());
  Kokkos::deep_copy(view, host);
  return view;
}

inline Crs matrix_named(const std::string& name) {
  const generators::Matrix a = generators::generate(name);
  return {"A",
          static_cast<int>(a.rows),
          static_cast<int>(a.cols),
          static_cast<int>(a.nnz()),
          to_view<Crs::values_type>(a.values),
          to_view<Crs::row_map_type::non_const_type>(a.offsets),
          to_view<Crs::index_type>(a.columns)};
}

inline Vector vector_of(int size) { return to_view<Vector>(generators::default_vector(size)); }

/// The median seconds of each contender, which take turns. Each turn ends with a fence.
inline std::vector<double> medians(const std::vector<std::function<void()>>& contenders,
                                   int least_turns, double least_seconds) {
  std::vector<std::vector<double>> seconds(contenders.size());
  const Kokkos::Timer total;
  for (int turn = 0; turn < least_turns || total.seconds() < least_seconds; ++turn) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      Kokkos::fence();
      const Kokkos::Timer timer;
      contenders[i]();
      Kokkos::fence();
      seconds[i].push_back(timer.seconds());
    }
  }
  std::vector<double> found;
  for (auto& own : seconds) {
    std::sort(own.begin(), own.end());
    found.push_back(own[own.size() / 2]);
  }
  return found;
}

}  // namespace reprosparse::perf
