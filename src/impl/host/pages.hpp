#pragma once

#include <cstddef>

namespace reprosparse::impl::host {

/// Asks the system to back a large array with huge pages where it is not yet touched. Faulting in
/// a result 4 KiB at a time can take longer than computing it.
void prefer_huge_pages(void* memory, std::size_t bytes);

}  // namespace reprosparse::impl::host
