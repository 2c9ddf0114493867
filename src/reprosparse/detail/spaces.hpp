// Kokkos' execution spaces and tools, as the library meets them.
#pragma once

#include <Kokkos_Core.hpp>
#include <string>
#include <type_traits>

#include "reprosparse/detail/raw.hpp"

namespace reprosparse::detail {

/// Throws before `Kokkos::initialize` and after `Kokkos::finalize`. So does every `space_of`.
void require_kokkos();

/// The default instance, which Kokkos would abort to make outside its lifetime.
template <class Exec>
Exec default_instance() {
  require_kokkos();
  return Exec();
}

#ifdef KOKKOS_ENABLE_SERIAL
using SerialOrHost = Kokkos::Serial;
#else
using SerialOrHost = Kokkos::DefaultHostExecutionSpace;
#endif

/// A Kokkos has no execution spaces but these three, which need not differ.
Space serial_space(const SerialOrHost& exec);
Space host_space(const Kokkos::DefaultHostExecutionSpace& exec);
Space device_space(const Kokkos::DefaultExecutionSpace& exec);

template <class Exec>
Space space_of(const Exec& exec) {
  if constexpr (std::is_base_of_v<SerialOrHost, Exec>) {
    return serial_space(exec);
  } else if constexpr (std::is_base_of_v<Kokkos::DefaultHostExecutionSpace, Exec>) {
    return host_space(exec);
  } else {
    static_assert(std::is_base_of_v<Kokkos::DefaultExecutionSpace, Exec>,
                  "ReproSparse: the first argument must be an execution space");
    return device_space(exec);
  }
}

/// While it lives, Kokkos Tools sees a region.
class ProfilingRegion {
 public:
  explicit ProfilingRegion(const char* name, const char* phase = "") {
    if (is_watched_) {
      Kokkos::Profiling::pushRegion(std::string(name) + phase);
    }
  }
  ~ProfilingRegion() {
    if (is_watched_) {
      Kokkos::Profiling::popRegion();
    }
  }
  ProfilingRegion(const ProfilingRegion&) = delete;
  ProfilingRegion& operator=(const ProfilingRegion&) = delete;

 private:
  bool is_watched_ = Kokkos::Profiling::profileLibraryLoaded();
};

}  // namespace reprosparse::detail
