#include "selftest/distributed/problems.hpp"

#include <algorithm>

#include "selftest/assembly/problem.hpp"
#include "selftest/distributed/thread_ranks.hpp"
#include "selftest/spgemm/problem.hpp"

namespace reprosparse::checking {
namespace {

using detail::Dense;
using detail::NetworkPointer;

/// Runs `work` on all ranks together, under the application's modes.
template <class Work>
void call_together(const Target& target, const NetworkPointer& network, const Work& work) {
  const FloatEnvironment application(target.modes);
  network->together(work);
}

/// The arrays of a result, which the library asks for.
struct RankResult {
  const Target& target;
  std::optional<DeviceMatrix> arrays = {};

  detail::Matrix operator()(Index rows, Index entries) {
    const FloatEnvironment default_modes;
    return arrays.emplace(target, rows, impl::largest_int32, entries, Storage{true}).raw();
  }

  /// Its rows must be those of the whole matrix, sorted by local column.
  void require(const char* name, const HostMatrix& whole, const std::vector<Index>& rows,
               std::vector<Index> numbers, const std::vector<detail::Address>& ghosts) const {
    for (const detail::Address& ghost : ghosts) {
      numbers.push_back(ghost.number);
    }
    HostMatrix expected{impl::largest_int32, {}};
    for (const Index i : rows) {
      Row& row = expected.rows.emplace_back(whole.rows[i]);
      for (Entry& entry : row) {
        entry.column = std::find(numbers.begin(), numbers.end(), entry.column) - numbers.begin();
      }
      std::sort(row.begin(), row.end(),
                [](const Entry& p, const Entry& q) { return p.column < q.column; });
    }
    require_same(name, arrays->download(), expected);
  }
};

Index unknowns_of_a_node(const SolveProblem& problem) {
  const auto* multigrid = problem.preconditioner
                              ? std::get_if<detail::MultigridSetup>(&*problem.preconditioner)
                              : nullptr;
  if (!problem.coordinates.empty()) {
    return problem.a.cols / length(problem.coordinates[0]);
  }
  return multigrid != nullptr ? multigrid->options.unknowns_per_node.value_or(1) : 1;
}

std::unique_ptr<detail::RankPreconditionerState> set_up_on_rank(const Target& target,
                                                                const Partition& partition,
                                                                const NetworkPointer& network,
                                                                const SolveProblem& problem,
                                                                const Owners& owners) {
  const int rank = network->rank();
  detail::PreconditionerSetup setup = *problem.preconditioner;
  std::optional<DeviceVectors> modes;
  if (auto* const multigrid = std::get_if<detail::MultigridSetup>(&setup)) {
    if (!problem.coordinates.empty()) {
      const Owners nodes(partition, length(problem.coordinates[0]));
      multigrid->coordinates = modes
                                   .emplace(Target{target.space, ScalarKind::real64},
                                            nodes.share(rank, problem.coordinates))
                                   .raw();
    } else if (!problem.near_null_space.empty()) {
      multigrid->near_null_space =
          modes.emplace(target, owners.share(rank, problem.near_null_space)).raw();
    }
  }
  const bool is_updated = !problem.earlier.rows.empty();
  std::unique_ptr<detail::RankPreconditionerState> state;
  {
    const DealtMatrix first(target, partition, rank, is_updated ? problem.earlier : problem.a,
                            owners, owners);
    call_together(target, network, [&] {
      state = detail::plan_rank_preconditioner(target.space, network, first.operand, setup);
    });
    first.arrays->spoil_values();
  }
  if (is_updated) {
    const DealtMatrix second(target, partition, rank, problem.a, owners, owners);
    call_together(target, network,
                  [&] { state->update_values(target.space, second.operand.local); });
  }
  return state;
}

}  // namespace

void verify(const Target& target, const Partition& partition, const SpmvProblem& problem) {
  const Vectors expected = reference_result(target.scalar, problem);
  const Mode mode = problem.options.mode;
  const bool transposed = impl::transposes(mode);
  const Owners rows(partition, length(problem.a.rows));
  const Owners columns(partition, problem.a.cols);
  const Owners& of_y = transposed ? columns : rows;
  on_ranks(target.space, partition.ranks, [&](const NetworkPointer& network) {
    const int rank = network->rank();
    const DealtMatrix a(target, partition, rank, problem.a, rows, columns);
    const DeviceVectors x(target, (transposed ? rows : columns).share(rank, problem.x),
                          problem.storage);
    const detail::Number alpha = to_number(target.scalar, problem.alpha);
    const detail::Number beta = to_number(target.scalar, problem.beta);
    std::unique_ptr<detail::RankOperatorState> op;
    call_together(target, network, [&] {
      op = detail::plan_rank_operator(target.space, network, a.operand, problem.options.summation);
      if (transposed) {
        op->plan_transpose(target.space, a.operand.local, x.raw().cols);
      }
      op->reserve(target.space, transposed, x.raw().cols);
    });
    // The second call meets what the first has left in the plan.
    const DeviceVectors results[] = {{target, of_y.share(rank, problem.y), problem.storage},
                                     {target, of_y.share(rank, problem.y), problem.storage}};
    for (const DeviceVectors& y : results) {
      const FloatEnvironment application(target.modes);
      op->apply(target.space, mode, alpha, a.operand.local, x.raw(), beta, y.raw());
    }
    for (const DeviceVectors& y : results) {
      require_same("an SpMV over ranks", y.download(), of_y.share(rank, expected));
    }
  });
}

void verify(const Target& target, const Partition& partition, const ChainProblem& problem) {
  const Reference rules(target.scalar);
  const std::size_t count = problem.factors.size();
  HostMatrix expected = rules.apply(problem.modes.back(), problem.factors.back());
  for (std::size_t k = count - 1; k-- > 0;) {
    expected =
        reference_product(rules, rules.apply(problem.modes[k], problem.factors[k]), expected);
  }
  on_ranks(target.space, partition.ranks, [&](const NetworkPointer& network) {
    const int rank = network->rank();
    Inputs inputs(target.scalar, 90);
    std::vector<DealtMatrix> parts;
    std::vector<detail::RankFactor> factors;
    std::vector<detail::RankFactor> others;
    std::vector<detail::Matrix> operands;
    for (std::size_t k = 0; k < count; ++k) {
      const HostMatrix& a = problem.factors[k];
      const auto deal = [&](const HostMatrix& whole) {
        return detail::RankFactor{
            parts
                .emplace_back(target, partition, rank, whole, Owners(partition, length(a.rows)),
                              Owners(partition, a.cols))
                .operand,
            problem.modes[k]};
      };
      operands.push_back(factors.emplace_back(deal(a)).operand.local);
      others.push_back(deal(inputs.revalued(a)));
    }
    for (const Lifetime lifetime : {Lifetime::call, Lifetime::plan}) {
      RankResult c{target};
      std::unique_ptr<detail::RankProductState> product;
      call_together(target, network, [&] {
        product = detail::multiply_over_ranks(target.space, network,
                                              lifetime == Lifetime::call ? factors : others, {},
                                              lifetime, std::ref(c));
        if (lifetime == Lifetime::plan) {
          product->refresh(target.space, operands, c.arrays->raw().values);
        }
      });
      c.require("a product over ranks", expected, Owners(partition, length(expected.rows)).of(rank),
                Owners(partition, expected.cols).of(rank), product->ghosts());
    }
  });
}

ElementProblem element_problem(Inputs& inputs, Index unknowns, Index elements, Index width) {
  ElementProblem problem{unknowns, width};
  for (Index e = 0; e < elements; ++e) {
    std::vector<Index>& list = problem.elements.emplace_back();
    for (Index j = 0; j < width; ++j) {
      const Index near = (e * unknowns / elements + inputs.below(2 * width)) % unknowns;
      list.push_back(near % 7 == 3 ? -1 : near);
    }
  }
  problem.matrices = inputs.vectors(width * width, elements);
  problem.loads = inputs.vectors(2 * width, elements);
  problem.diagonal = inputs.value();
  return problem;
}

void verify(const Target& target, const Partition& partition, const ElementProblem& problem) {
  const Index width = problem.width;
  HostCoo entries{problem.unknowns, problem.unknowns, {}};
  HostCoo loads{problem.unknowns, 2, {}};
  for (std::size_t e = 0; e < problem.elements.size(); ++e) {
    const std::vector<Index>& list = problem.elements[e];
    for (Index k = 0; k < width * width; ++k) {
      entries.entries.push_back({list[k / width], list[k % width], problem.matrices[e][k]});
    }
    for (Index k = 0; k < 2 * width; ++k) {
      loads.entries.push_back({list[k / 2], k % 2, problem.loads[e][k]});
    }
  }
  const auto summed = [&](const HostCoo& coo) {
    return AssemblyProblem{coo, {true, Summation::exact}}.reference(Reference(target.scalar));
  };
  HostMatrix matrix = summed(entries);
  const HostMatrix sums = summed(loads);
  Vectors vectors(2, Vector(problem.unknowns));
  for (Index i = 0; i < problem.unknowns; ++i) {
    if (matrix.rows[i].empty()) {
      matrix.rows[i] = {{i, plain_nan(problem.diagonal)}};
    }
    for (const Entry& entry : sums.rows[i]) {
      vectors[entry.column][i] = entry.value;
    }
  }

  const Owners owners(partition, problem.unknowns);
  const Owners of_elements(partition, length(problem.elements));
  on_ranks(target.space, partition.ranks, [&](const NetworkPointer& network) {
    const int rank = network->rank();
    std::vector<Index> list;
    detail::RankElements in{{}, {}, width};
    Vectors given(2);
    for (const Index e : of_elements.of(rank)) {
      for (const Index unknown : problem.elements[e]) {
        in.positions.push_back(unknown < 0 ? -1 : static_cast<std::int32_t>(list.size()));
        list.insert(list.end(), unknown < 0 ? 0 : 1, unknown);
      }
      given[0].insert(given[0].end(), problem.matrices[e].begin(), problem.matrices[e].end());
      given[1].insert(given[1].end(), problem.loads[e].begin(), problem.loads[e].end());
    }
    in.unknowns = owners.overlap(rank, list);
    const DeviceVectors of_matrices(target, {given[0]});
    const DeviceVectors of_loads(target, {given[1]});
    const DeviceVectors b(target, Vectors(2, Vector(owners.of(rank).size(), 5)));
    const detail::Number diagonal = to_number(target.scalar, problem.diagonal);
    RankResult a{target};
    std::vector<detail::Address> ghosts;
    call_together(target, network, [&] {
      const auto plan = detail::plan_rank_assembly(target.space, network, in, target.scalar);
      ghosts = plan->write_pattern(target.space, std::ref(a));
      plan->sum_matrix(target.space, of_matrices.raw().data, diagonal, a.arrays->raw().values);
      plan->sum_vectors(target.space, of_loads.raw().data, b.raw());
    });
    a.require("an assembled matrix", matrix, owners.of(rank), owners.of(rank), ghosts);
    require_same("assembled vectors", b.download(), owners.share(rank, vectors));
  });
}

std::vector<LevelSize> verify(const Target& target, const Partition& partition,
                              const SolveProblem& problem) {
  const ReferenceSolve expected = reference_result(target.scalar, problem);
  const Owners owners(partition, problem.a.cols, unknowns_of_a_node(problem));
  std::vector<LevelSize> levels;
  on_ranks(target.space, partition.ranks, [&](const NetworkPointer& network) {
    const int rank = network->rank();
    const Space space = target.space;
    const DealtMatrix a(target, partition, rank, problem.a, owners, owners);
    const DeviceVectors b(target, owners.share(rank, {problem.b}));
    const DeviceVectors x(target,
                          owners.share(rank, {problem.first_guess.empty() ? Vector(problem.b.size())
                                                                          : problem.first_guess}));
    const detail::Number one = to_number(target.scalar, 1);
    std::unique_ptr<detail::RankOperatorState> op;
    detail::RankSystem system{[&](const Dense& in, const Dense& out) {
                                op->apply(space, Mode::normal, one, a.operand.local, in, {}, out);
                              },
                              {},
                              b.raw(),
                              x.raw(),
                              false,
                              owners.of(rank)};
    std::unique_ptr<detail::RankPreconditionerState> m;
    if (problem.preconditioner) {
      m = set_up_on_rank(target, partition, network, problem, owners);
      system.preconditioner = [&](const Dense& in, const Dense& out) { m->apply(space, in, out); };
      levels = m->levels();
    }
    SolveOptions options = problem.options;
    std::uint64_t last = 0;
    if (options.fingerprints && rank == 0) {
      options.monitor = [&](const Iteration& iteration) { last = iteration.fingerprint; };
    }
    SolveResult result;
    call_together(target, network, [&] {
      op = detail::plan_rank_operator(space, network, a.operand, Summation::ordered);
      op->reserve(space, false, 1);
      result = detail::solve_over_ranks(space, network, system, options)[0];
    });
    require_same("the history of a solve over ranks",
                 {Vector(result.history.begin(), result.history.end())},
                 {Vector(expected.result.history.begin(), expected.result.history.end())});
    require_same("a solve over ranks", x.download(), owners.share(rank, {expected.x}));
    if (options.monitor) {
      require_same_fingerprint("the last iterate", last,
                               Reference(target.scalar).fingerprint(Vectors{expected.x}));
    }
  });
  return levels;
}

}  // namespace reprosparse::checking
