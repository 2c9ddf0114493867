// Smoothed aggregation: the levels, and their V-cycle. New values of A give new levels, from the
// transfers and the estimates of the first.
#include <optional>
#include <utility>

#include "impl/numerics/quotient.hpp"
#include "impl/solvers/multigrid/dense_inverse.hpp"
#include "impl/solvers/multigrid/transfer.hpp"
#include "impl/solvers/precision.hpp"
#include "impl/solvers/rank_preconditioner.hpp"
#include "impl/solvers/smoothers/chebyshev.hpp"
#include "impl/solvers/smoothers/spectrum.hpp"

namespace reprosparse::impl {
namespace {

// Unlike the constants of the kernels, these are part of the method: they change its bits.

/// The smoother damps eigenvalues down to this fraction of the largest. 4 and 10 were up to 10%
/// worse.
constexpr double smoothing_ratio = 6;
/// Over the largest eigenvalue, it damps the Jacobi step that smooths the prolongator.
constexpr double prolongator_damping = 4.0 / 3;
/// A coarse correction falls short, since the coarse space has more energy than the error that it
/// stands for. Stretching it saves 5 to 10% of the iterations.
constexpr double over_correction = 1.15;
/// Each smoothed prolongator raises the share of convection, until smoothers fail: with 0.1, GMRES
/// stagnated on upwind stencils. From this share on, P is not smoothed, and the smoother is milder.
constexpr double most_skew = 0.04;
constexpr double skew_smoothing_ratio = 3;

/// Below this, the skew part of A is taken for rounding error, and not measured on coarser levels.
constexpr double least_skew = 0x1p-30;

struct Level {
  /// In the precision of the hierarchy.
  RankMatrix a;
  Index all_rows = 0;
  /// The cycle's spare vector and, below the first level, its b and x.
  Vectors vectors = {};
  Spectrum spectrum = {};
  Chebyshev smoother = {};
  /// In place of the smoother, on a small last level.
  std::optional<DenseInverse> inverse = {};
};

class Multigrid final : public RankPreconditioner {
 public:
  Multigrid(Space space, Ranks& ranks, const RankMatrix& a, const Unknowns& rows,
            const detail::MultigridSetup& setup)
      : ranks_(ranks), rows_(rows), options_(setup.options) {
    checked_degree("MultigridOptions::smoother_degree", options_.smoother_degree);
    if (!(options_.strength_threshold >= 0 && options_.strength_threshold <= 1)) {
      fail("MultigridOptions::strength_threshold is ", options_.strength_threshold,
           "; it must be from 0 to 1");
    }
    LevelSystem finest{a, rows};
    if (setup.near_null_space) {
      finest.modes = {*setup.near_null_space};
    } else if (setup.coordinates && rows.per_node > 1) {
      finest.modes = rigid_body_modes(space, ranks, *setup.coordinates, rows, a.scalar);
    }
    levels_ = make_levels(space, std::move(finest));
    for (Level& level : levels_) {
      level.vectors = {space,
                       "ReproSparse::multigrid::vectors",
                       level.a.pattern.rows,
                       &level == levels_.data() ? 1 : 3,
                       a.scalar,
                       Lifetime::plan};
    }
  }

  void update_values(Space space, const RankMatrix& a) override {
    std::vector<Level> levels = make_levels(space, {a, rows_});
    ranks_.checkpoint();
    levels_ = std::move(levels);
  }

  void apply(Space space, const Dense& b, const Dense& x) override { cycle(space, 0, b, x); }

  std::vector<LevelSize> coarse_levels() const override {
    std::vector<LevelSize> sizes;
    for (std::size_t depth = 1; depth < levels_.size(); ++depth) {
      sizes.push_back({levels_[depth].all_rows, levels_[depth].a.pattern.nnz});
    }
    return sizes;
  }

  std::size_t memory_bytes() const override {
    const Level& finest = levels_.front();
    std::size_t bytes = finest.a.scalar != finest.vectors.scalar ? finest.a.value_storage.bytes : 0;
    for (const Level& level : levels_) {
      bytes += (&level == &finest ? 0 : level.a.bytes()) + level.vectors.storage.bytes +
               level.smoother.inverse_diagonal().storage.bytes +
               (level.inverse ? level.inverse->bytes() : 0);
    }
    for (const Transfer& transfer : transfers_) {
      bytes += transfer.bytes();
    }
    return bytes;
  }

