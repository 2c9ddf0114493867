// Assembly, sums and products of matrices, and the graph algorithms.
#pragma once

#include <KokkosGraph_Distance1Color.hpp>
#include <KokkosGraph_MIS2.hpp>
#include <KokkosSparse_coo2crs.hpp>
#include <KokkosSparse_spadd.hpp>
#include <KokkosSparse_spgemm.hpp>
#include <KokkosSparse_spmv.hpp>
#include <vector>

#include "common.hpp"

/// Each entry of A comes in three shares, far apart, whose sums round.
inline void assemble(const grid::Arrays& a) {
  std::vector<int> rows;
  std::vector<Offset> columns;
  for (int share = 0; share < 3; ++share) {
    for (int row = 0; row < a.rows; ++row) {
      rows.insert(rows.end(), a.offsets[row + 1] - a.offsets[row], row);
    }
    columns.insert(columns.end(), a.columns.begin(), a.columns.end());
  }
  std::vector<double> values = grid::irregular_vector(static_cast<int>(rows.size()));
  for (std::size_t k = 0; k < values.size(); ++k) {
    values[k] *= k % 5 == 0 ? 0x1p-30 : 1;
  }
  print_matrix("coo2crs", KokkosSparse::coo2crs(
                              a.rows, a.cols, grid::to_view<Kokkos::View<int*, Device>>(rows),
                              grid::to_view<Kokkos::View<Offset*, Device>>(columns),
                              grid::to_view<Kokkos::View<double*, Device>>(values)));
}

inline void multiply_vectors(const Matrix& a, const BlockMatrix& blocks) {
  const int n = a.numRows();
  const Vector x = irregular_vector(n);
  const Vector y("y", n);
  KokkosSparse::spmv("N", 1.0, a, x, 0.0, y);
  print("spmv", y);

  KokkosSparse::SPMVHandle<Exec, Matrix, Vector, Vector> handle;
  KokkosSparse::spmv(&handle, "T", 0.3, a, x, 0.7, y);
  print("spmv transposed", y);

  const Multivector ys("ys", blocks.numPointRows(), 3);
  KokkosSparse::spmv("N", 1.0, blocks, irregular_multivector(blocks.numPointCols(), 3), 0.0, ys);
  print("spmv blocks", ys);

  using SingleMatrix = KokkosSparse::CrsMatrix<float, int, Device, void, Offset>;
  const SingleMatrix::values_type rounded("rounded", a.nnz());
  Kokkos::deep_copy(rounded, a.values);
  KokkosSparse::spmv(
      "N", 1.0, SingleMatrix("single", n, n, a.nnz(), rounded, a.graph.row_map, a.graph.entries), x,
      0.0, y);
  print("spmv mixed", y);
}

inline void multiply_matrices(const Matrix& a, const BlockMatrix& blocks) {
  const auto square = KokkosSparse::spgemm<Matrix>(a, false, a, false);
  print_matrix("spgemm", square);

  Handle handle;
  handle.create_spgemm_handle();
  BlockMatrix product;
  KokkosSparse::block_spgemm_symbolic(handle, blocks, false, blocks, false, product);
  KokkosSparse::block_spgemm_numeric(handle, blocks, false, blocks, false, product);
  print_matrix("spgemm blocks", product);

  handle.create_spadd_handle(true);
  Matrix sum;
  KokkosSparse::spadd_symbolic(&handle, a, square, sum);
  KokkosSparse::spadd_numeric(&handle, 0.3, a, 0.7, square, sum);
  print_matrix("spadd", sum);
}

inline void label_graph(const Matrix& a) {
  Handle handle;
  handle.create_graph_coloring_handle();
  KokkosGraph::Experimental::graph_color(&handle, a.numRows(), a.numCols(), a.graph.row_map,
                                         a.graph.entries);
  print("graph_color", handle.get_graph_coloring_handle()->get_vertex_colors());
  print("graph_d2_mis", KokkosGraph::graph_d2_mis<Device>(a.graph.row_map, a.graph.entries));
}
