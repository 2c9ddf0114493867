// The kernels on a matrix's own entries.
#include "selftest/checks.hpp"
#include "selftest/entries/problem.hpp"

namespace reprosparse::checking {
namespace {

void verify_entries(const Target& target) {
  Inputs inputs(target.scalar, 50, Values::special);
  for (const HostMatrix& a : {inputs.random_matrix(60, 20, 12), inputs.random_matrix(20, 90, 300),
                              inputs.stencil(700, {-9, 0, 0, 1}), filled(3, 0, 0)}) {
    const Storage storage{false, a.cols == 90, true, Layout::strided, 5, 3};
    verify_entry_kernels(target, a, inputs.vector(length(a.rows)), inputs.vector(a.cols), storage);
  }
}

}  // namespace

void add_entries_checks(Checks& checks) {
  checks.push_back({"entries/diagonal_scaling_sorting", verify_entries});
}

}  // namespace reprosparse::checking
