// Launches the numeric phase of ILU.
#pragma once

#include "impl/launch/gpu/launcher.hpp"
#include "impl/ops/ilu/gpu/eliminate_rows.hpp"

namespace reprosparse::impl::gpu {

template <class Scalar>
struct AwaitFactors {
  static constexpr const char* label = "ReproSparse::ilu::start";
  Scalar* factors;

  REPROSPARSE_INLINE AwaitFactors column(Index /*j*/) const { return *this; }
  static REPROSPARSE_INLINE Scalar load(Index /*k*/) { return awaited<Scalar>(); }
  REPROSPARSE_INLINE void store(Index k, Scalar value) const { factors[k] = value; }
};

template <class Gpu, class Scalar, int Staged = 8>
void launch_elimination(Space space, const EliminationCall& call, const EliminationShape& shape) {
  if constexpr (Staged < 64) {
    if (shape.staged > Staged) {
      return launch_elimination<Gpu, Scalar, 2 * Staged>(space, call, shape);
    }
  }
  using Kernel = EliminateRows<Gpu, Scalar, Staged>;
  Gpu::launch(space, divide_up<Index>(shape.slots, Kernel::team_rows), Kernel{call, shape.slots});
}

template <class Gpu, class Scalar>
void PolledElimination<Gpu, Scalar>::run(Space space, const EliminationCall& call,
                                         const EliminationShape& shape) {
  Launcher<Gpu>{space}.transform(call.lu.nnz + 1, 1,
                                 AwaitFactors<Scalar>{static_cast<Scalar*>(call.factors)});
  launch_elimination<Gpu, Scalar>(space, call, shape);
}

}  // namespace reprosparse::impl::gpu
