// Transposes, and assembly from COO.
#include "selftest/checks.hpp"
#include "selftest/assembly/problem.hpp"

namespace reprosparse::checking {
namespace {

void verify_transposes(const Target& target) {
  Inputs inputs(target.scalar, 20, Values::special);
  verify(target, TransposeProblem{inputs.random_matrix(50, 7, 5), Mode::conjugate_transpose});
  TransposeProblem large{inputs.random_matrix(3000, 70'000, 20)};
  large.storage = {true, true, true};
  verify(target, large);
}

void verify_uneven_transposes(const Target& target) {
  Inputs inputs(target.scalar, 27, Values::special);
  // A GPU sorts by buckets of 2,048 entries. The last column's is just full, then too full. The
  // other columns keep the mean low enough for it to try.
  for (const Index rows : {2048, 2049}) {
    HostMatrix a = inputs.random_matrix(rows, 11, 2);
    for (Row& row : a.rows) {
      row.push_back({a.cols, inputs.value()});
    }
    ++a.cols;
    verify(target, TransposeProblem{a});
  }
  // The buckets are narrowed for the crowded first columns: in vain, then enough. Most rows are
  // empty.
  for (const Index crowded : {200, 500}) {
    HostMatrix a = inputs.random_matrix(300, 1500, 8);
    a.rows.resize(20'000);
    for (const Index size : inputs.lengths(60, 0, 100)) {
      a.rows.push_back(inputs.row(size, 0, crowded, Columns::repeated));
    }
    verify(target, TransposeProblem{a});
  }
}

void verify_assembly(const Target& target) {
  Inputs inputs(target.scalar, 21, Values::special);
  verify(target, AssemblyProblem{inputs.coo(3, 2, 1000)});
  verify(target, AssemblyProblem{inputs.coo(5000, 300, 20'000)});
  AssemblyProblem wide{inputs.coo(9, Index{1} << 50, 500)};
  wide.storage = {false, true, true};
  verify(target, wide);
  AssemblyProblem constrained{inputs.coo(30, 20, 900)};
  constrained.options.skip_negative_indices = true;
  for (Triplet& entry : constrained.a.entries) {
    entry.row -= 4;
    entry.column -= 3;
  }
  verify(target, constrained);
}

void verify_exact_assembly(const Target& target) {
  for (const Values values : {Values::spread, Values::special}) {
    Inputs inputs(target.scalar, 26, values);
    verify(target, AssemblyProblem{inputs.coo(3, 2, 2000), {false, Summation::exact}});
    verify(target, AssemblyProblem{inputs.coo(1, 2, 2100), {false, Summation::exact}});
    verify(target, AssemblyProblem{inputs.coo(30, 30, 600), {false, Summation::exact}});
  }
}

}  // namespace

void add_assembly_checks(Checks& checks) {
  checks.push_back({"transpose/small_and_large", verify_transposes});
  checks.push_back({"transpose/uneven", verify_uneven_transposes});
  checks.push_back({"assembly/duplicates", verify_assembly});
  checks.push_back({"assembly/exact", verify_exact_assembly});
}

}  // namespace reprosparse::checking
