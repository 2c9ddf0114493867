// The numeric phase of SpGEMM for one value type. CMake compiles this file once for each.
#include "device_launcher.hpp"
#include "impl/ops/spgemm/gpu/numeric.hpp"

namespace reprosparse::impl::gpu {

template std::unique_ptr<SpgemmKernel> plan_typed_spgemm<DeviceGpu, REPROSPARSE_SCALAR>(
    Space, const Pattern&, const Pattern&, const SpgemmSetup&);

}  // namespace reprosparse::impl::gpu