 private:
  std::vector<Level> make_levels(Space space, LevelSystem at) {
    ScalarKind kept = at.a.scalar;
    std::vector<Level> levels;
    for (std::size_t depth = 0;; ++depth) {
      Diagonal diagonal(space, at.a, at.magnitudes);
      at.magnitudes = diagonal.magnitudes();
      if (depth == 0 && diagonal.check(space, ranks_, at.rows) && options_.single_precision) {
        kept = single_kind(kept);
      }
      const Level* const earlier = levels_.empty() ? nullptr : &levels_[depth];
      Level& level = levels.emplace_back(Level{at.a, at.rows.all_rows()});
      level.vectors = earlier != nullptr ? earlier->vectors : Vectors();
      if (level.all_rows <= DenseInverse::most_rows) {
        level.inverse.emplace(space, ranks_, at.a, at.rows, at.magnitudes.as<double>());
        return levels;
      }
      if (depth > 0) {
        at.a.spmv = earlier != nullptr ? earlier->a.spmv : ranks_.plan(space, at.a);
      }
      const bool may_be_skew = depth == 0 || magnitude(levels.front().spectrum.skew) > least_skew;
      add_smoother(space, at, std::move(diagonal), earlier, may_be_skew, level);
      std::optional<LevelSystem> next;
      if (depth < transfers_.size()) {
        next = transfers_[depth].coarsen(space, ranks_, at);
      }
      level.a = in_precision(space, at.a, kept, Lifetime::plan);
      if (!next) {
        return levels;
      }
      at = std::move(*next);
    }
  }

  /// The first set-up also adds the level's transfer, if it has one.
  void add_smoother(Space space, LevelSystem& at, Diagonal&& diagonal, const Level* earlier,
                    bool may_be_skew, Level& level) {
    StrongCouplings strong;
    const bool filters = earlier == nullptr && at.rows.per_node == 1;
    const Vectors inverse = Diagonal(std::move(diagonal))
                                .damped_inverse(space, Lifetime::plan, filters ? &strong : nullptr,
                                                options_.strength_threshold);
    level.spectrum = earlier != nullptr
                         ? earlier->spectrum
                         : estimate_spectrum(space, ranks_, at.a, at.rows, inverse, may_be_skew);
    const bool is_skew = level.spectrum.skew > most_skew;
    level.smoother = {inverse, level.spectrum.top, is_skew ? skew_smoothing_ratio : smoothing_ratio,
                      options_.smoother_degree};
    if (earlier == nullptr) {
      std::optional<Smoother> jacobi;
      if (!is_skew) {
        jacobi = {real_number(divide(prolongator_damping, level.spectrum.top), at.a.scalar),
                  inverse};
      }
      if (auto transfer = Transfer::from(space, ranks_, at, std::move(strong), jacobi, options_)) {
        transfers_.push_back(std::move(*transfer));
      }
    }
  }

  // NOLINTNEXTLINE(misc-no-recursion): each level is a fifth smaller than the one before
  void cycle(Space space, std::size_t depth, const Dense& b, const Dense& result) const {
    const Level& level = levels_[depth];
    if (level.inverse) {
      return level.inverse->apply(space, b, result);
    }
    // The two smoothings swap these an odd number of times.
    Dense x = level.vectors[0];
    Dense spare = result;
    level.smoother.smooth_from_zero(space, level.a, b, x, spare);
    if (depth < transfers_.size()) {
      const Dense coarse_b = levels_[depth + 1].vectors[1];
      const Dense coarse_x = levels_[depth + 1].vectors[2];
      level.a.multiply(space, -1, x, 1, b, spare);
      transfers_[depth].r().multiply(space, 1, spare, 0, coarse_b, coarse_b);
      cycle(space, depth + 1, coarse_b, coarse_x);
      transfers_[depth].p().multiply(space, over_correction, coarse_x, 1, x, x);
    }
    level.smoother.smooth(space, level.a, b, x, spare);
  }

  Ranks& ranks_;
  Unknowns rows_;
  MultigridOptions options_;
  std::vector<Transfer> transfers_;
  std::vector<Level> levels_;
};

}  // namespace

std::unique_ptr<RankPreconditioner> make_multigrid(Space space, Ranks& ranks, const RankMatrix& a,
                                                   const Unknowns& rows,
                                                   const detail::MultigridSetup& setup) {
  return std::make_unique<Multigrid>(space, ranks, a, rows, setup);
}

}  // namespace reprosparse::impl
