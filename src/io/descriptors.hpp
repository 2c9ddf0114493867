// Paths such as /dev/stdout. Opening one anew does not give the descriptor that it names: a file
// gets a position of its own, and a socket cannot be opened at all.
#pragma once

#include <filesystem>
#include <optional>

namespace reprosparse::io {

inline constexpr const char* own_descriptors = "/proc/self/fd";

/// Where `path` leads through symbolic links, short of those that stand for descriptors.
std::filesystem::path follow_links(std::filesystem::path path);

/// The descriptor of this process that `path` names, if any.
std::optional<int> descriptor_named(const std::filesystem::path& path);

}  // namespace reprosparse::io
