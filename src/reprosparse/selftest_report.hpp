// The outcome of a self-test. This header needs no Kokkos.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "reprosparse/detail/raw.hpp"

namespace reprosparse {

struct SelftestCheck {
  /// The operation, the kind of input and the value type, as in "spmv/stencil/double".
  std::string name;
  /// Empty if the check passed. Otherwise it names the kernel and the first differing entry.
  std::string failure;
};

struct SelftestReport {
  std::vector<SelftestCheck> checks;

  bool passed() const {
    return std::all_of(checks.begin(), checks.end(),
                       [](const SelftestCheck& check) { return check.failure.empty(); });
  }
};

namespace detail {

SelftestReport selftest(Space space);

}  // namespace detail
}  // namespace reprosparse
