// Roots are chosen in rounds. Each open node claims to be one, with a priority from its global
// number, and the highest claim is spread over two strong couplings. A node that sees nothing above
// its own claim becomes a root, and one that sees a root gives up. Strength need not be mutual: a
// node only looks along its own row, so it can always reach a root there in two steps, and follows
// those steps to its aggregate.
#include "impl/solvers/multigrid/aggregates.hpp"

#include "impl/launch/launch.hpp"

namespace reprosparse::impl {
namespace {

constexpr const char* aggregates_label = "ReproSparse::multigrid::aggregates";

/// Any other value is a priority. Two nearby nodes with the same one both become roots.
using Claim = std::uint32_t;
constexpr Claim closed = 0;
constexpr Claim root = ~Claim{0};

REPROSPARSE_INLINE bool is_open(Claim claim) { return claim != closed && claim != root; }
REPROSPARSE_INLINE Claim priority_of(Index number) {
  return static_cast<Claim>(mix(number) >> 33) + 1;
}

struct MakeClaims {
  static constexpr const char* label = "ReproSparse::multigrid::claim";
  const std::uint32_t* is_coupled;
  Indices numbers;
  Claim* claims;
  Claim* nearby;

  REPROSPARSE_INLINE void operator()(Index node) const {
    claims[node] = nearby[node] =
        is_coupled[node] != 0 ? priority_of(numbers.or_identity(node)) : closed;
  }
};

/// The first step sets `nearby` from the claims, and the second decides the claims from `nearby`.
/// Neither reads what it writes in another row. Only open values can still change.
struct SpreadHighest {
  static constexpr const char* label = "ReproSparse::multigrid::spread_claims";

  struct Partial {
    Claim highest;

    REPROSPARSE_INLINE void join(const Partial& other) { highest = larger(highest, other.highest); }
  };

  struct Row {
    const SpreadHighest& of;
    Index node;
    Claim before;
    Range entries;

    REPROSPARSE_INLINE Partial term(Index k) const { return {of.from[of.graph.columns[k]]}; }
    REPROSPARSE_INLINE void store(const Partial& seen) const {
      if (!is_open(before)) {
        return;
      }
      const Claim highest = larger(seen.highest, of.from[node]);
      if (!of.decides) {
        of.to[node] = highest;
      } else if (highest == root || highest == before) {
        of.to[node] = highest == root ? closed : root;
      }
    }
  };

  Pattern graph;
  const Claim* from;
  Claim* to;
  bool decides;

  REPROSPARSE_INLINE Row row(Index node) const {
    const Claim before = to[node];
    return {*this, node, before,
            is_open(before) ? Range{graph.offsets[node], graph.offsets[node + 1]} : Range{}};
  }
};

/// Sums: open nodes, roots and coupled nodes. The maximum is the largest root's number.
struct CountClaims {
  static constexpr const char* label = "ReproSparse::multigrid::count_claims";
  const Claim* claims;
  const std::uint32_t* is_coupled;
  Indices numbers;
  Indices marks;

  REPROSPARSE_INLINE void operator()(Index node, Totals& totals) const {
    const bool is_root = claims[node] == root;
    marks.set(node, is_root ? 1 : 0);
    totals.sums[0] += is_open(claims[node]) ? 1 : 0;
    totals.sums[1] += is_root ? 1 : 0;
    totals.sums[2] += is_coupled[node];
    totals.raise(0, is_root ? numbers.or_identity(node) : 0);
  }
};

/// For each column: its aggregate, and the priority of that one's root, which is `closed` for none.
struct Membership {
  Indices aggregates;
  Claim* priorities;
};

struct NumberRoots {
  static constexpr const char* label = "ReproSparse::multigrid::number_roots";
  const Claim* claims;
  Indices roots_before;
  Index first_aggregate;
  Indices numbers;
  Indices coarse_numbers;
  Membership out;

  REPROSPARSE_INLINE void operator()(Index node) const {
    const bool is_root = claims[node] == root;
    out.aggregates.set(node, is_root ? first_aggregate + roots_before[node] : Aggregates::none);
    out.priorities[node] = is_root ? priority_of(numbers.or_identity(node)) : closed;
    if (is_root) {
      coarse_numbers.set(roots_before[node], numbers.or_identity(node));
    }
  }
};

/// A node with no aggregate joins that of its strongest neighbour with one. Strengths are compared
/// to 20 bits, then the roots' priorities, then the places in the row.
template <class Scalar>
struct JoinAggregates {
  static constexpr const char* label = "ReproSparse::multigrid::join_aggregates";

