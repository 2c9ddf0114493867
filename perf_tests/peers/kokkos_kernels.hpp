// Kokkos Kernels as a peer. Its templates compile slowly, so it is built for double and int only,
// and each operation has a source file.
#pragma once

#include <KokkosKernels_Handle.hpp>
#include <KokkosSparse_CrsMatrix.hpp>
#include <vector>

#include "contender.hpp"

namespace reprosparse::perf::kk {

using Exec = Kokkos::DefaultExecutionSpace;
using Device = Kokkos::Device<Exec, Exec::memory_space>;
using Crs = KokkosSparse::CrsMatrix<double, int, Device, void, int>;

using Handle =
    KokkosKernels::Experimental::KokkosKernelsHandle<int, int, double, Exec, Exec::memory_space,
                                                     Exec::memory_space>;

constexpr bool on_host = Kokkos::SpaceAccessibility<Exec, Kokkos::HostSpace>::accessible;

inline Crs wrap(const Sparse& a) {
  return {"ReproSparse::perf::kokkoskernels",
          a.rows,
          a.cols,
          a.nnz,
          Crs::values_type(static_cast<double*>(a.values), a.nnz),
          Crs::row_map_type(a.offsets, a.rows + 1),
          Crs::index_type(a.columns, a.nnz)};
}

inline Sparse unwrap(const Crs& c) {
  return {c.numRows(),
          c.numCols(),
          c.nnz(),
          const_cast<int*>(c.graph.row_map.data()),
          c.graph.entries.data(),
          c.values.data()};
}

Crs product_of(const Crs& a, const Crs& b);

Variant setup_variant();
std::vector<Variant> bsr_variants();
std::vector<Variant> spgemm_variants();
Variant spadd_variant();
std::vector<Variant> sweep_variants();

}  // namespace reprosparse::perf::kk
