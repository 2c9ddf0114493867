#include "io/descriptors.hpp"

#include <charconv>
#include <string>
#include <system_error>

namespace reprosparse::io {
namespace {

namespace fs = std::filesystem;

/// As in Linux, which takes more for a loop.
constexpr int most_links = 40;

std::optional<int> descriptor_at(const fs::path& path) {
  const std::string name = path.filename();
  int descriptor = 0;
  const auto [stop, error] = std::from_chars(name.data(), name.data() + name.size(), descriptor);
  std::error_code ignored;
  if (error == std::errc{} && *stop == '\0' &&
      fs::equivalent(path.parent_path(), own_descriptors, ignored)) {
    return descriptor;
  }
  return std::nullopt;
}

}  // namespace

fs::path follow_links(fs::path path) {
  std::error_code ignored;
  for (int link = 0; link < most_links && !descriptor_at(path) && fs::is_symlink(path, ignored);
       ++link) {
    path = path.parent_path() / fs::read_symlink(path, ignored);
  }
  return path;
}

std::optional<int> descriptor_named(const fs::path& path) {
  return descriptor_at(follow_links(path));
}

}  // namespace reprosparse::io
