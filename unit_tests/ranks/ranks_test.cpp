// The solvers' source gives the bits of one device, however the rows are dealt to ranks.
#include <gtest/gtest.h>

#include <algorithm>
#include <future>
#include <numeric>

#include "generators/generators.hpp"
#include "impl/solvers/krylov/passes.hpp"
#include "impl/solvers/rank_preconditioner.hpp"
#include "ranks/thread_ranks.hpp"

namespace reprosparse::test {
namespace {

using detail::Dense;

struct RankCase {
  const char* generator;
  Solver solver;
  detail::PreconditionerSetup setup;
};

struct RankOutcome {
  std::vector<double> x;
  std::vector<double> history;
};

class MatrixMap final : public impl::LinearMap {
 public:
  explicit MatrixMap(impl::RankMatrix a) : a_(std::move(a)) {}
  void apply(Space space, const Dense& x, const Dense& y) override {
    a_.multiply(space, 1, x, 0, y, y);
  }

 private:
  impl::RankMatrix a_;
};

class RankedSolve {
 public:
  explicit RankedSolve(const RankCase& problem)
      : case_(problem),
        a_(generators::generate(problem.generator)),
        b_(generators::default_vector(a_.rows)),
        nodes_(a_.coordinates.empty() ? a_.rows : static_cast<Index>(a_.coordinates.size() / 3)),
        per_node_(static_cast<int>(a_.rows / nodes_)) {
    space_.max_threads = 1;
  }

  RankOutcome on_one_device() {
    const detail::Matrix a{
        a_.rows,          a_.cols, {a_.offsets.data(), a_.rows + 1}, {a_.columns.data(), a_.nnz()},
        a_.values.data(), a_.nnz()};
    const auto m = detail::plan_preconditioner(space_, a, {}, {}, with_points(a_.coordinates));
    RankOutcome out{std::vector<double>(a_.rows), {}};
    const SolveResult result = detail::solve(
        space_, {a, m.get(), {b_.data(), a_.rows}, {out.x.data(), a_.rows}}, {case_.solver});
    EXPECT_TRUE(result.converged());
    out.history = result.history;
    return out;
  }

  /// Scattered nodes also lie in no order on their rank. Of many ranks, one gets no rows.
  RankOutcome on_ranks(int count, bool scatters) {
    std::vector<Index> order(nodes_);
    std::iota(order.begin(), order.end(), 0);
    if (scatters) {
      std::sort(order.begin(), order.end(),
                [](Index p, Index q) { return impl::mix(~p) < impl::mix(~q); });
    }
    std::vector<std::vector<Index>> shares(count);
    for (Index k = 0; k < nodes_; ++k) {
      const Index rank = k * count / nodes_;
      shares[count > 3 && rank == 2 ? 0 : rank].push_back(order[k]);
    }
    RankOutcome out{std::vector<double>(a_.rows), {}};
    Meeting meeting(count);
    std::vector<std::future<std::vector<double>>> histories;
    histories.reserve(count);
    for (int rank = 0; rank < count; ++rank) {
      histories.push_back(std::async(std::launch::async, [&, rank] {
        ThreadRanks ranks(meeting, rank);
        return on_rank(ranks, shares[rank], out.x);
      }));
    }
    out.history = histories.back().get();
    histories.clear();
    return out;
  }

 private:
  template <class Array>
  detail::PreconditionerSetup with_points(Array& xyz) const {
    detail::PreconditionerSetup setup = case_.setup;
    if (auto* multigrid = std::get_if<detail::MultigridSetup>(&setup); per_node_ > 1) {
      multigrid->coordinates = Dense{xyz.data(), static_cast<Index>(xyz.size() / 3), 3, 3, 1};
    }
    return setup;
  }

  std::unique_ptr<impl::RankPreconditioner> set_up(impl::Ranks& ranks, const impl::RankMatrix& a,
                                                   const impl::Unknowns& rows,
                                                   std::vector<double> xyz) const {
    const detail::PreconditionerSetup setup = with_points(xyz);
    if (const auto* multigrid = std::get_if<detail::MultigridSetup>(&setup)) {
      return impl::make_multigrid(space_, ranks, a, rows, *multigrid);
    }
    return std::holds_alternative<JacobiOptions>(setup)
               ? impl::make_jacobi(space_, ranks, a, rows)
               : impl::make_chebyshev(space_, ranks, a, rows, {});
  }

  std::vector<double> on_rank(ThreadRanks& ranks, const std::vector<Index>& nodes,
                              std::vector<double>& whole_x) const {
    const auto count = static_cast<Index>(nodes.size());
    const impl::Unknowns rows{
        count, per_node_, nodes_,
        impl::allocate_indices(space_, "numbers", count, nodes_, impl::Lifetime::plan)};
    std::vector<double> xyz;
    for (Index k = 0; k < count; ++k) {
      rows.numbers.view().set(k, nodes[k]);
      for (int axis = 0; per_node_ > 1 && axis < 3; ++axis) {
        xyz.push_back(a_.coordinates[3 * nodes[k] + axis]);
      }
    }
    const std::vector<Index> own = numbers_of(rows);
    std::vector<GlobalRow> entries;
    std::vector<double> b;
    for (const Index i : own) {
      GlobalRow& row = entries.emplace_back();
      for (Index k = a_.offsets[i]; k < a_.offsets[i + 1]; ++k) {
        row.emplace_back(a_.columns[k], a_.values[k]);
      }
      b.push_back(b_[i]);
    }
    impl::RankMatrix a = ranks.matrix(space_, entries, own);
    a.spmv = ranks.plan(space_, a);
    const auto m = set_up(ranks, a, rows, xyz);
    m->update_values(space_, a);
    MatrixMap product(a);
    std::vector<double> x(b.size());
    const SolveResult result =
        impl::solve_in_passes({space_, ranks, product, m.get(), rows.rows(), a.scalar},
                              {b.data(), rows.rows()}, {x.data(), rows.rows()}, {case_.solver}, {});
    for (std::size_t i = 0; i < own.size(); ++i) {
      whole_x[own[i]] = x[i];
    }
    return result.history;
  }

  Space space_ = impl::default_spaces().front();
  RankCase case_;
  generators::Matrix a_;
  generators::Array<double> b_;
  Index nodes_;
  int per_node_;
};

void expect_one_result(const RankCase& problem) {
  RankedSolve solve(problem);
  const RankOutcome expected = solve.on_one_device();
  for (const auto& [count, scatters] : {std::pair{2, false}, {3, true}, {7, false}, {7, true}}) {
    const RankOutcome got = solve.on_ranks(count, scatters);
    EXPECT_EQ(got.history, expected.history) << count << " ranks";
    EXPECT_TRUE(got.x == expected.x) << count << " ranks";
  }
}

TEST(Ranks, ScalarMultigridHasTheBitsOfOneDevice) {
  expect_one_result({"anisotropic7:13", Solver::cg, detail::MultigridSetup{}});
  detail::MultigridSetup in_double;
  in_double.options.single_precision = false;
  expect_one_result({"tet_jumps:14", Solver::flexible_gmres, in_double});
}

TEST(Ranks, MultigridWithRigidBodyModesHasTheBitsOfOneDevice) {
  expect_one_result({"tet_elasticity:10", Solver::cg, detail::MultigridSetup{}});
}

TEST(Ranks, JacobiAndChebyshevHaveTheBitsOfOneDevice) {
  expect_one_result({"tet:8", Solver::bicgstab, JacobiOptions{}});
  expect_one_result({"tet:8", Solver::gmres, ChebyshevOptions{}});
}

}  // namespace
}  // namespace reprosparse::test
