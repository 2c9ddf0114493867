#pragma once

#include "selftest/device_data.hpp"

namespace reprosparse::checking {

struct GraphProblem {
  HostMatrix a;
  /// Empty for 0, 1, 2, ...
  std::vector<Index> global_rows = {};
  Storage storage = {};
};

std::vector<Index> reference_colours(const GraphProblem& problem);
std::vector<Index> reference_members(const GraphProblem& problem);
/// The rows by rising colour, then by rising number.
std::vector<Index> reference_colour_order(const HostMatrix& a);

void verify(const Target& target, const GraphProblem& problem);

}  // namespace reprosparse::checking
