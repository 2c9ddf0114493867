// The references of aggregation and of the tentative prolongator.
#pragma once

#include "selftest/solvers/algebra.hpp"

namespace reprosparse::checking {

struct ReferenceAggregates {
  /// Of the nodes of a filtered matrix, with these global numbers. A node is coupled if its
  /// `strongest` is not 0.
  ReferenceAggregates(const HostMatrix& strong, const std::vector<double>& strongest,
                      const std::vector<Index>& numbers);

  /// -1 for none.
  std::vector<Index> of_node;
  std::vector<Index> root_numbers;
};

HostMatrix reference_node_couplings(const Algebra& rules, const HostMatrix& a, Index per_node);

/// From a column of coordinates for each axis.
Vectors reference_rigid_modes(const Algebra& rules, const Vectors& coordinates, Index per_node);

/// No modes stand for the constants. Others are replaced by the coarse ones.
HostMatrix reference_tentative(const Algebra& rules, const ReferenceAggregates& aggregates,
                               Index per_node, Vectors& modes);

}  // namespace reprosparse::checking
