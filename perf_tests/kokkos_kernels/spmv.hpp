// `spmv` with no handle, beside Kokkos Kernels' native kernel, which the hook leaves alone.
#pragma once

#include <KokkosSparse_BsrMatrix.hpp>
#include <KokkosSparse_spmv.hpp>
#include <cstdio>
#include <string>

#include "problem.hpp"

namespace reprosparse::perf {

template <class Matrix, class View>
void time_products(const std::string& name, const char* mode, const Matrix& a, const View& x,
                   const View& y) {
  constexpr int calls = 10;
  KokkosSparse::SPMVHandle<Exec, Matrix, View, View> native(KokkosSparse::SPMV_NATIVE);
  const auto repeated = [](bool fences, const auto& product) {
    return [=] {
      for (int call = 0; call < calls; ++call) {
        product();
        if (fences) {
          Exec().fence();
        }
      }
    };
  };
  const auto plain = [&] { KokkosSparse::spmv(mode, 1.0, a, x, 0.0, y); };
  const auto by_native = [&] { KokkosSparse::spmv(&native, mode, 1.0, a, x, 0.0, y); };
  const auto seconds = medians({repeated(true, plain), repeated(true, by_native),
                                repeated(false, plain), repeated(false, by_native)},
                               5, 0.1);
  constexpr double scale = 1e6 / calls;
  std::printf("%-20s %9zu %s x%zu  fenced %9.1f %9.1f %5.2f  queued %9.1f %9.1f %5.2f\n",
              name.c_str(), a.values.size(), mode, x.extent(1), scale * seconds[0],
              scale * seconds[1], seconds[0] / seconds[1], scale * seconds[2], scale * seconds[3],
              seconds[2] / seconds[3]);
}

/// Prints microseconds with no handle and with SPMV_NATIVE, and their ratio.
inline void time_spmv(const std::string& name) {
  using Multivector = Kokkos::View<double**, Kokkos::LayoutLeft, Device>;
  constexpr int vectors = 4;
  constexpr int most_blocks = 2'000'000;
  const Crs a = matrix_named(name);
  const Vector numbers = vector_of(vectors * a.numCols());
  time_products(name, "N", a, vector_of(a.numCols()), Vector("y", a.numRows()));
  time_products(name, "T", a, vector_of(a.numRows()), Vector("y", a.numCols()));
  time_products(name, "N", a, Multivector(numbers.data(), a.numCols(), vectors),
                Multivector("y", a.numRows(), vectors));
  if (a.nnz() <= most_blocks) {
    constexpr int size = 3;
    const KokkosSparse::Experimental::BsrMatrix<double, int, Device, void, int> blocks(
        "A", a.numRows(), a.numCols(), a.nnz(), vector_of(size * size * a.nnz()), a.graph.row_map,
        a.graph.entries, size);
    time_products(name + " 3x3", "N", blocks, vector_of(size * a.numCols()),
                  Vector("y", size * a.numRows()));
  }
}

}  // namespace reprosparse::perf
