// Included ahead of Kokkos Kernels, which would make them system headers and hide their warnings.
#include <reprosparse/kokkos_kernels/direct_calls.hpp>
#include <reprosparse/kokkos_kernels/spadd.hpp>

#include <KokkosGraph_Distance1Color.hpp>
#include <KokkosGraph_MIS2.hpp>
#include <KokkosSparse_Utils.hpp>
#include <KokkosSparse_ccs2crs.hpp>
#include <KokkosSparse_coo2crs.hpp>
#include <KokkosSparse_crs2ccs.hpp>
#include <KokkosSparse_spadd.hpp>

#include "kokkos_kernels/small_matrices.hpp"

namespace reprosparse::test {
namespace {

TEST_F(Hook, SpaddGivesTheCoresBitsAndFollowsNewValuesAndASort) {
  const Crs<> a = random_matrix(101, 211, 1);
  const Crs<> b = random_matrix(101, 211, 3);
  KernelHandle handle;
  handle.create_spadd_handle(false);
  Crs<> c;
  KokkosSparse::spadd_symbolic(&handle, a, b, c);
  for (const Crs<>& changed : {a, b, a}) {
    KokkosSparse::spadd_numeric(&handle, 0.3, a, -0.7, b, c);
    EXPECT_EQ(bits(c), bits(spadd(Exec(), 0.3, a, -0.7, b)));
    randomised(sorted(changed).values, 5);
  }
  Kokkos::deep_copy(c.graph.entries, 0);
  KokkosSparse::spadd_numeric(&handle, 0.3, a, -0.7, b, c);
  EXPECT_EQ(bits(c), bits(spadd(Exec(), 0.3, a, -0.7, b)));
  KokkosSparse::spadd_numeric(&handle, 0.3, b, -0.7, a, c);
  EXPECT_EQ(bits(c), bits(spadd(Exec(), 0.3, b, -0.7, a)));
  EXPECT_EQ(taken_calls(), (Calls{{"spadd_numeric", 5}, {"spadd_symbolic", 1}}));
}

TEST_F(Hook, Coo2crsAddsInInputOrderAndSkipsNegativeIndices) {
  const auto a = KokkosSparse::coo2crs(2, 3, to_view<Columns>(std::vector{1, -1, 1, 0, 1, 1, 0}),
                                       to_view<Columns>(std::vector{2, 0, 2, -1, 2, 0, 1}),
                                       to_view<Values>(Numbers{1, 5, 0x1p60, 5, -0x1p60, 3, 4}));
  EXPECT_EQ(to_vector(a.graph.row_map), (std::vector{0, 1, 3}));
  EXPECT_EQ(to_vector(a.graph.entries), (std::vector{1, 0, 2}));
  EXPECT_EQ(to_vector(a.values), (Numbers{4, 3, 0}));
  EXPECT_EQ(taken_calls(), (Calls{{"coo2crs", 1}}));
}

TEST_F(Hook, TransposesAndConversionsAreSorted) {
  Crs<> a = random_matrix(101, 211, 1);
  const auto ours = transpose(Exec(), a);
  EXPECT_EQ(to_vector(KokkosSparse::Impl::transpose_matrix(a).values), to_vector(ours.values));
  auto by_columns = KokkosSparse::crs2ccs(a);
  EXPECT_EQ(to_vector(by_columns.values), to_vector(ours.values));
  const auto back = KokkosSparse::ccs2crs(by_columns);
  EXPECT_EQ(bits(back), bits(a));
  EXPECT_EQ(to_vector(back.values), to_vector(sorted(a).values));
  EXPECT_EQ(taken_calls(), (Calls{{"ccs2crs", 1}, {"crs2ccs", 1}, {"transpose_matrix", 1}}));
}

TEST_F(Hook, ASortKeepsTheOrderOfDuplicatesOrReportsThem) {
  const auto offsets = to_view<Offsets>(std::vector{0, 4});
  const Crs<> a("A", 1, 3, 4, to_view<Values>(Numbers{1, 0x1p60, 7, -0x1p60}), offsets,
                to_view<Columns>(std::vector{2, 2, 0, 2}));
  EXPECT_EQ(to_vector(KokkosSparse::sort_and_merge_matrix(a).values), (Numbers{7, 0}));

  KokkosSparse::sort_crs_matrix<Exec>(a.graph.row_map, a.graph.entries, a.values, 3);

  const auto sort_integers = [&](const std::vector<int>& columns) {
    const auto values = to_view<Columns>(columns);
    KokkosSparse::sort_crs_matrix(Exec(), offsets, to_view<Columns>(columns), values);
    return to_vector(values);
  };
  EXPECT_EQ(sort_integers({3, 1, 2, 0}), (std::vector{0, 1, 2, 3}));
  EXPECT_EQ(bypassed_calls(), Calls{});
  EXPECT_EQ(sort_integers({3, 1, 3, 0}), (std::vector{0, 1, 3, 3}));
  EXPECT_EQ(bypassed_calls(), (Calls{{"KokkosSparse::sort_crs_matrix", 1}}));
}

class GraphHook : public Hook {
 protected:
  GraphHook() { handle.create_graph_coloring_handle(); }

