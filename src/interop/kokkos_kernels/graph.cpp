// The core's colours and independent set, in the forms that KokkosGraph returns.
#include "impl/ops/graph/graph.hpp"

#include "impl/ops/parts/part.hpp"
#include "reprosparse/kokkos_kernels/compiled.hpp"

namespace reprosparse::impl {
namespace {

RowLabels labels_of(Space space, const Matrix& graph,
                    RowLabels (*algorithm)(Space, const GraphView&)) {
  const CheckedPattern checked(space, "the graph", graph, Depth::columns, Lifetime::call);
  const SquarePart part(space, checked, checked.pattern().nnz > 0 ? square : new_diagonal,
                        Lifetime::call);
  return graph.rows > 0 ? algorithm(space, Graph(space, part.pattern()).view()) : RowLabels{};
}

}  // namespace
}  // namespace reprosparse::impl

namespace reprosparse::kokkos_kernels::detail {

bool colour_graph(Space space, const Matrix& graph, const IndexArray& colours) {
  if (colours.size != graph.rows) {
    impl::fail("KokkosGraph::graph_color: the graph has ", graph.rows, " rows, but the handle has ",
               colours.size, " colours");
  }
  const impl::RowLabels labels = impl::labels_of(space, graph, impl::greedy_colours);
  const bool is_written = impl::try_write_from_one(space, graph.rows, labels, colours);
  space.backend->fence(space);
  return is_written;
}

std::int64_t list_independent_set(Space space, const Matrix& graph, const IndexArray& members) {
  const impl::RowLabels labels = impl::labels_of(space, graph, impl::distance2_members);
  impl::list_members(space, graph.rows, labels, members);
  space.backend->fence(space);
  return labels.count;
}

}  // namespace reprosparse::kokkos_kernels::detail
