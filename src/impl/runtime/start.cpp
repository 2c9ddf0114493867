#include "impl/runtime/start.hpp"

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>
#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

namespace reprosparse::impl {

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

int start_kokkos([[maybe_unused]] int least_threads, int device) {
  int usual = 1;
#ifdef KOKKOS_ENABLE_OPENMP
  // Kokkos cannot start unless it gets every thread that it asks for, each time.
  omp_set_dynamic(0);
  const char* const setting = std::getenv("KOKKOS_NUM_THREADS");
  const int named = setting != nullptr ? static_cast<int>(std::strtol(setting, nullptr, 10)) : 0;
  const int asked = named > 0 ? named : omp_get_max_threads();
  const int threads = granted_threads(std::max(asked, least_threads));
  usual = std::min(asked, threads);
  if (threads != asked) {
    setenv("KOKKOS_NUM_THREADS", std::to_string(threads).c_str(), 1);
  }
#endif
  std::vector<std::string> words{"reprosparse"};
  if (std::getenv("KOKKOS_DISABLE_WARNINGS") == nullptr) {
    // Kokkos' advice on thread binding would otherwise precede every result.
    words.emplace_back("--kokkos-disable-warnings");
  }
  if (device >= 0) {
    words.push_back("--kokkos-device-id=" + std::to_string(device));
  }
  std::vector<char*> arguments(words.size() + 1);
  std::transform(words.begin(), words.end(), arguments.begin(),
                 [](std::string& word) { return word.data(); });
  int count = static_cast<int>(words.size());
  Kokkos::initialize(count, arguments.data());
  return usual;
}

}  // namespace reprosparse::impl
