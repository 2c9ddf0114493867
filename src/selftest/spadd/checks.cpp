// Sums whose rows are shorter and longer than what one thread merges.
#include "selftest/checks.hpp"
#include "selftest/spadd/problem.hpp"

namespace reprosparse::checking {
namespace {

HostMatrix skewed(Inputs& inputs, Columns order) {
  std::vector<Index> lengths = inputs.lengths(300, 0, 9);
  lengths[7] = 2500;
  lengths[299] = 700;
  lengths.insert(lengths.begin() + 100, 2200, 0);
  return inputs.matrix(lengths, 3000, order);
}

void verify_sorted(const Target& target) {
  Inputs inputs(target.scalar, 40);
  const HostMatrix a = skewed(inputs, Columns::sorted);
  verify(target, SpaddProblem{a, skewed(inputs, Columns::sorted), inputs.value(), inputs.value()});
  verify(target,
         SpaddProblem{
             a, inputs.revalued(a), 1, inputs.value(), {Mode::conjugate}, {true, true, true}});
  verify(target,
         SpaddProblem{inputs.stencil(900, {-30, -1, 0, 1, 30}), inputs.stencil(900, {-2, -1, 0})});
  const HostMatrix wide = inputs.random_matrix(300, Index{1} << 40, 20, Columns::sorted);
  verify(target, SpaddProblem{wide, inputs.revalued(wide), 1, 1, {}, {false, true}});
}

void verify_disorder(const Target& target) {
  Inputs inputs(target.scalar, 41, Values::special);
  verify(target,
         SpaddProblem{skewed(inputs, Columns::repeated), skewed(inputs, Columns::shuffled), 1, 0});
  const HostMatrix a = inputs.random_matrix(40, 25, 12);
  verify(
      target,
      SpaddProblem{
          a, inputs.random_matrix(25, 40, 12), -1, 1, {Mode::normal, Mode::conjugate_transpose}});
}

void verify_empty_sums(const Target& target) {
  const HostMatrix none{2, {{}, {}}};
  verify(target, SpaddProblem{none, filled(2, 2, -0.0)});
  verify(target, SpaddProblem{none, none});
  verify(target, SpaddProblem{filled(0, 3, 0), filled(0, 3, 0)});
}

}  // namespace

void add_spadd_checks(Checks& checks) {
  checks.push_back({"spadd/sorted", verify_sorted});
  checks.push_back({"spadd/unsorted_and_duplicates", verify_disorder});
  checks.push_back({"spadd/empty", verify_empty_sums, false});
}

}  // namespace reprosparse::checking
