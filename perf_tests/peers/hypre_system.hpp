// hypre's CG with BoomerAMG, on the rows of one rank or of all.
#pragma once

#include <HYPRE.h>
#include <HYPRE_IJ_mv.h>
#include <HYPRE_parcsr_ls.h>

#include <memory>
#include <vector>

#include "contender.hpp"

namespace reprosparse::perf::hypre {

/// The numbers are those of hypre's manual.
struct Setting {
  const char* name;
  int coarsening;
  int interpolation;
  int most_weights;
  double threshold;
  /// 0 leaves the default, which is forward l1-Gauss-Seidel down and backward up.
  int smoother;
  int aggressive_interpolation = 0;
  /// With several unknowns a node, ignore their coupling.
  bool filters = false;
  double weight = 1;

  /// Jacobi with the weights for one unknown a node diverges on elasticity.
  bool suits(int unknowns_per_node) const {
    return unknowns_per_node == 1 ? !filters : filters || weight == 1;
  }
};

/// hypre's usual setting for this kind of device, then those that were fastest on some problem.
const std::vector<Setting>& settings();

class System {
 public:
  /// `a` and `b` have the rows from `first_row` on, in the memory that hypre computes in.
  System(MPI_Comm ranks, const Sparse& a, int first_row, const double* b, int unknowns_per_node);

  /// The set-up and the iterations, from 0. Returns their number.
  int solve(const Setting& setting);
  void forget() { cg_.reset(), multigrid_.reset(); }
  void read_solution(double* x) const;

 private:
  template <class Handle>
  using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, HYPRE_Int (*)(Handle)>;

  Owned<HYPRE_IJVector> make_vector(const double* values) const;
  void choose(const Setting& setting) const;

  MPI_Comm ranks_;
  int first_row_;
  int rows_;
  int unknowns_per_node_;
  Owned<HYPRE_IJMatrix> a_{nullptr, HYPRE_IJMatrixDestroy};
  Owned<HYPRE_IJVector> b_;
  Owned<HYPRE_IJVector> x_;
  Owned<HYPRE_Solver> multigrid_{nullptr, HYPRE_BoomerAMGDestroy};
  Owned<HYPRE_Solver> cg_{nullptr, HYPRE_ParCSRPCGDestroy};
};

}  // namespace reprosparse::perf::hypre