  std::vector<int> colours() {
    KokkosGraph::Experimental::graph_color(&handle, rows, size, a.graph.row_map, a.graph.entries);
    const auto found = to_vector(handle.get_graph_coloring_handle()->get_vertex_colors());
    return {found.begin(), found.end()};
  }

  /// The core's labels, for the graph without its further columns.
  template <class Label>
  std::vector<int> labels(const Label& label) const {
    const Arrays square(table, 1, [&](auto i, auto j) { return j < rows && table[i][j] != 0; });
    const Columns found("labels", rows);
    label(Csr{rows, rows, square.offsets, square.columns, square.values}, found);
    return to_vector(found);
  }

  static Table symmetric_table() {
    std::mt19937_64 engine(1);
    Table links(size, Numbers(size));
    for (int link = 0; link < 2 * size; ++link) {
      const std::size_t i = engine() % size;
      const std::size_t j = engine() % size;
      links[i][j] = links[j][i] = 1;
    }
    links.resize(rows);
    return links;
  }

  static constexpr int rows = 90;
  static constexpr int size = 100;
  Table table = symmetric_table();
  Arrays arrays{table};
  Crs<> a{"A", rows, size, arrays.values.size(), arrays.values, arrays.offsets, arrays.columns};
  KernelHandle handle;
};

TEST_F(GraphHook, ColoursAreTheCoresCountedFromOne) {
  auto wanted = labels([](const auto& graph, const auto& out) { colour_rows(Exec(), graph, out); });
  for (int& colour : wanted) {
    ++colour;
  }
  EXPECT_EQ(colours(), wanted);
  EXPECT_EQ(colours(), wanted);
  EXPECT_EQ(handle.get_graph_coloring_handle()->get_num_colors(),
            *std::max_element(wanted.begin(), wanted.end()));
  EXPECT_EQ(taken_calls(), (Calls{{"graph_color", 2}}));
}

TEST_F(GraphHook, CompletingAColouringIsLeftToKokkosKernels) {
  std::vector<int> preset(rows);
  preset[0] = 50;
  handle.create_graph_coloring_handle(KokkosGraph::COLORING_VB);
  using Colours = KernelHandle::GraphColoringHandleType::color_view_t;
  handle.get_graph_coloring_handle()->set_vertex_colors(to_view<Colours>(preset));
  EXPECT_EQ(colours()[0], 50);
  EXPECT_EQ(bypassed_calls(), (Calls{{"KokkosGraph::graph_color", 1}}));
}

TEST_F(GraphHook, TheIndependentSetListsTheCoresMembers) {
  const auto marks = labels(
      [](const auto& graph, const auto& out) { distance2_independent_set(Exec(), graph, out); });
  std::vector<int> members;
  for (int row = 0; row < rows; ++row) {
    members.resize(members.size() + marks[row], row);
  }
  for (const auto algorithm : {KokkosGraph::MIS2_FAST, KokkosGraph::MIS2_QUALITY}) {
    EXPECT_EQ(
        to_vector(KokkosGraph::graph_d2_mis<Device>(arrays.offsets, arrays.columns, algorithm)),
        members);
  }
  EXPECT_EQ(taken_calls(), (Calls{{"graph_d2_mis", 2}}));
}

}  // namespace
}  // namespace reprosparse::test
