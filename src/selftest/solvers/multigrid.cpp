#include "selftest/solvers/multigrid.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "selftest/multigrid/problem.hpp"
#include "selftest/solvers/coarsening.hpp"

namespace reprosparse::checking {
namespace {

HostMatrix inverse_of(const Algebra& rules, const HostMatrix& sparse,
                      std::vector<double> magnitudes) {
  const Index size = sparse.cols;
  HostMatrix a = filled(size, size, 0);
  const auto at = [&](Index i, Index j) -> Value& { return a.rows[i][j].value; };
  for (Index i = 0; i < size; ++i) {
    for (const Entry& entry : sparse.rows[i]) {
      at(i, entry.column) = rules.add(at(i, entry.column), entry.value);
    }
  }
  for (Index p = 0; p < size; ++p) {
    Value pivot = at(p, p);
    if (is_rounding_error(rules.scalar(), pivot, magnitudes[p])) {
      pivot = rules.stored((p > 0 && at(0, 0).re < 0 ? -1 : 1) *
                           (magnitudes[p] > 0 ? magnitudes[p] : 1));
    }
    const Value reciprocal = rules.divide(1, pivot);
    at(p, p) = 1;
    for (Index i = 0; i < size; ++i) {
      if (i != p) {
        const Value factor = rules.multiply(std::exchange(at(i, p), 0), reciprocal);
        for (Index j = 0; j < size; ++j) {
          at(i, j) = rules.subtract(at(i, j), rules.multiply(factor, at(p, j)));
        }
        magnitudes[i] += Reference(ScalarKind::real64).round(Algebra::size(factor) * magnitudes[p]);
      }
    }
    for (Entry& entry : a.rows[p]) {
      entry.value = rules.multiply(reciprocal, entry.value);
    }
  }
  return a;
}

std::vector<double> restricted(const HostMatrix& r, const std::vector<double>& magnitudes) {
  std::vector<double> coarse;
  for (const Row& row : r.rows) {
    Vector terms;
    for (const Entry& entry : row) {
      const double size = Algebra::size(entry.value);
      terms.emplace_back(size * size * magnitudes[entry.column]);
    }
    coarse.push_back(Reference(ScalarKind::real64).sum(terms, Summation::ordered).re);
  }
  return coarse;
}

}  // namespace

ReferenceMultigrid::ReferenceMultigrid(ScalarKind scalar, const HostMatrix& a,
                                       const MultigridOptions& options, Index per_node,
                                       Vectors modes)
    : rules_(scalar),
      options_(options),
      per_node_(per_node),
      node_numbers_(a.cols / per_node),
      modes_(std::move(modes)) {
  std::iota(node_numbers_.begin(), node_numbers_.end(), 0);
  update_values(a);
}

HostMatrix ReferenceMultigrid::in_single(HostMatrix a) const {
  for (Row& row : a.rows) {
    for (Entry& entry : row) {
      entry.value = Reference(impl::single_kind(rules_.scalar())).stored(entry.value);
    }
  }
  return a;
}

void ReferenceMultigrid::update_values(HostMatrix a) {
  levels_.clear();
  std::vector<double> magnitudes;
  bool narrows = options_.single_precision;
  for (std::size_t depth = 0;; ++depth) {
    const ReferenceDiagonal diagonal(rules_, a, magnitudes);
    if (a.cols <= 160) {
      levels_.push_back({a, {}, inverse_of(rules_, a, diagonal.magnitudes)});
      return;
    }
    for (const double size : diagonal.magnitudes) {
      narrows = narrows && (depth > 0 || (size >= 0x1p-80 && size <= 0x1p80));
    }
    levels_.push_back({narrows ? in_single(a) : a, diagonal.damped_inverse});
    if (depth == steps_.size()) {
      add_step(a, diagonal);
    }
    const HostMatrix& p = steps_[depth].p;
    if (p.cols == 0) {
      return;
    }
    const HostMatrix r = rules_.apply(Mode::conjugate_transpose, p);
    magnitudes = restricted(r, diagonal.magnitudes);
    a = reference_product(rules_, r, reference_product(rules_, a, p));
  }
}

void ReferenceMultigrid::add_step(const HostMatrix& a, const ReferenceDiagonal& diagonal) {
  std::vector<Index> row_numbers(a.cols);
  for (Index i = 0; i < a.cols; ++i) {
    row_numbers[i] = node_numbers_[i / per_node_] * per_node_ + i % per_node_;
  }
  const ReferenceSpectrum spectrum(rules_, a, diagonal.damped_inverse, row_numbers);
  const bool is_skew = may_be_skew_ && spectrum.skew > 0.04;
  may_be_skew_ = steps_.empty() ? std::fabs(spectrum.skew) > 0x1p-30 : may_be_skew_;
  Step& step =
      steps_.emplace_back(Step{{spectrum.top, is_skew ? 3.0 : 6.0, options_.smoother_degree}});

  const HostMatrix graph = per_node_ == 1 ? a : reference_node_couplings(rules_, a, per_node_);
  const ReferenceDiagonal of_graph = per_node_ == 1 ? diagonal : ReferenceDiagonal(rules_, graph);
  const HostMatrix strong = of_graph.filtered(graph, options_.strength_threshold);
  const ReferenceAggregates aggregates(strong, of_graph.strongest, node_numbers_);
  const bool is_filtered = per_node_ == 1 && modes_.empty();
  const HostMatrix t = reference_tentative(rules_, aggregates, per_node_, modes_);
  if (t.cols == 0 || 5 * t.cols > 4 * a.cols) {
    return;
  }
  const JacobiProblem smoothing{is_filtered ? strong : a, t, rules_.stored(4.0 / 3 / spectrum.top),
                                diagonal.damped_inverse};
  step.p = is_skew ? t : smoothing.reference(rules_);
  step.p = options_.single_precision ? in_single(step.p) : step.p;
  node_numbers_ = aggregates.root_numbers;
  per_node_ = t.cols / length(node_numbers_);
}

// NOLINTNEXTLINE(misc-no-recursion): a V-cycle is defined so
Vector ReferenceMultigrid::apply(const Vector& b, std::size_t depth) const {
  const Level& level = levels_[depth];
  if (level.inverse) {
    return rules_.times(*level.inverse, b);
  }
  const auto& [smoother, p] = steps_[depth];
  Vector x = smoother.smooth(rules_, level.a, level.inverse_diagonal, b);
  if (p.cols > 0) {
    const Vector residual = rules_.axpby(-1, rules_.times(level.a, x), 1, b);
    const Vector coarse =
        apply(rules_.times(rules_.apply(Mode::conjugate_transpose, p), residual), depth + 1);
    x = rules_.axpby(1.15, rules_.times(p, coarse), 1, x);
  }
  return smoother.smooth(rules_, level.a, level.inverse_diagonal, b, x);
}

std::vector<LevelSize> ReferenceMultigrid::levels() const {
  std::vector<LevelSize> sizes;
  for (const Level& level : levels_) {
    LevelSize& size = sizes.emplace_back(LevelSize{level.a.cols, 0});
    for (const Row& row : level.a.rows) {
      size.entries += length(row);
    }
  }
  return sizes;
}

}  // namespace reprosparse::checking
