// What a GPU architecture's name tells: vendor, family, lane width and tuning.
//
// Names are parsed because a runtime's major and minor numbers lose AMD's stepping: gfx90a and
// gfx90c are both 9.0. Nothing here changes a result's bits or how a kernel synchronises.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "impl/runtime/generations.hpp"

namespace reprosparse::impl::arch {

struct Architecture {
  /// The name without its features, such as "gfx90a" or "sm_90a".
  std::string processor;
  Vendor vendor = Vendor::nvidia;
  Family family = Family::unknown;
  int major = 0;
  int minor = 0;
  int stepping = 0;
  /// A target like "gfx9-4-generic", which stands for several processors.
  bool generic = false;
  /// Features of an AMD target ID; unset if it leaves them open.
  std::optional<bool> sramecc;
  std::optional<bool> xnack;
  /// Lanes of a warp, or of a wavefront at the compiler's default size.
  int lanes = 32;
  /// Whether the hardware schedules lanes independently, rather than in lockstep.
  bool independent_threads = true;
};

/// Parses "sm_90", "sm_100a", "gfx90a:sramecc+:xnack-", "gfx9-4-generic" and the like.
/// Returns nothing for a malformed name.
std::optional<Architecture> try_parse(std::string_view name);
/// The same, but throws an `Error` for a malformed name.
Architecture parse(std::string_view name);

const char* name_of(Vendor vendor);
const char* name_of(Family family);

Tuning tuning_for(const Architecture& architecture);

/// Throws an `Error` that names the remedy unless the device has the lane width of the build.
void require_lane_width(std::string_view architecture, int device_lanes, int built_lanes);

}  // namespace reprosparse::impl::arch
