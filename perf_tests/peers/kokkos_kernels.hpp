// Kokkos Kernels as a peer. Its templates compile slowly, so it is built for double and int only,
// and SpMV and SpGEMM have a source file each.
#pragma once

#include <KokkosSparse_CrsMatrix.hpp>
#include <vector>

#include "contender.hpp"

namespace reprosparse::perf::kk {

using Exec = Kokkos::DefaultExecutionSpace;
using Device = Kokkos::Device<Exec, Exec::memory_space>;
using Crs = KokkosSparse::CrsMatrix<double, int, Device, void, int>;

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

std::vector<Variant> spgemm_variants();

}  // namespace reprosparse::perf::kk
