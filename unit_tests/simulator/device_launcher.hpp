// Makes the simulator the device of the library's sources.
#pragma once

#include "impl/launch/gpu/launcher.hpp"
#include "simulator/gpu.hpp"

namespace reprosparse::impl {

using DeviceGpu = simulator::Gpu<REPROSPARSE_SIMULATED_LANES>;
using DeviceLauncher = gpu::Launcher<DeviceGpu>;

template <>
Sorted DeviceLauncher::sort(Indices keys, Index count, Index bound, Lifetime lifetime) const;

}  // namespace reprosparse::impl
