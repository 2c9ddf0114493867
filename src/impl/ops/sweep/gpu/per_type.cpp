// Sweeps for one value type. CMake compiles this file once for each.
#include "device_launcher.hpp"
#include "impl/ops/sweep/gpu/polled_sweep.hpp"
#include "impl/ops/sweep/gpu/solve_rows.hpp"

namespace reprosparse::impl::gpu {

template <class Gpu, class Scalar>
void PolledSweep<Gpu, Scalar>::run(Space space, const SweepCall& call, const PolledWaves& waves) {
  using Kernel = SolveRows<Gpu, Scalar>;
  const auto vectors = static_cast<int>(call.vectors.b.cols);
  Gpu::launch(space, divide_up<Index>(waves.count, Kernel::team_waves) * vectors,
              Kernel{SolveRow<Scalar>(call), waves, vectors});
}

template struct PolledSweep<DeviceGpu, REPROSPARSE_SCALAR>;

}  // namespace reprosparse::impl::gpu
