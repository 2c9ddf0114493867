// Operations over ranks give the bits of one device, however the rows are dealt.
#include "impl/distributed/network_ranks.hpp"
#include "selftest/distributed/problems.hpp"
#include "selftest/distributed/thread_ranks.hpp"
#include "selftest/solvers/systems.hpp"
#include "support/backend_test.hpp"
#include "support/metered_backend.hpp"

namespace reprosparse::test {
namespace {

class RanksTest : public BackendTest {
 protected:
  void SetUp() override {
    if (!serves_many_ranks(space)) {
      GTEST_SKIP() << "this back end takes calls from one thread only";
    }
  }
};

REPROSPARSE_SUITE(OverRanks, RanksTest, true);
REPROSPARSE_SUITE(RanksThatFail, RanksTest, false);
REPROSPARSE_SUITE(ManyRanks, RanksTest, false);

Partition draw_partition(Inputs& inputs) {
  return {static_cast<int>(1 + inputs.below(7)), inputs.below(2) == 0, inputs.below(4) == 0};
}

int rounds_over_ranks(Load load) { return load == Load::simulated || load == Load::light ? 3 : 25; }

TEST_P(OverRanks, AnyProductWithVectorsHasTheBitsOfOneDevice) {
  Inputs special(target.scalar, 1, Values::special);
  for (int round = 0; round < rounds_over_ranks(load()); ++round) {
    Inputs& from = round % 5 == 4 ? special : inputs;
    const Index rows = 1 + from.below(150);
    const HostMatrix a = round % 2 == 0
                             ? from.stencil(rows, {-3, 0, 1, 2})
                             : from.random_matrix(rows, 10 + from.below(90), 9, Columns::sorted);
    SpmvProblem problem = spmv_problem(
        from, a, {all_modes[from.below(4)], all_summations[from.below(2)]}, 1 + from.below(3));
    problem.alpha = round % 7 == 6 ? 0 : from.value();
    problem.beta = round % 3 == 0 ? 0 : from.value();
    EXPECT_TRUE(succeeds([&] { verify(target, draw_partition(from), problem); })) << round;
  }
}

/// Diagonals that are neighbours or far apart. They may repeat, or wrap around.
HostMatrix draw_band(Inputs& inputs, bool has_full_column) {
  const Index rows = (has_full_column ? 300 : 30) + inputs.below(600);
  std::vector<Index> diagonals{-inputs.below(rows / 2)};
  const Index least_step = inputs.below(4) == 0 ? 0 : 1;
  for (Index more = inputs.below(30); more > 0; --more) {
    diagonals.push_back(diagonals.back() + least_step +
                        inputs.below(inputs.below(8) == 0 ? 20 : 2 - least_step));
  }
  if (inputs.below(4) == 0 && diagonals.back() < rows - 2) {
    diagonals.insert(diagonals.begin(), 1 - rows);
    diagonals.push_back(rows - 1);
  }
  HostMatrix a = inputs.stencil(rows, diagonals);
  if (has_full_column) {
    for (Row& row : a.rows) {
      row.push_back({a.cols, inputs.value()});
    }
    ++a.cols;
  }
  return a;
}

TEST_P(OverRanks, AnyBandsTransposeTimesOneVectorHasThemOnOneThread) {
  Target one_thread = target;
  one_thread.space.max_threads = 1;
  Inputs special(target.scalar, 2, Values::special);
  for (int round = 0; round < (space.backend->is_host() ? 2 : 1) * rounds_over_ranks(load());
       ++round) {
    Inputs& from = round % 5 == 4 ? special : inputs;
    SpmvProblem problem =
        spmv_problem(from, draw_band(from, round % 8 >= 4 && round % 8 < 6),
                     {from.below(2) == 0 ? Mode::transpose : Mode::conjugate_transpose}, 1);
    problem.alpha = round % 7 == 6 ? 0 : round % 3 == 0 ? 1 : from.value();
    problem.beta = round % 3 == 2 ? from.value() : 0;
    problem.storage.layout = all_layouts[from.below(5)];
    const Partition partition{round % 2 == 0 ? 1 : static_cast<int>(2 + from.below(4)),
                              round % 8 >= 6};
    EXPECT_TRUE(succeeds([&] { verify(one_thread, partition, problem); })) << round;
  }
}

TEST_P(ManyRanks, OnOneThreadATransposeForOneVectorKeepsLessThanTheValues) {
  if (!space.backend->is_host()) {
    GTEST_SKIP() << "only a host scatters";
  }
  const HostMatrix a = inputs.stencil(4000, {-9, -8, -7, -2, -1, 0, 1, 2, 7, 8, 9});
  const Partition partition{2};
  const Owners owners(partition, a.cols);
  on_ranks(space, 2, [&](const detail::NetworkPointer& network) {
    const DealtMatrix part(target, partition, network->rank(), a, owners, owners);
    const detail::Matrix& local = part.operand.local;
    const MeteredBackend backend(space);
    Space metered = backend.space();
    metered.max_threads = 1;
    network->together([&] {
      const auto op =
          detail::plan_rank_operator(metered, network, part.operand, Summation::ordered);
      const auto growth = [&](Index vectors) {
        const std::size_t before = backend.meter().bytes;
        op->plan_transpose(metered, local, vectors);
        return backend.meter().bytes - before;
      };
      const std::size_t values = local.columns.size * impl::size_of(target.scalar);
      EXPECT_LT(growth(1), values);
      EXPECT_GT(growth(2), values);
    });
  });
}

TEST_P(OverRanks, AnyProductOfMatricesHasTheBitsOfOneDevice) {
  for (int round = 0; round < rounds_over_ranks(load()); ++round) {
    ChainProblem problem;
    Index rows = 1 + inputs.below(40);
    for (int k = 0; k < 2 + round % 2; ++k) {
      const Index cols = 1 + inputs.below(40);
      const Mode mode = problem.modes.emplace_back(all_modes[inputs.below(4)]);
      const auto [height, width] =
          impl::transposes(mode) ? std::pair(cols, rows) : std::pair(rows, cols);
      problem.factors.push_back(inputs.random_matrix(
          height, width, inputs.below(std::min<Index>(width, 20) + 1), Columns::sorted));
      rows = cols;
    }
    EXPECT_TRUE(succeeds([&] { verify(target, draw_partition(inputs), problem); })) << round;
  }
}

TEST_P(OverRanks, ProductsOfBandsHaveThemThoughTheirBordersAreOutOfOrder) {
  for (int round = 0; round < rounds_over_ranks(load()); ++round) {
    const Index rows = 40 + inputs.below(60);
    ChainProblem problem;
    for (int k = 0; k < 2 + round % 2; ++k) {
      problem.factors.push_back(inputs.stencil(rows, {-2 - inputs.below(2), -1, 0, 1, 2}));
      problem.modes.push_back(all_modes[inputs.below(4)]);
    }
    EXPECT_TRUE(succeeds([&] { verify(target, Partition{2 + round % 3}, problem); })) << round;
  }
}

TEST_P(OverRanks, AnyElementsAreSummedExactly) {
  for (int round = 0; round < rounds_over_ranks(load()); ++round) {
    Inputs from(target.scalar, round, static_cast<Values>(round % 3));
    const ElementProblem problem = element_problem(
        from, 1 + from.below(60), round == 1 ? 0 : from.below(50), 1 + from.below(6));
    EXPECT_TRUE(succeeds([&] { verify(target, draw_partition(from), problem); })) << round;
  }
}

TEST_P(OverRanks, EachSolverAndSmootherHasTheBitsOfOneDevice) {
  if (load() == Load::simulated || load() == Load::light) {
    GTEST_SKIP() << "the self-test has a small case";
  }
  SolveProblem problem = diffusion_system(inputs, target.scalar, {13, 9, 1, true, 0.5});
  // A pattern that is not symmetric.
  constrain(problem, 40, false);
  problem.first_guess = inputs.vector(problem.a.cols);
  const std::optional<detail::PreconditionerSetup> methods[] = {
      std::nullopt, JacobiOptions{}, ChebyshevOptions{}, GaussSeidelOptions{Ordering::colours},
      detail::MultigridSetup{}};
  for (const auto& method : methods) {
    for (const Solver solver : all_solvers) {
      problem.preconditioner = method;
      problem.options = {solver, 0.0, 4, 3};
      const Partition partition = draw_partition(inputs);
      EXPECT_TRUE(succeeds([&] { verify(target, partition, problem); }))
          << "method " << &method - methods << " on " << partition.ranks << " ranks";
    }
  }
}

TEST_P(OverRanks, EachHierarchyHasTheBitsOfOneDevice) {
  if (load() == Load::simulated || load() == Load::light) {
    GTEST_SKIP() << "the self-test has a small case";
  }
  const auto scalar = [&] {
    SolveProblem problem = diffusion_system(inputs, target.scalar, {60, 45, 0x1p-6});
    constrain(problem, 55, true);
    constrain(problem, 300, false);
    return problem;
  };
  std::vector<SolveProblem> problems{scalar(), truss_system(inputs, target.scalar, 28, 25, 1),
                                     truss_system(inputs, target.scalar, 10, 9, 1),
                                     diffusion_system(inputs, target.scalar, {15, 12, 1, true, 8})};
  problems[0].earlier = scalar().a;
  // Its nodes lack whole blocks.
  constrain(problems[2], 31, true);
  problems[3].near_null_space = inputs.vectors(problems[3].a.cols, 2);
  for (std::size_t k = 0; k < problems.size(); ++k) {
    problems[k].preconditioner = detail::MultigridSetup{{{}, 0.15, 2, k != 2}};
    problems[k].options = {Solver::gmres, 0.0, 2};
    for (const Partition& partition : {Partition{7}, Partition{3, true, k == 2}}) {
      std::vector<LevelSize> levels;
      EXPECT_TRUE(succeeds([&] { levels = verify(target, partition, problems[k]); })) << k;
      // The third level is the first that is gathered.
      EXPECT_GE(levels.size(), k < 2 ? 3U : 2U);
    }
  }
}

/// A solve, after an update of its preconditioner, that any allocation or call of A may fail in.
class FailingSolve {
 public:
  FailingSolve(const Target& target, const SolveProblem& problem,
               const detail::NetworkPointer& network)
      : network_(network),
        owners_({network->size()}, problem.a.cols),
        setup_(*problem.preconditioner),
        a_(target, {network->size()}, network->rank(), problem.a, owners_, owners_),
        b_(target, owners_.share(network->rank(), {problem.b})),
        x_(target, {Vector(owners_.of(network->rank()).size())}),
        one_(to_number(target.scalar, 1)) {}

