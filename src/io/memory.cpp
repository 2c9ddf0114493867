#include "io/memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <fstream>
#include <limits>

namespace reprosparse::io {
namespace {

constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

/// The least limit of a control group and its parents.
std::uint64_t group_limit(const std::string& root, std::string group, const char* file) {
  std::uint64_t least = unlimited;
  while (true) {
    std::uint64_t limit = 0;
    if (std::ifstream(root + group + file) >> limit) {
      least = std::min(least, limit);
    }
    const std::size_t slash = group.rfind('/');
    if (slash == std::string::npos) {
      return least;
    }
    group.resize(slash);
  }
}

/// Containers and batch schedulers limit memory this way.
std::uint64_t control_group_limit() {
  std::uint64_t least = unlimited;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::string group = line.substr(std::min(line.find('/'), line.size()));
    if (line.rfind("0::", 0) == 0) {
      least = std::min(least, group_limit("/sys/fs/cgroup", group, "/memory.max"));
    } else if (line.find(":memory:") != std::string::npos) {
      least =
          std::min(least, group_limit("/sys/fs/cgroup/memory", group, "/memory.limit_in_bytes"));
    }
  }
  return least;
}

std::string in_megabytes(double bytes) {
  std::array<char, 64> text{};
  char* end = std::to_chars(text.data(), text.data() + text.size(), bytes / 1e6,
                            std::chars_format::fixed, 1)
                  .ptr;
  return std::string(text.data(), end) + " MB";
}

}  // namespace

std::uint64_t usable_memory() {
  static const std::uint64_t machine =
      std::min(control_group_limit(), static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) *
                                          static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE)));
  rlimit address_space{};
  return getrlimit(RLIMIT_AS, &address_space) == 0
             ? std::min<std::uint64_t>(machine, address_space.rlim_cur)
             : machine;
}

std::string describe_shortage(double needed_bytes, std::uint64_t available_bytes) {
  return "needs " + in_megabytes(needed_bytes) + " of memory, but only " +
         in_megabytes(static_cast<double>(available_bytes)) + " are available";
}

}  // namespace reprosparse::io
