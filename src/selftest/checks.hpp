// The checks of the self-test. Together they must launch every GPU kernel: a test of the lane
// simulator fails until a new kernel has an input here.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "selftest/inputs.hpp"
#include "selftest/target.hpp"

namespace reprosparse::checking {

struct Check {
  std::string name;
  /// Throws if the back end breaks the contract.
  std::function<void(const Target&)> run;
  /// Costly checks whose paths do not depend on the value type run for one.
  bool every_type = true;

  bool covers(ScalarKind scalar) const { return every_type || scalar == usual_scalar(); }
};

using Checks = std::vector<Check>;

Checks all_checks();

}  // namespace reprosparse::checking
