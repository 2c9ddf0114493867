// The numeric phase of ILU for one value type. CMake compiles this file once for each.
#include "device_launcher.hpp"
#include "impl/ops/ilu/gpu/dispatch.hpp"

namespace reprosparse::impl::gpu {

template struct PolledElimination<DeviceGpu, REPROSPARSE_SCALAR>;

}  // namespace reprosparse::impl::gpu
