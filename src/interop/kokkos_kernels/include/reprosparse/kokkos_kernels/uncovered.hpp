// Calls whose bits may vary, which ReproSparse does not cover, and which have no struct through
// which they would be reported.
#pragma once

#include "reprosparse/kokkos_kernels/dispatch.hpp"

namespace KokkosSparse {

template <class, class, class, class, class>
class CrsMatrix;

namespace Experimental {

template <class = void, class Handle, class... P>
void mdf_numeric(const CrsMatrix<P...>& a, Handle& handle) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  const hook::Bypass bypass("KokkosSparse::mdf_numeric");
  mdf_numeric<CrsMatrix<P...>>(hook::disguised<ReproSparseExperimental>(a), handle);
}

}  // namespace Experimental

namespace Impl {

template <class, class Columns, class TOffsets, class TColumns, class Work, class Exec, class... P>
void transpose_graph(typename Columns::non_const_value_type m,
                     typename Columns::non_const_value_type n, Kokkos::View<P...> offsets,
                     Columns columns, TOffsets t_offsets, TColumns t_columns) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  const hook::Bypass bypass("KokkosSparse::Impl::transpose_graph");
  transpose_graph<Kokkos::View<P...>, Columns, TOffsets, TColumns, Work, Exec>(
      m, n, hook::disguised<ReproSparseImpl>(offsets), columns, t_offsets, t_columns);
}

template <class, class Columns, class Values, class TOffsets, class TColumns, class TValues,
          class Exec, class... P>
void transpose_bsr_matrix(typename Columns::non_const_value_type m,
                          typename Columns::non_const_value_type n, const int block,
                          Kokkos::View<P...> offsets, Columns columns, Values values,
                          TOffsets t_offsets, TColumns t_columns, TValues t_values) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  const hook::Bypass bypass("KokkosSparse::Impl::transpose_bsr_matrix");
  transpose_bsr_matrix<Kokkos::View<P...>, Columns, Values, TOffsets, TColumns, TValues, Exec>(
      m, n, block, hook::disguised<ReproSparseImpl>(offsets), columns, values, t_offsets, t_columns,
      t_values);
}

}  // namespace Impl
}  // namespace KokkosSparse

namespace KokkosGraph {

template <class Device, class = void, class Columns,
          class Labels = typename Columns::non_const_type, class... P>
Labels graph_mis2_coarsen(const Kokkos::View<P...>& offsets, const Columns& columns,
                          typename Columns::non_const_value_type& clusters) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  const hook::Bypass bypass("KokkosGraph::graph_mis2_coarsen");
  return graph_mis2_coarsen<Device, Kokkos::View<P...>, Columns, Labels>(
      hook::disguised<ReproSparseGraph>(offsets), columns, clusters);
}

template <class Device, class = void, class Columns,
          class Labels = typename Columns::non_const_type, class... P>
Labels graph_mis2_aggregate(const Kokkos::View<P...>& offsets, const Columns& columns,
                            typename Columns::non_const_value_type& aggregates) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  const hook::Bypass bypass("KokkosGraph::graph_mis2_aggregate");
  return graph_mis2_aggregate<Device, Kokkos::View<P...>, Columns, Labels>(
      hook::disguised<ReproSparseGraph>(offsets), columns, aggregates);
}

namespace Experimental {

template <class Handle, class = void, class Columns, class... P>
void graph_color_distance2(Handle* handle, typename Handle::nnz_lno_t rows,
                           Kokkos::View<P...> offsets, Columns columns) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  const hook::Bypass bypass("KokkosGraph::graph_color_distance2");
  graph_color_distance2<Handle, Kokkos::View<P...>>(
      handle, rows, hook::disguised<ReproSparseExperimental>(offsets), columns);
}

template <class Handle, class = void, class Columns, class... P>
void bipartite_color_rows(Handle* handle, typename Handle::nnz_lno_t rows,
                          typename Handle::nnz_lno_t cols, Kokkos::View<P...> offsets,
                          Columns columns, bool is_symmetric = false) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  const hook::Bypass bypass("KokkosGraph::bipartite_color_rows");
  bipartite_color_rows<Handle, Kokkos::View<P...>>(
      handle, rows, cols, hook::disguised<ReproSparseExperimental>(offsets), columns, is_symmetric);
}

template <class Handle, class = void, class Columns, class... P>
void bipartite_color_columns(Handle* handle, typename Handle::nnz_lno_t rows,
                             typename Handle::nnz_lno_t cols, Kokkos::View<P...> offsets,
                             Columns columns) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  const hook::Bypass bypass("KokkosGraph::bipartite_color_columns");
  bipartite_color_columns<Handle, Kokkos::View<P...>>(
      handle, rows, cols, hook::disguised<ReproSparseExperimental>(offsets), columns);
}

template <class Device, class = void, class Columns, class Labels, class CoarseOffsets,
          class CoarseColumns, class... P>
void graph_explicit_coarsen(const Kokkos::View<P...>& offsets, const Columns& columns,
                            const Labels& labels, typename Columns::non_const_value_type clusters,
                            CoarseOffsets& coarse_offsets, CoarseColumns& coarse_columns,
                            bool compress = true) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  const hook::Bypass bypass("KokkosGraph::graph_explicit_coarsen");
  graph_explicit_coarsen<Device, Kokkos::View<P...>>(
      hook::disguised<ReproSparseExperimental>(offsets), columns, labels, clusters, coarse_offsets,
      coarse_columns, compress);
}

template <class Device, class = void, class Columns, class Labels, class CoarseOffsets,
          class CoarseColumns, class Inverse, class... P>
void graph_explicit_coarsen_with_inverse_map(const Kokkos::View<P...>& offsets,
                                             const Columns& columns, const Labels& labels,
                                             typename Columns::non_const_value_type clusters,
                                             CoarseOffsets& coarse_offsets,
                                             CoarseColumns& coarse_columns,
                                             Inverse& inverse_offsets, Inverse& inverse_labels,
                                             bool compress = true) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  const hook::Bypass bypass("KokkosGraph::graph_explicit_coarsen_with_inverse_map");
  graph_explicit_coarsen_with_inverse_map<Device, Kokkos::View<P...>>(
      hook::disguised<ReproSparseExperimental>(offsets), columns, labels, clusters, coarse_offsets,
      coarse_columns, inverse_offsets, inverse_labels, compress);
}

}  // namespace Experimental
}  // namespace KokkosGraph
