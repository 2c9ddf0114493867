// CG and GMRES with an incomplete LU, and Gauss-Seidel.
#pragma once

#include <KokkosBlas.hpp>
#include <KokkosSparse_LUPrec.hpp>
#include <KokkosSparse_gauss_seidel.hpp>
#include <KokkosSparse_gmres.hpp>
#include <KokkosSparse_spiluk.hpp>
#include <KokkosSparse_spmv.hpp>
#include <KokkosSparse_sptrsv.hpp>
#include <stdexcept>
#include <utility>

#include "common.hpp"

/// L and U of ILU(0).
inline std::pair<Matrix, Matrix> factorise(const Matrix& a) {
  const int n = a.numRows();
  Handle handle;
  handle.create_spiluk_handle(KokkosSparse::Experimental::SPILUKAlgorithm::SEQLVLSCHD_TP1, n,
                              a.nnz(), a.nnz());
  Offsets l_offsets("L", n + 1);
  Offsets u_offsets("U", n + 1);
  Matrix::index_type l_columns("L", a.nnz());
  Matrix::index_type u_columns("U", a.nnz());
  sparse::spiluk_symbolic(&handle, 0, a.graph.row_map, a.graph.entries, l_offsets, l_columns,
                          u_offsets, u_columns);
  Kokkos::resize(l_columns, handle.get_spiluk_handle()->get_nnzL());
  Kokkos::resize(u_columns, handle.get_spiluk_handle()->get_nnzU());
  Matrix::values_type l_values("L", l_columns.size());
  Matrix::values_type u_values("U", u_columns.size());
  sparse::spiluk_numeric(&handle, 0, a.graph.row_map, a.graph.entries, a.values, l_offsets,
                         l_columns, l_values, u_offsets, u_columns, u_values);
  return {Matrix("L", n, n, l_values.size(), l_values, l_offsets, l_columns),
          Matrix("U", n, n, u_values.size(), u_values, u_offsets, u_columns)};
}

inline void solve_by_cg(const Matrix& a, const Matrix& l, const Matrix& u, const Vector& b) {
  using KokkosSparse::Experimental::SPTRSVAlgorithm;
  const int n = a.numRows();
  Handle lower;
  Handle upper;
  lower.create_sptrsv_handle(SPTRSVAlgorithm::SEQLVLSCHD_TP1, n, true);
  upper.create_sptrsv_handle(SPTRSVAlgorithm::SEQLVLSCHD_TP1, n, false);
  sparse::sptrsv_symbolic(&lower, l.graph.row_map, l.graph.entries);
  sparse::sptrsv_symbolic(&upper, u.graph.row_map, u.graph.entries);

  const Vector x("x", n);
  const Vector r("r", n);
  const Vector z("z", n);
  const Vector p("p", n);
  const Vector q("q", n);
  Kokkos::deep_copy(r, b);
  const double target = 1e-8 * KokkosBlas::nrm2(b);
  int iterations = 0;
  for (double rz = 1; KokkosBlas::nrm2(r) > target; ++iterations) {
    sparse::sptrsv_solve(&lower, l.graph.row_map, l.graph.entries, l.values, r, q);
    sparse::sptrsv_solve(&upper, u.graph.row_map, u.graph.entries, u.values, q, z);
    const double before = std::exchange(rz, KokkosBlas::dot(r, z));
    KokkosBlas::axpby(1.0, z, rz / before, p);
    KokkosSparse::spmv("N", 1.0, a, p, 0.0, q);
    const double step = rz / KokkosBlas::dot(p, q);
    KokkosBlas::axpy(step, p, x);
    KokkosBlas::axpy(-step, q, r);
  }
  print("CG with ILU", iterations, x);
}

inline void solve_by_gmres(Matrix a, const Matrix& l, const Matrix& u, Vector b) {
  KokkosSparse::Experimental::LUPrec<Matrix, Handle> preconditioner(l, u);
  Handle handle;
  handle.create_gmres_handle(10, 1e-8);
  Vector x("x", a.numRows());
  KokkosSparse::Experimental::gmres(&handle, a, b, x, &preconditioner);
  if (handle.get_gmres_handle()->get_conv_flag_val() != Handle::GMRESHandleType::Conv) {
    throw std::runtime_error("GMRES did not converge");
  }
  print("GMRES with ILU", handle.get_gmres_handle()->get_num_iters(), x);
}

inline void relax(const Matrix& a, const Vector& b) {
  const int n = a.numRows();
  const auto& graph = a.graph;
  const Vector x("x", n);
  Handle handle;
  handle.create_gs_handle();
  sparse::gauss_seidel_symbolic(&handle, n, n, graph.row_map, graph.entries, true);
  sparse::gauss_seidel_numeric(&handle, n, n, graph.row_map, graph.entries, a.values, true);
  sparse::forward_sweep_gauss_seidel_apply(&handle, n, n, graph.row_map, graph.entries, a.values, x,
                                           b, true, true, 1.0, 1);
  sparse::backward_sweep_gauss_seidel_apply(&handle, n, n, graph.row_map, graph.entries, a.values,
                                            x, b, false, true, 1.0, 1);
  sparse::symmetric_gauss_seidel_apply(&handle, n, n, graph.row_map, graph.entries, a.values, x, b,
                                       false, true, 0.9, 2);
  print("Gauss-Seidel", x);
}

inline void solve(const Matrix& a) {
  const Vector b = irregular_vector(a.numRows());
  const auto [l, u] = factorise(a);
  print("spiluk", l.graph.entries, l.values, u.graph.entries, u.values);
  solve_by_cg(a, l, u, b);
  solve_by_gmres(a, l, u, b);
  relax(a, b);
}
