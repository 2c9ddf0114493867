#include <exception>
#include <utility>

#include "reprosparse/selftest_report.hpp"
#include "selftest/checks.hpp"

namespace reprosparse {

checking::Checks checking::all_checks() {
  Checks checks;
  add_witnesses(checks);
  add_pinned_checks(checks);
  add_spmv_checks(checks);
  add_result_checks(checks);
  return checks;
}

SelftestReport detail::selftest(Space space) {
  const checking::ScopedModes default_modes(FE_DFL_ENV);
  SelftestReport report;
  for (const checking::Check& check : checking::all_checks()) {
    for (const ScalarKind scalar : checking::built_scalars()) {
      if (!check.covers(scalar)) {
        continue;
      }
      SelftestCheck outcome{check.name + "/" + checking::name_of(scalar), {}};
      try {
        check.run({space, scalar, default_modes.before()});
      } catch (const std::exception& error) {
        outcome.failure = error.what();
      }
      report.checks.push_back(std::move(outcome));
    }
  }
  return report;
}

}  // namespace reprosparse
