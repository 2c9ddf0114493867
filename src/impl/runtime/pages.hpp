#pragma once

#include <cstddef>
#include <memory>

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace reprosparse::impl {

constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

/// Asks the system to back a large array with huge pages where it is not yet touched. Faulting in
/// an array 4 KiB at a time can take longer than computing it.
inline void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#if defined(MADV_HUGEPAGE)
  if (std::align(huge_page_bytes, huge_page_bytes, memory, bytes) != nullptr) {
    madvise(memory, bytes - bytes % huge_page_bytes, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace reprosparse::impl
