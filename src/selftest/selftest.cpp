#include <exception>
#include <utility>

#include "reprosparse/selftest_report.hpp"
#include "selftest/checks.hpp"
#include "selftest/operations.hpp"

namespace reprosparse {
namespace checking {

void add_witnesses(Checks& checks);
void add_pinned_checks(Checks& checks);
void add_spmv_checks(Checks& checks);
void add_spgemm_checks(Checks& checks);
void add_merged_checks(Checks& checks);
void add_multigrid_checks(Checks& checks);
void add_assembly_checks(Checks& checks);
void add_reductions_checks(Checks& checks);
void add_vectors_checks(Checks& checks);
void add_spadd_checks(Checks& checks);
void add_entries_checks(Checks& checks);
void add_blocks_checks(Checks& checks);
void add_parts_checks(Checks& checks);
void add_sweep_checks(Checks& checks);
void add_gradient_checks(Checks& checks);
void add_graph_checks(Checks& checks);
void add_solver_checks(Checks& checks);
void add_distributed_checks(Checks& checks);

namespace {

/// Matrices that are blocks of rows in larger arrays.
void verify_blocks_of_rows(const Target& target) {
  Inputs inputs(target.scalar, 25);
  const HostMatrix a = inputs.random_matrix(30, 30, 12);
  for_each_operation(inputs, a, a, [&](auto problem) {
    problem.storage = {false, false, false, Layout::left, 5, 3, true};
    verify(target, problem);
  });
}

}  // namespace

Checks all_checks() {
  Checks checks;
  for (const auto add :
       {add_witnesses, add_pinned_checks, add_spmv_checks, add_spgemm_checks, add_merged_checks,
        add_multigrid_checks, add_assembly_checks, add_reductions_checks, add_vectors_checks,
        add_spadd_checks, add_entries_checks, add_blocks_checks, add_parts_checks, add_sweep_checks,
        add_graph_checks, add_gradient_checks, add_solver_checks, add_distributed_checks}) {
    add(checks);
  }
  checks.push_back({"spgemm/blocks_of_rows", verify_blocks_of_rows, false});
  return checks;
}

}  // namespace checking

SelftestReport detail::selftest(Space space) {
  const checking::FloatEnvironment default_modes;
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
