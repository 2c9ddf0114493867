#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

namespace reprosparse::impl {

/// While it lives, Kokkos Tools sees a `parallel_for`: for launches that do not go through Kokkos.
class KernelEvent {
 public:
  template <class Exec>
  KernelEvent(const Exec& exec, const char* label) {
    if (is_watched_) {
      Kokkos::Profiling::beginParallelFor(label, Kokkos::Profiling::Experimental::device_id(exec),
                                          &number_);
    }
  }
  ~KernelEvent() {
    if (is_watched_) {
      Kokkos::Profiling::endParallelFor(number_);
    }
  }
  KernelEvent(const KernelEvent&) = delete;
  KernelEvent& operator=(const KernelEvent&) = delete;

 private:
  bool is_watched_ = Kokkos::Profiling::profileLibraryLoaded();
  std::uint64_t number_ = 0;
};

}  // namespace reprosparse::impl