  void run(
      Space space, const std::function<void()>& after_product = [] {}) {
    network_->together([&] {
      const auto op = detail::plan_rank_operator(space, network_, a_.operand, Summation::ordered);
      op->reserve(space, false, 1);
      const auto m = detail::plan_rank_preconditioner(space, network_, a_.operand, setup_);
      m->update_values(space, a_.operand.local);
      const auto product = [&](const auto& x, const auto& y) {
        op->apply(space, Mode::normal, one_, a_.operand.local, x, {}, y);
        after_product();
      };
      detail::solve_over_ranks(
          space, network_,
          {product, [&](const auto& x, const auto& y) { m->apply(space, x, y); }, b_.raw(),
           x_.raw()},
          {Solver::gmres, 0.0, 3, 1});
    });
  }

  bool is_untouched() const {
    const Vectors x = x_.download();
    return same_bits(x, {Vector(x[0].size())});
  }

 private:
  detail::NetworkPointer network_;
  Owners owners_;
  detail::PreconditionerSetup setup_;
  DealtMatrix a_;
  DeviceVectors b_;
  DeviceVectors x_;
  detail::Number one_;
};

TEST_P(RanksThatFail, AllHearOfAnyAllocationThatFails) {
  if (load() == Load::simulated || load() == Load::light) {
    GTEST_SKIP() << "it repeats a set-up hundreds of times";
  }
  SolveProblem problem = diffusion_system(inputs, target.scalar, {15, 12});
  for (const detail::PreconditionerSetup& method :
       {detail::PreconditionerSetup(detail::MultigridSetup{}),
        {GaussSeidelOptions{Ordering::colours}}}) {
    problem.preconditioner = method;
    const MeteredBackend backend(space);
    std::vector<int> failures(2);
    on_ranks(space, 2, [&](const detail::NetworkPointer& network) {
      FailingSolve solve(target, problem, network);
      for (int& failed = failures[network->rank()];; ++failed) {
        if (network->rank() == 1) {
          backend.meter().refuse = backend.meter().allocations + failed;
        }
        try {
          return solve.run(network->rank() == 1 ? backend.space() : space);
        } catch (const OutOfMemory&) {
          EXPECT_TRUE(solve.is_untouched());
        } catch (const Error& error) {
          // A request for no bytes was refused. Only its rank may read the meter.
          EXPECT_TRUE(network->rank() == 0 || backend.meter().refused_bytes == 0) << error.what();
        }
      }
    });
    EXPECT_GT(failures[0], 50);
    EXPECT_EQ(failures[0], failures[1]);
  }
}

TEST_P(ManyRanks, ARanksMemoryFollowsItsShareOfTheProblem) {
  if (load() == Load::simulated || load() == Load::light) {
    GTEST_SKIP() << "it needs a large problem";
  }
  const auto largest_peak = [&](int ranks, Index lines) {
    SolveProblem problem = diffusion_system(inputs, target.scalar, {30, lines});
    problem.preconditioner = detail::MultigridSetup{};
    std::size_t peak = 0;
    on_ranks(space, ranks, [&](const detail::NetworkPointer& network) {
      const MeteredBackend backend(space);
      FailingSolve(target, problem, network).run(backend.space());
      peak = std::max(peak, backend.meter().peak_bytes);
    });
    return static_cast<double>(peak);
  };
  // Some workspace has a fixed size. Of 13 ranks, the second has two shares.
  const auto growth = [&](int ranks) {
    return largest_peak(ranks, 400) - largest_peak(ranks, 100);
  };
  EXPECT_LT(growth(13), growth(2) * 0.4);
}

TEST_P(ManyRanks, SmallLevelsAreGatheredOnTheFirstRankOfEachGroup) {
  const std::vector<Index> before{0, 60, 70, 120, 0, 90, 30, 10};
  std::vector<Index> after(before.size());
  on_ranks(space, 8, [&](const detail::NetworkPointer& network) {
    const std::vector<Index> numbers(before[network->rank()]);
    const impl::Unknowns own{static_cast<Index>(numbers.size()), 1, 380,
                             impl::on_device(space, numbers, impl::Lifetime::call)};
    after[network->rank()] = impl::NetworkRanks(network).gather(space, own, 100).nodes;
  });
  EXPECT_EQ(after, (std::vector<Index>{0, 130, 0, 120, 0, 130, 0, 0}));
}

TEST_P(RanksThatFail, AllHearOfAnOperatorThatThrowsOnOne) {
  SolveProblem problem = diffusion_system(inputs, target.scalar, {5, 4});
  problem.preconditioner = JacobiOptions{};
  on_ranks(space, 3, [&](const detail::NetworkPointer& network) {
    FailingSolve solve(target, problem, network);
    int calls = 0;
    const auto fail_late = [&] {
      if (network->rank() == 1 && ++calls == 4) {
        throw std::runtime_error("no licence");
      }
    };
    EXPECT_TRUE(refuses([&] { solve.run(space, fail_late); }, {"rank 1: no licence"}));
    EXPECT_TRUE(solve.is_untouched());
    solve.run(space);
    EXPECT_FALSE(solve.is_untouched());
  });
}

}  // namespace
}  // namespace reprosparse::test
