// For a build in which every execution space is the host's.
#pragma once

#include "impl/launch/host/launcher.hpp"

namespace reprosparse::impl {
using DeviceLauncher = host::Launcher;
}
