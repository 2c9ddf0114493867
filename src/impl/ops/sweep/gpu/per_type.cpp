// Sweeps for one value type. CMake compiles this file once for each.
#include "device_launcher.hpp"
#include "impl/ops/sweep/gpu/solve_rows.hpp"

namespace reprosparse::impl::gpu {

template struct PolledSweep<DeviceGpu, REPROSPARSE_SCALAR>;

}  // namespace reprosparse::impl::gpu
