// The planning kernels, which read no values and so serve every value type.
#include "impl/ops/spmv/gpu/packing.hpp"

#include "device_launcher.hpp"

namespace reprosparse::impl::gpu {

template TiledPattern tile_pattern<DeviceGpu>(Space, const Pattern&, Index);

}  // namespace reprosparse::impl::gpu
