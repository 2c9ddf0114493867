// How much memory is there? A system that overcommits grants any request and then kills the
// process, so sizes that come from a file are checked first.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "impl/runtime/pages.hpp"

namespace reprosparse::io {

/// The least of the machine's memory and the limits on this process and its control groups.
std::uint64_t usable_memory();

/// "needs ... but only ... is available".
std::string describe_shortage(double needed_bytes, std::uint64_t available_bytes);

/// Reserves memory in huge pages where the system has them. Faulting in small ones took 40% of the
/// time to read a pattern file.
template <class T>
void reserve_large(std::vector<T>& vector, std::size_t count) {
  vector.reserve(count);
  impl::prefer_huge_pages(vector.data(), count * sizeof(T));
}

}  // namespace reprosparse::io
