// Groups the nodes of a level into aggregates, each of which is a node of the next.
#pragma once

#include "impl/solvers/smoothers/diagonal.hpp"

namespace reprosparse::impl {

struct Aggregates {
  static constexpr Index none = -1;

  /// Each node's aggregate, counted through all ranks in turn, for this call. A node with no strong
  /// coupling has `none`.
  IndexBuffer of_node;
  /// The rank's nodes that have one.
  Index members = 0;
  /// An aggregate has the rank and the global number of its root. It has one unknown so far.
  Unknowns coarse;
};

/// `strong` has a row for each node.
Aggregates aggregate(Space space, Ranks& ranks, const StrongCouplings& strong,
                     const Unknowns& nodes);

}  // namespace reprosparse::impl
