#include "cli/runtime.hpp"

#include <Kokkos_Core.hpp>
#include <cstdlib>
#include <string>
#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

#include "impl/backend.hpp"

namespace reprosparse::cli {

Runtime::Runtime([[maybe_unused]] int least_threads) {
#ifdef KOKKOS_ENABLE_OPENMP
  usual_threads_ = omp_get_max_threads();
  if (usual_threads_ < least_threads) {
    setenv("KOKKOS_NUM_THREADS", std::to_string(least_threads).c_str(), 1);
  }
#endif
  // Kokkos' advice on thread binding would otherwise precede every result.
  setenv("KOKKOS_DISABLE_WARNINGS", "1", 0);
  int argc = 0;
  char* no_argument = nullptr;
  Kokkos::initialize(argc, &no_argument);
  spaces_ = impl::default_spaces();
}

Runtime::~Runtime() { Kokkos::finalize(); }

}  // namespace reprosparse::cli
