// For a build whose default execution space takes the portable kernels.
#pragma once

#include "impl/launch/kokkos/launcher.hpp"

namespace reprosparse::impl {
using DeviceLauncher = kokkos::Launcher<Kokkos::DefaultExecutionSpace>;
}
