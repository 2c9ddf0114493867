// For a build with CUDA or HIP.
#pragma once

#include "impl/launch/gpu/hardware.hpp"
#include "impl/launch/gpu/launcher.hpp"

namespace reprosparse::impl {
using DeviceGpu = gpu::Hardware;
using DeviceLauncher = gpu::Launcher<DeviceGpu>;
}  // namespace reprosparse::impl
