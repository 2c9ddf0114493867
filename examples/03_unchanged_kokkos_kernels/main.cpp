// A plain Kokkos Kernels program, which knows nothing of ReproSparse. It repeats each kind of
// product, and prints the median time, the number of distinct results and a hash of the last.
//
// Usage: PROGRAM [points per side of the grid]
#include <KokkosSparse_CrsMatrix.hpp>
#include <KokkosSparse_spgemm.hpp>
#include <KokkosSparse_spmv.hpp>
#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdio>
#include <exception>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "common/grid.hpp"

namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Memory = Exec::memory_space;
using Matrix = KokkosSparse::CrsMatrix<double, int, Kokkos::Device<Exec, Memory>>;
using Offset = Matrix::size_type;
using Vector = Kokkos::View<double*, Kokkos::LayoutLeft, Matrix::device_type>;
using Multivector = Kokkos::View<double**, Kokkos::LayoutLeft, Matrix::device_type>;
using KernelHandle =
    KokkosKernels::Experimental::KokkosKernelsHandle<Offset, int, double, Exec, Memory, Memory>;

template <class View>
std::size_t hash_bits(const View& view) {
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(host.data()), host.size() * sizeof(double)});
}

/// `product` leaves its numbers in `result`.
template <class View, class Product>
void measure(const char* name, const View& result, const Product& product) {
  constexpr int runs = 20;
  std::vector<double> seconds;
  std::set<std::size_t> results;
  for (int run = 0; run < runs; ++run) {
    // Hashing has let the device go idle, so time the second of two products.
    product();
    Kokkos::fence();
    const Kokkos::Timer timer;
    product();
    Kokkos::fence();
    seconds.push_back(timer.seconds());
    results.insert(hash_bits(result));
  }
  std::sort(seconds.begin(), seconds.end());
  std::printf("%-24s %10.1f us %3zu distinct  %016zx\n", name, 1e6 * seconds[runs / 2],
              results.size(), hash_bits(result));
}

void measure_spmv(const Matrix& a) {
  const int n = a.numRows();
  const auto numbers = grid::to_view<Vector>(grid::irregular_vector(4 * n));
  const Vector x(numbers.data(), n);
  const Multivector xs(numbers.data(), n, 4);
  const Vector y("y", n);
  const Multivector ys("ys", n, 4);

  measure("spmv N", y, [&] { KokkosSparse::spmv("N", 1.0, a, x, 0.0, y); });
  measure("spmv T", y, [&] { KokkosSparse::spmv("T", 1.0, a, x, 0.0, y); });
  measure("spmv N, 4 vectors", ys, [&] { KokkosSparse::spmv("N", 1.0, a, xs, 0.0, ys); });

  using Handle = KokkosSparse::SPMVHandle<Exec, Matrix, Vector, Vector>;
  Handle normal;
  Handle transposed;
  measure("spmv N, handle", y, [&] { KokkosSparse::spmv(&normal, "N", 1.0, a, x, 0.0, y); });
  measure("spmv T, handle", y, [&] { KokkosSparse::spmv(&transposed, "T", 1.0, a, x, 0.0, y); });
}

void measure_spgemm(const Matrix& a) {
  Matrix c;
  measure("spgemm", c.values, [&] { c = KokkosSparse::spgemm<Matrix>(a, false, a, false); });

  KernelHandle handle;
  handle.create_spgemm_handle();
  KokkosSparse::spgemm_symbolic(handle, a, false, a, false, c);
  measure("spgemm_numeric", c.values,
          [&] { KokkosSparse::spgemm_numeric(handle, a, false, a, false, c); });
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const grid::Arrays arrays = grid::diffusion(grid::side_from(argc, argv, 20));
  const Matrix a("A", arrays.rows, arrays.cols, arrays.values.size(),
                 grid::to_view<Matrix::values_type>(arrays.values),
                 grid::to_view<Matrix::row_map_type::non_const_type>(arrays.offsets),
                 grid::to_view<Matrix::index_type>(arrays.columns));
  std::printf("%s, %d rows, %zu entries\n", Exec::name(), arrays.rows, arrays.values.size());
  measure_spmv(a);
  measure_spgemm(a);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
