#include "impl/solvers/local_spmv.hpp"

#include "impl/launch/launch.hpp"
#include "impl/ops/spmv/operands.hpp"

namespace reprosparse::impl {

LocalSpmv::LocalSpmv(Space space, const Pattern& a, const SpmvSetup& setup) {
  if (a.nnz > 0) {
    kernel_ = with_launcher(space, [&](auto launcher) { return plan_spmv(launcher, a, setup); });
  }
}

void LocalSpmv::apply(Space space, const SpmvCall& call) {
  const SpmvOperands vectors{call.alpha, {}, call.x, call.beta, call.y, call.b, call.update};
  if (call.a.nnz == 0 || !needs_matrix(vectors)) {
    return update_without_matrix(space, vectors);
  }
  kernel_ ? kernel_->apply(space, call) : run_unplanned(space, call);
}

}  // namespace reprosparse::impl
