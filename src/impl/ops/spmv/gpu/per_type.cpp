// SpMV for one value type. CMake compiles this file once for each.
#include "device_launcher.hpp"
#include "impl/ops/spmv/gpu/dispatch.hpp"

namespace reprosparse::impl::gpu {

template struct TypedSpmv<DeviceGpu, REPROSPARSE_SCALAR>;

}  // namespace reprosparse::impl::gpu
