// Operations over ranks, with threads for the ranks.
#include "selftest/checks.hpp"

#include "selftest/distributed/problems.hpp"
#include "selftest/distributed/thread_ranks.hpp"
#include "selftest/reference.hpp"
#include "selftest/solvers/systems.hpp"

namespace reprosparse::checking {
namespace {

constexpr Partition in_blocks{2};
constexpr Partition at_random{3, true};
constexpr Partition split_with_a_gap{4, false, true};

template <class Problem>
void verify_on(const Target& target, Partition partition, const Problem& problem) {
  partition.ranks = serves_many_ranks(target.space) ? partition.ranks : 1;
  verify(target, partition, problem);
}

void verify_operators_over_ranks(const Target& target) {
  Inputs inputs(target.scalar, 91);
  const HostMatrix band = inputs.stencil(90, {-4, -1, 0, 1, 3});
  for (const Partition& partition : {in_blocks, at_random, split_with_a_gap}) {
    for (const Mode mode : {Mode::normal, Mode::conjugate_transpose}) {
      SpmvProblem problem = spmv_problem(inputs, band, {mode}, partition.ranks == 3 ? 2 : 1);
      problem.beta = inputs.value();
      verify_on(target, partition, problem);
    }
  }
}

void verify_products_over_ranks(const Target& target) {
  Inputs inputs(target.scalar, 92);
  const HostMatrix a = inputs.random_matrix(30, 30, 6, Columns::sorted);
  const HostMatrix p = inputs.random_matrix(30, 9, 3, Columns::sorted);
  verify_on(target, split_with_a_gap, ChainProblem{{a, p}, {Mode::normal, Mode::conjugate}});
  verify_on(target, at_random,
            ChainProblem{{p, a, p}, {Mode::conjugate_transpose, Mode::normal, Mode::normal}});
  // Only a few of its rows are out of order on their rank.
  const HostMatrix band = inputs.stencil(40, {-3, -2, -1, 0, 1, 2});
  verify_on(target, in_blocks,
            ChainProblem{{band, band, band}, {Mode::conjugate, Mode::normal, Mode::normal}});
}

void verify_elements_over_ranks(const Target& target) {
  Inputs inputs(target.scalar, 93);
  verify_on(target, at_random, element_problem(inputs, 40, 30, 4));
  // Longer sums get more lanes on a GPU.
  for (const Index elements : {40, 1200}) {
    verify_on(target, in_blocks, element_problem(inputs, 2, elements, 2));
  }
}

void verify_solves_over_ranks(const Target& target) {
  Inputs inputs(target.scalar, 94);
  SolveProblem solid = truss_system(inputs, target.scalar, 5, 4, 3);
  solid.earlier = truss_system(inputs, target.scalar, 5, 4, 3).a;
  solid.preconditioner = detail::MultigridSetup{};
  solid.options.max_iterations = 1;
  verify_on(target, in_blocks, solid);
  SolveProblem flat = diffusion_system(inputs, target.scalar, {7, 6});
  flat.preconditioner = GaussSeidelOptions{Ordering::colours};
  flat.options.max_iterations = 1;
  flat.options.fingerprints = true;
  verify_on(target, at_random, flat);
}

void verify_draws(const Target& target) {
  const Reference rules(target.scalar);
  const std::vector<Index> numbers{7, 0, 3};
  Vectors expected(2);
  for (Index j = 0; j < 2; ++j) {
    for (const Index number : numbers) {
      HostMatrix zero{j + 6, std::vector<Row>(number + 1)};
      zero.rows[number] = {{j + 5, 0}};
      expected[j].emplace_back(static_cast<double>(rules.fingerprint(zero) >> 40) * 0x1p-23 - 1);
    }
  }
  const DeviceVectors x(target, Vectors(2, Vector(3)));
  detail::fill_randomly(target.space, x.raw(), numbers, 5);
  require_same("random numbers", x.download(), expected);
}

}  // namespace

void add_distributed_checks(Checks& checks) {
  checks.push_back({"ranks/spmv", verify_operators_over_ranks});
  checks.push_back({"ranks/products", verify_products_over_ranks, false});
  checks.push_back({"ranks/assembly", verify_elements_over_ranks});
  checks.push_back({"ranks/solves", verify_solves_over_ranks});
  checks.push_back({"ranks/random", verify_draws});
}

}  // namespace reprosparse::checking
