// The elimination of invert.hpp in one launch. The matrix stays in one team's registers, and each
// step passes its row and column through scratch. On an H100, a launch for each step takes 3 us.
#pragma once

#include "impl/launch/gpu/collectives.hpp"
#include "impl/solvers/multigrid/dense_inverse.hpp"
#include "impl/solvers/multigrid/invert.hpp"

namespace reprosparse::impl::gpu {

template <class Gpu>
struct Launcher;

template <class Scalar>
struct InvertInTeam {
  static constexpr const char* label = "ReproSparse::multigrid::invert";
  static constexpr int most_dense_rows = DenseInverse::most_rows;
  /// Threads form a grid, and each has every so many rows and columns.
  static constexpr int down = 16;
  static constexpr int across = 32;
  static constexpr int own_rows = most_dense_rows / down;
  static constexpr int own_columns = most_dense_rows / across;
  static constexpr int team_size = down * across;
  static constexpr int teams_per_unit = 1;

  struct Step {
    Scalar row[most_dense_rows];
    Scalar column[most_dense_rows];
    Scalar corner;
  };
  /// Steps take turns, so that one barrier serves for each.
  struct Scratch {
    Step steps[2];
    double magnitudes[most_dense_rows];
  };

  DenseMatrix<Scalar> a;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    Scalar own[own_rows][own_columns];
    for_each_own(team, own, [&](Scalar& entry, int i, int j) {
      entry = i < a.size && j < a.size ? a.entries[i * a.size + j] : Scalar{};
    });
    DenseMatrix<Scalar> staged = a;
    staged.magnitudes = scratch.magnitudes;
    if (team.rank() < a.size) {
      scratch.magnitudes[team.rank()] = a.magnitudes[team.rank()];
    }
    for (int p = 0; p < a.size; ++p) {
      Step& step = scratch.steps[p % 2];
      if (team.rank() == 0) {
        step.corner = own[0][0];
      }
      for_each_own(team, own, [&](Scalar& entry, int i, int j) {
        if (i == p) {
          step.row[j] = entry;
        }
        if (j == p) {
          step.column[i] = entry;
        }
        entry = i == p || j == p ? Scalar{} : entry;
      });
      team.barrier();
      const Scalar reciprocal = a.reciprocal(p, step.row[p], scratch.magnitudes[p], step.corner);
      if (const int i = team.rank(); i > p && i < a.size) {
        staged.raise_magnitude(i, multiply(step.column[i], reciprocal), scratch.magnitudes[p]);
      }
      for_each_own(team, own, [&](Scalar& entry, int i, int j) {
        const Scalar factor = multiply(i == p ? negate(one<Scalar>()) : step.column[i], reciprocal);
        entry = subtract(entry, multiply(factor, j == p ? one<Scalar>() : step.row[j]));
      });
    }
    for_each_own(team, own, [&](Scalar& entry, int i, int j) {
      if (i < a.size && j < a.size) {
        a.entries[i * a.size + j] = entry;
      }
    });
  }

 private:
  template <class Team, class Visit>
  static REPROSPARSE_DEVICE void for_each_own(const Team& team,
                                              Scalar (&own)[own_rows][own_columns],
                                              const Visit& visit) {
    REPROSPARSE_UNROLL
    for (int r = 0; r < own_rows; ++r) {
      REPROSPARSE_UNROLL
      for (int c = 0; c < own_columns; ++c) {
        visit(own[r][c], r * down + team.rank() / across, c * across + team.rank() % across);
      }
    }
  }
};

template <class Gpu, class Scalar>
void invert(const Launcher<Gpu>& launcher, const DenseMatrix<Scalar>& a) {
  Gpu::launch(launcher.space, 1, InvertInTeam<Scalar>{a});
}

}  // namespace reprosparse::impl::gpu
