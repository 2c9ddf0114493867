// The core's colours and independent set, in the forms that KokkosGraph returns.
#include "impl/ops/graph/graph.hpp"

#include "impl/launch/launch.hpp"
#include "interop/kokkos_kernels/kernels/part.hpp"
#include "reprosparse/kokkos_kernels/compiled.hpp"

namespace reprosparse::impl {
namespace {

struct CountOtherColours {
  static constexpr const char* label = "ReproSparse::graph_color::compare";
  Indices ours;
  Indices given;

  REPROSPARSE_INLINE void operator()(Index row, Totals& totals) const {
    totals.sums[0] += given[row] != 0 && given[row] != ours[row] + 1 ? 1 : 0;
  }
};

struct CountColoursFromOne {
  static constexpr const char* label = "ReproSparse::graph_color::write";
  Indices ours;
  Indices out;

  REPROSPARSE_INLINE void operator()(Index row) const { out.set(row, ours[row] + 1); }
};

struct ListMembers {
  static constexpr const char* label = "ReproSparse::graph_d2_mis::list";
  Indices members_before;
  Indices out;

  REPROSPARSE_INLINE void operator()(Index row) const {
    if (members_before[row + 1] > members_before[row]) {
      out.set(members_before[row], row);
    }
  }
};

RowLabels labels_of(Space space, const Matrix& graph,
                    RowLabels (*algorithm)(Space, const GraphView&)) {
  const CheckedPattern checked(space, "the graph", graph, Depth::columns, Lifetime::call);
  const SquarePart part(space, checked.pattern(),
                        checked.pattern().nnz > 0 ? square : new_diagonal);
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
  const impl::Indices ours = labels.of_row.view();
  if (impl::reduce(space, graph.rows, impl::CountOtherColours{ours, colours}).sums[0] > 0) {
    return false;
  }
  impl::for_each(space, graph.rows, impl::CountColoursFromOne{ours, colours});
  space.backend->fence(space);
  return true;
}

std::int64_t list_independent_set(Space space, const Matrix& graph, const IndexArray& members) {
  const impl::RowLabels labels = impl::labels_of(space, graph, impl::distance2_members);
  const impl::IndexBuffer before = impl::allocate_indices(
      space, "ReproSparse::graph_d2_mis::counts", graph.rows + 1, graph.rows, core::Lifetime::call);
  impl::gather_indices(space, before.view(), graph.rows, labels.of_row.view());
  impl::queue_prefix_sums(space, before.view(), graph.rows);
  impl::for_each(space, graph.rows, impl::ListMembers{before.view(), members});
  space.backend->fence(space);
  return labels.count;
}

}  // namespace reprosparse::kokkos_kernels::detail
