// A preconditioner over ranks: the checks of its arguments and a copy of A, around one of the
// methods.
#include <utility>

#include "impl/distributed/coloured_gauss_seidel.hpp"
#include "impl/distributed/owned_rows.hpp"
#include "impl/numerics/float_environment.hpp"
#include "impl/solvers/multigrid/setup_checks.hpp"

namespace reprosparse::impl {
namespace {

/// The rank's unknowns as nodes of so many.
Unknowns nodes_of(Space space, Network& network, const std::vector<Index>& own, int per_node) {
  std::vector<Index> numbers(own.size() / per_node);
  for (std::size_t row = 0; row < own.size(); ++row) {
    const Index node = numbers[row / per_node] = own[row - row % per_node] / per_node;
    if (own[row] != node * per_node + static_cast<Index>(row % per_node)) {
      fail("row ", own[row], counted_from_zero, " is not in its place: the ", per_node,
           " unknowns of a node must be adjacent, on their rank and in their global numbers");
    }
  }
  const auto nodes = static_cast<Index>(numbers.size());
  return {nodes, per_node, network.sum({nodes})[0], on_device(space, numbers, Lifetime::plan)};
}

/// A visitor of a `PreconditionerSetup`.
struct MakeRankMethod {
  Space space;
  Network& network;
  NetworkRanks& ranks;
  const std::vector<Index>& numbers;
  RankMatrix& a;

  Unknowns rows() const { return nodes_of(space, network, numbers, 1); }
  const RankMatrix& planned() const {
    a.spmv = ranks.plan(space, a);
    return a;
  }

  auto operator()(const JacobiOptions& /*options*/) const {
    return make_jacobi(space, ranks, a, rows());
  }
  auto operator()(const ChebyshevOptions& options) const {
    network.agree(nullptr, {"the degree", options.degree});
    const Unknowns own = rows();
    return make_chebyshev(space, ranks, planned(), own, options);
  }
  auto operator()(const GaussSeidelOptions& options) const {
    if (options.ordering != Ordering::colours) {
      fail("over ranks, Gauss-Seidel needs Ordering::colours: the natural order is serial");
    }
    return make_coloured_gauss_seidel(space, ranks, a, rows());
  }
  std::unique_ptr<RankPreconditioner> operator()(const IluOptions& /*options*/) const {
    fail("ILU does not run over ranks");
  }
  auto operator()(const detail::MultigridSetup& setup) const {
    const MultigridOptions& options = setup.options;
    const auto width = [](const std::optional<Dense>& array) { return array ? array->cols : -1; };
    network.agree(nullptr, {"the strength threshold", bit_cast<Index>(options.strength_threshold)},
                  {"the smoother's degree or precision",
                   Index{options.smoother_degree} * 2 + (options.single_precision ? 1 : 0)});
    network.agree(nullptr, {"the dimension of the coordinates", width(setup.coordinates)},
                  {"the size of the near-null space", width(setup.near_null_space)});
    const int own = unknowns_per_node(setup, a.pattern.rows);
    const auto per_node = static_cast<int>(network.maximum({own})[0]);
    if (own != per_node && a.pattern.rows > 0) {
      fail("this rank has ", own, " unknowns a node, but another has ", per_node);
    }
    if (setup.near_null_space) {
      check_modes(space, *setup.near_null_space, a);
    }
    const Unknowns nodes = nodes_of(space, network, numbers, per_node);
    return make_multigrid(space, ranks, planned(), nodes, setup);
  }
};

class PreconditionerOverRanks final : public detail::RankPreconditionerState {
 public:
  PreconditionerOverRanks(Space space, const NetworkPointer& network, const detail::RankOperand& a,
                          const detail::PreconditionerSetup& setup)
      : ranks_(network),
        owned_(space,
               {pattern_of(a.local), Placement(space, network, a.rows),
                Placement(space, network, a.columns)},
               false, Lifetime::plan) {
    const FloatEnvironment environment;
    if (*a.rows.own != *a.columns.own) {
      fail("A's domain and range maps must be the same");
    }
    network->agree(nullptr, {"the kind of preconditioner", static_cast<Index>(setup.index())});
    owned_.sort_copy(space);
    owned_.keep_pattern(space);
    a_ = matrix_on(space, {owned_.rows().pattern, owned_.map()}, a.local.scalar);
    RankMatrix first = with_values(space, a.local);
    method_ = std::visit(MakeRankMethod{space, *network, ranks_, *a.rows.own, first}, setup);
    a_.spmv = first.spmv;

    levels_ = method_->coarse_levels();
    levels_.insert(levels_.begin(), {network->sum({a_.pattern.rows})[0], a_.pattern.nnz});
    Network::Words entries;
    for (const LevelSize& level : levels_) {
      entries.push_back(level.entries);
    }
    entries = network->sum(entries);
    for (std::size_t depth = 0; depth < levels_.size(); ++depth) {
      levels_[depth].entries = entries[depth];
    }
    space.backend->fence(space);
  }

  void apply(Space space, const Dense& b, const Dense& x) override {
    const FloatEnvironment environment;
    for (Index j = 0; j < x.cols; ++j) {
      method_->apply(space, columns_of(b, j, 1), columns_of(x, j, 1));
    }
  }

  void update_values(Space space, const Matrix& a) override {
    const FloatEnvironment environment;
    method_->update_values(space, with_values(space, a));
    space.backend->fence(space);
  }

  const std::vector<LevelSize>& levels() const override { return levels_; }

 private:
  /// Always a copy: else the effect of changing A would depend on how its rows lie.
  RankMatrix with_values(Space space, const Matrix& a) const {
    Buffer copy;
    const void* const values = owned_.values(space, a.values, a.scalar, copy, Lifetime::plan);
    if (!copy.memory) {
      copy = allocate_items(space, a_.pattern.nnz, size_of(a.scalar), Lifetime::plan);
      copy_items(space, copy.memory.get(), values, a_.pattern.nnz, size_of(a.scalar));
    }
    return a_.with_values(copy, a.scalar);
  }

  NetworkRanks ranks_;
  OwnedRows owned_;
  /// With no values.
  RankMatrix a_;
  std::unique_ptr<RankPreconditioner> method_;
  std::vector<LevelSize> levels_;
};

}  // namespace
}  // namespace reprosparse::impl

namespace reprosparse::detail {

std::unique_ptr<RankPreconditionerState> plan_rank_preconditioner(
    Space space, const NetworkPointer& network, const RankOperand& a,
    const PreconditionerSetup& setup) {
  return std::make_unique<impl::PreconditionerOverRanks>(space, network, a, setup);
}

}  // namespace reprosparse::detail
