#include "cli/runtime.hpp"

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdlib>
#include <string>
#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

namespace reprosparse::cli {

#ifdef KOKKOS_ENABLE_OPENMP
namespace {

int granted_threads(int wanted) {
  int granted = 0;
#pragma omp parallel num_threads(wanted) reduction(+ : granted)
  granted = 1;
  return granted;
}

}  // namespace
#endif

Runtime::Runtime([[maybe_unused]] int least_threads) {
#ifdef KOKKOS_ENABLE_OPENMP
  // Kokkos cannot start unless it gets every thread that it asks for, each time.
  omp_set_dynamic(0);
  const char* const setting = std::getenv("KOKKOS_NUM_THREADS");
  const int named = setting != nullptr ? static_cast<int>(std::strtol(setting, nullptr, 10)) : 0;
  const int asked = named > 0 ? named : omp_get_max_threads();
  const int threads = granted_threads(std::max(asked, least_threads));
  usual_threads_ = std::min(asked, threads);
  if (threads != asked) {
    setenv("KOKKOS_NUM_THREADS", std::to_string(threads).c_str(), 1);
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
