// Each round spreads the highest claim over two steps. An open row's claim is its own number, which
// ranks by its priority, and a member's outranks all. An open row that still sees its own claim
// joins, and one that sees a member's is out.
#include "impl/launch/launch.hpp"
#include "impl/ops/graph/graph.hpp"

namespace reprosparse::impl {
namespace {

constexpr Index no_claim = -1;
constexpr Index member_claim = -2;

REPROSPARSE_INLINE Index highest_claim(const GraphView& graph, Indices claims, Index row) {
  Index best = no_claim;
  std::uint64_t best_priority = 0;
  const auto compare = [&](Index other) {
    const Index claim = claims[other];
    if (claim == member_claim) {
      best = claim;
      return false;
    }
    if (claim != no_claim && graph.priority(claim) >= best_priority) {
      best = claim;
      best_priority = graph.priority(claim);
    }
    return true;
  };
  if (compare(row)) {
    graph.all_neighbours(row, compare);
  }
  return best;
}

struct OpenClaims {
  static constexpr const char* label = "ReproSparse::graph::open_claims";
  Indices claims;
  Indices nearby;

  REPROSPARSE_INLINE void operator()(Index row) const {
    claims.set(row, row);
    nearby.set(row, row);
  }
};

struct SpreadClaims {
  static constexpr const char* label = "ReproSparse::graph::spread_claims";
  GraphView graph;
  Indices claims;
  Indices nearby;

  REPROSPARSE_INLINE void operator()(Index row) const {
    // Neither of these can change again.
    if (const Index last = nearby[row]; last != member_claim && last != no_claim) {
      nearby.set(row, highest_claim(graph, claims, row));
    }
  }
};

/// It sums the rows that stay open, and the members.
struct DecideMembers {
  static constexpr const char* label = "ReproSparse::graph::decide_members";
  GraphView graph;
  Indices claims;
  Indices nearby;

  REPROSPARSE_INLINE void operator()(Index row, Totals& totals) const {
    if (claims[row] == row) {
      const Index highest = highest_claim(graph, nearby, row);
      if (highest == row || highest == member_claim) {
        claims.set(row, highest == row ? member_claim : no_claim);
      }
    }
    totals.sums[0] += claims[row] == row ? 1 : 0;
    totals.sums[1] += claims[row] == member_claim ? 1 : 0;
  }
};

struct MarkMembers {
  static constexpr const char* label = "ReproSparse::graph::mark_members";
  Indices claims;

  REPROSPARSE_INLINE void operator()(Index row) const {
    claims.set(row, claims[row] == member_claim ? 1 : 0);
  }
};

}  // namespace

RowLabels distance2_members(Space space, const GraphView& graph) {
  const Index rows = graph.a.rows;
  constexpr const char* label = "ReproSparse::graph::claims";
  const IndexBuffer claims = allocate_indices(space, label, rows, rows, Lifetime::call);
  const IndexBuffer nearby = allocate_indices(space, label, rows, rows, Lifetime::call);
  for_each(space, rows, OpenClaims{claims.view(), nearby.view()});
  Totals totals{};
  do {
    for_each(space, rows, SpreadClaims{graph, claims.view(), nearby.view()}, graph.a.nnz);
    totals = reduce(space, rows, DecideMembers{graph, claims.view(), nearby.view()});
  } while (totals.sums[0] > 0);
  for_each(space, rows, MarkMembers{claims.view()});
  return {claims, static_cast<Index>(totals.sums[1])};
}

}  // namespace reprosparse::impl
