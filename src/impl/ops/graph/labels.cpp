// Other forms of a graph's labels.
#include "impl/launch/launch.hpp"
#include "impl/ops/graph/graph.hpp"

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

}  // namespace

bool try_write_from_one(Space space, Index rows, const RowLabels& colours, Indices out) {
  const Indices ours = colours.of_row.view();
  if (reduce(space, rows, CountOtherColours{ours, out}).sums[0] > 0) {
    return false;
  }
  for_each(space, rows, CountColoursFromOne{ours, out});
  return true;
}

void list_members(Space space, Index rows, const RowLabels& members, Indices out) {
  const IndexBuffer before =
      allocate_indices(space, "ReproSparse::graph_d2_mis::counts", rows + 1, rows, Lifetime::call);
  gather_indices(space, before.view(), rows, members.of_row.view());
  queue_prefix_sums(space, before.view(), rows);
  for_each(space, rows, ListMembers{before.view(), out});
}

}  // namespace reprosparse::impl
