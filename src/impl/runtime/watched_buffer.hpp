#pragma once

#include <Kokkos_Core.hpp>
#include <memory>

#include "impl/runtime/backend.hpp"

namespace reprosparse::impl {

/// Owns memory that did not come from Kokkos, and shows it to Kokkos Tools as being in `Memory`.
template <class Memory, class Free>
Buffer watched_buffer(const char* label, void* address, std::size_t bytes, Free free) {
  const auto tool_space = Kokkos::Profiling::make_space_handle(Memory::name());
  if (Kokkos::Profiling::profileLibraryLoaded()) {
    Kokkos::Profiling::allocateData(tool_space, label, address, bytes);
  }
  const auto release = [=](void* memory) {
    if (Kokkos::Profiling::profileLibraryLoaded()) {
      Kokkos::Profiling::deallocateData(tool_space, label, memory, bytes);
    }
    free();
  };
  return {std::shared_ptr<void>(address, release), bytes};
}

}  // namespace reprosparse::impl
