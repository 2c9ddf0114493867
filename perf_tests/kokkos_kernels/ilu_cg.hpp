// An ordinary CG with ILU(0), from the factorisation's symbolic phase to the solution.
#pragma once

#include <KokkosBlas1_axpby.hpp>
#include <KokkosBlas1_dot.hpp>
#include <KokkosBlas1_nrm2.hpp>
#include <KokkosKernels_Handle.hpp>
#include <KokkosSparse_spiluk.hpp>
#include <KokkosSparse_spmv.hpp>
#include <KokkosSparse_sptrsv.hpp>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "problem.hpp"

namespace reprosparse::perf {

#if KOKKOSKERNELS_VERSION < 40600
namespace sparse = KokkosSparse::Experimental;
#else
namespace sparse = KokkosSparse;
#endif

using KokkosSparse::Experimental::SPTRSVAlgorithm;
using Handle =
    KokkosKernels::Experimental::KokkosKernelsHandle<int, int, double, Exec, Memory, Memory>;

struct Triangle {
  Crs::row_map_type::non_const_type offsets;
  Crs::index_type columns;
  Crs::values_type values;
  Handle handle;

  explicit Triangle(const Crs& a)
      : offsets("offsets", a.numRows() + 1), columns("columns", a.nnz()) {}

  void shrink(int entries) {
    Kokkos::resize(columns, entries);
    values = Crs::values_type("values", entries);
  }
  void analyse(SPTRSVAlgorithm algorithm, bool is_lower) {
    handle.create_sptrsv_handle(algorithm, offsets.extent_int(0) - 1, is_lower);
    sparse::sptrsv_symbolic(&handle, offsets, columns, values);
  }
  void solve(const Vector& b, const Vector& x) {
    sparse::sptrsv_solve(&handle, offsets, columns, values, b, x);
  }
};

struct Solved {
  int iterations = 0;
  double setup_seconds = 0;
};

inline Solved ilu_cg(const Crs& a, const Vector& b, SPTRSVAlgorithm algorithm, bool has_handle) {
  const Kokkos::Timer timer;
  const int n = a.numRows();
  Triangle l(a);
  Triangle u(a);
  Handle ilu;
  ilu.create_spiluk_handle(KokkosSparse::Experimental::SPILUKAlgorithm::SEQLVLSCHD_TP1, n, a.nnz(),
                           a.nnz());
  sparse::spiluk_symbolic(&ilu, 0, a.graph.row_map, a.graph.entries, l.offsets, l.columns,
                          u.offsets, u.columns);
  l.shrink(ilu.get_spiluk_handle()->get_nnzL());
  u.shrink(ilu.get_spiluk_handle()->get_nnzU());
  sparse::spiluk_numeric(&ilu, 0, a.graph.row_map, a.graph.entries, a.values, l.offsets, l.columns,
                         l.values, u.offsets, u.columns, u.values);
  l.analyse(algorithm, true);
  u.analyse(algorithm, false);
  Kokkos::fence();
  Solved solved{0, timer.seconds()};

  KokkosSparse::SPMVHandle<Exec, Crs, Vector, Vector> product;
  const Vector x("x", n);
  const Vector r("r", n);
  const Vector z("z", n);
  const Vector p("p", n);
  const Vector q("q", n);
  Kokkos::deep_copy(r, b);
  const double target = 1e-8 * KokkosBlas::nrm2(b);
  for (double rz = 0; KokkosBlas::nrm2(r) > target; ++solved.iterations) {
    if (solved.iterations == 10000) {
      throw std::runtime_error("CG does not converge: the matrix must be positive definite");
    }
    l.solve(r, q);
    u.solve(q, z);
    const double before = std::exchange(rz, KokkosBlas::dot(r, z));
    KokkosBlas::axpby(1.0, z, solved.iterations == 0 ? 0.0 : rz / before, p);
    has_handle ? KokkosSparse::spmv(&product, "N", 1.0, a, p, 0.0, q)
               : KokkosSparse::spmv("N", 1.0, a, p, 0.0, q);
    const double step = rz / KokkosBlas::dot(p, q);
    KokkosBlas::axpy(step, p, x);
    KokkosBlas::axpy(-step, q, r);
  }
  return solved;
}

/// Prints milliseconds for each algorithm of the triangular solve, without and with an SpMV handle.
inline void time_ilu_cg(const std::string& name) {
  const Crs a = matrix_named(name);
  const Vector b = vector_of(a.numRows());
  const std::vector<std::pair<const char*, SPTRSVAlgorithm>> algorithms{
      {"SEQLVLSCHD_RP", SPTRSVAlgorithm::SEQLVLSCHD_RP},
      {"SEQLVLSCHD_TP1", SPTRSVAlgorithm::SEQLVLSCHD_TP1},
#ifdef KOKKOSKERNELS_ENABLE_TPL_CUSPARSE
      {"SPTRSV_CUSPARSE", SPTRSVAlgorithm::SPTRSV_CUSPARSE},
#endif
  };
  for (const auto& algorithm : algorithms) {
    for (const bool has_handle : {false, true}) {
      Solved solved;
      const double seconds =
          medians({[&] { solved = ilu_cg(a, b, algorithm.second, has_handle); }}, 3, 0.2)[0];
      std::printf("%-20s %-16s %-10s %4d iterations  set-up %9.2f  whole %9.2f\n", name.c_str(),
                  algorithm.first, has_handle ? "handle" : "no handle", solved.iterations,
                  1e3 * solved.setup_seconds, 1e3 * seconds);
    }
  }
}

}  // namespace reprosparse::perf