  struct Partial {
    std::uint64_t rank;
    Index place;

    REPROSPARSE_INLINE void join(const Partial& other) {
      // A CPU cannot foresee the outcome, so these must not branch.
      const Index tied = other.rank == rank ? larger(place, other.place) : place;
      place = other.rank > rank ? other.place : tied;
      rank = larger(rank, other.rank);
    }
  };

  struct Row {
    const JoinAggregates& of;
    Index node;
    Range entries;

    REPROSPARSE_INLINE Partial term(Index k) const {
      const Claim priority = of.before.priorities[of.graph.columns[k]];
      const std::uint64_t rank = bits_of(size_of_value(of.values[k])) >> 32 << 32 | priority;
      return {rank * (priority == closed ? 0 : 1), k};
    }
    REPROSPARSE_INLINE void store(const Partial& best) const {
      const Index like = best.rank > 0 ? of.graph.columns[best.place] : node;
      of.after.aggregates.set(node, of.before.aggregates[like]);
      of.after.priorities[node] = of.before.priorities[like];
    }
  };

  Pattern graph;
  const Scalar* values;
  Membership before;
  Membership after;

  REPROSPARSE_INLINE Row row(Index node) const {
    const bool looks = before.priorities[node] == closed;
    return {*this, node, looks ? Range{graph.offsets[node], graph.offsets[node + 1]} : Range{}};
  }
};

void join_aggregates(Space space, const RankMatrix& strong, const Membership& before,
                     const Membership& after) {
  strong.update_ghosts(space, static_cast<std::int32_t*>(before.aggregates.data),
                       before.aggregates.wide ? 2 : 1);
  strong.update_ghosts(space, before.priorities);
  visit_scalar(strong.scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    fold_rows(space, strong.pattern,
              JoinAggregates<Scalar>{strong.pattern, static_cast<const Scalar*>(strong.values),
                                     before, after});
  });
}

}  // namespace

Aggregates aggregate(Space space, Ranks& ranks, const StrongCouplings& strong,
                     const Unknowns& nodes) {
  const RankMatrix& matrix = strong.matrix;
  const Pattern& graph = matrix.pattern;
  const Indices numbers = nodes.numbers.view();
  const auto* const is_coupled = strong.is_coupled.as<std::uint32_t>();
  const Buffer room = allocate<Claim>(space, aggregates_label, 2 * graph.cols, Lifetime::call);
  auto* const claims = room.as<Claim>();
  Claim* const nearby = claims + graph.cols;
  const auto allocate_labels = [&] {
    return allocate_indices(space, aggregates_label, graph.cols + 1, nodes.all_nodes,
                            Lifetime::call);
  };
  const IndexBuffer marks = allocate_labels();

  for_each(space, graph.rows, MakeClaims{is_coupled, numbers, claims, nearby});
  Totals own{};
  Totals all{};
  // Rounds past the last change nothing, and cost less than a wait to count. Meshes of 100,000 and
  // 2 million nodes take up to 14 and 17.
  for (int rounds = 1 + 3 * bits_below(nodes.all_nodes) / 4; rounds > 0;
       rounds = all.sums[0] > 0 ? 2 : 0) {
    for (int round = 0; round < rounds; ++round) {
      matrix.update_ghosts(space, claims);
      fold_rows(space, graph, SpreadHighest{graph, claims, nearby, false});
      matrix.update_ghosts(space, nearby);
      fold_rows(space, graph, SpreadHighest{graph, nearby, claims, true});
    }
    own = reduce(space, graph.rows, CountClaims{claims, is_coupled, numbers, marks.view()});
    all = ranks.join(own);
  }

  const auto roots = static_cast<Index>(own.sums[1]);
  const Aggregates result{allocate_labels(),
                          static_cast<Index>(own.sums[2]),
                          {roots, 1, static_cast<Index>(all.sums[1]),
                           allocate_indices(space, aggregates_label, roots,
                                            static_cast<Index>(all.maxima[0]), Lifetime::plan)}};
  queue_prefix_sums(space, marks.view(), graph.rows);
  const Membership first{result.of_node.view(), nearby};
  const Membership second{marks.view(), claims};
  for_each(space, graph.rows,
           NumberRoots{claims, marks.view(), ranks.count_before(roots), numbers,
                       result.coarse.numbers.view(), first});
  join_aggregates(space, matrix, first, second);
  join_aggregates(space, matrix, second, first);
  return result;
}

}  // namespace reprosparse::impl
