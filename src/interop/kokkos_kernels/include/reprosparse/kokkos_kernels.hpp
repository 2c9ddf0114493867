// What ran through ReproSparse behind Kokkos Kernels. Link ReproSparse::KokkosKernelsTPL.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace reprosparse::kokkos_kernels {

/// Calls by name, since the process started or `reset_counters`.
using Calls = std::map<std::string, std::uint64_t>;

/// Those that ReproSparse ran, under names such as "dot" and those of `Counters`.
Calls taken_calls();
/// Those left to Kokkos Kernels whose bits may vary, under names such as "KokkosBlas::gemm".
Calls bypassed_calls();

/// The products among them.
struct Counters {
  std::uint64_t spmv = 0;                     ///< On one vector.
  std::uint64_t spmv_multivector = 0;         ///< On Views of rank 2.
  std::uint64_t spmv_plans = 0;               ///< Built for a handle or a repeated transpose.
  std::uint64_t spgemm_symbolic = 0;          ///< Those of block and Jacobi products too.
  std::uint64_t spgemm_numeric = 0;           ///< Wrote C's columns and values.
  std::uint64_t spgemm_repeated_numeric = 0;  ///< Wrote C's values only.
  std::uint64_t spgemm_one_shot = 0;
  std::uint64_t spgemm_jacobi = 0;
  std::uint64_t bypassed = 0;  ///< The sum of `bypassed_calls`.
};

Counters counters();
void reset_counters();

}  // namespace reprosparse::kokkos_kernels
