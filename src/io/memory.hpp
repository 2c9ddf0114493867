// How much memory is there? A system that overcommits grants any request and then kills the
// process, so sizes that come from a file are checked first.
#pragma once

#include <cstdint>
#include <string>

namespace reprosparse::io {

/// The least of the machine's memory and the limits on this process and its control groups.
std::uint64_t usable_memory();

/// "needs ... but only ... is available".
std::string describe_shortage(double needed_bytes, std::uint64_t available_bytes);

}  // namespace reprosparse::io
