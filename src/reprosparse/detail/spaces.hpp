// The Kokkos execution spaces that the library has back ends for.
#pragma once

#include <Kokkos_Core.hpp>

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
Space space_of(const Kokkos::Serial& exec);
#endif
#ifdef KOKKOS_ENABLE_OPENMP
Space space_of(const Kokkos::OpenMP& exec);
#endif
#ifdef KOKKOS_ENABLE_CUDA
Space space_of(const Kokkos::Cuda& exec);
#endif
#ifdef KOKKOS_ENABLE_HIP
Space space_of(const Kokkos::HIP& exec);
#endif

}  // namespace reprosparse::detail
