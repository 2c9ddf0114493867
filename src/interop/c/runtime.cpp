#include "interop/c/runtime.hpp"

#include <pthread.h>

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <string>
#include <type_traits>
#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

#include "impl/checks/arguments.hpp"
#include "impl/runtime/gpu_backend.hpp"
#include "impl/runtime/start.hpp"
#include "interop/c/status.hpp"

namespace reprosparse::c {
namespace {

using detail::Space;

constexpr bool has_device =
    !std::is_same_v<Kokkos::DefaultExecutionSpace, Kokkos::DefaultHostExecutionSpace>;

/// The host's threads do not survive a fork, and a child that woke them would wait for ever.
bool is_forked = false;

[[noreturn]] void fail_finalised() {
  throw Failure(REPROSPARSE_UNAVAILABLE, "Kokkos has been finalised, and cannot start again");
}

int current_device() {
#if REPROSPARSE_LAUNCHER_GPU
  return impl::gpu::current_device();
#else
  return -1;
#endif
}

/// Kokkos needs each of its threads to start and to end. The application's setting comes back.
void with_all_threads(void (*step)()) {
#ifdef KOKKOS_ENABLE_OPENMP
  const int was_dynamic = omp_get_dynamic();
  omp_set_dynamic(0);
  step();
  omp_set_dynamic(was_dynamic);
#else
  step();
#endif
}

void start_until_exit() {
#if KOKKOS_VERSION >= 30700
  if (Kokkos::is_finalized()) {
    fail_finalised();
  }
#endif
  // Where there is no GPU, this throws before Kokkos would abort.
  with_all_threads([] { impl::start_kokkos(1, current_device()); });
  std::atexit([] {
    if (!is_forked && Kokkos::is_initialized()) {
      with_all_threads([] { Kokkos::finalize(); });
    }
  });
}

struct Spaces {
  Space host;
  Space device;
};

Spaces open_spaces() {
  if (!Kokkos::is_initialized()) {
    start_until_exit();
  }
  pthread_atfork(nullptr, nullptr, [] { is_forked = true; });
  const std::vector<Space> all = impl::default_spaces();
  return {all[all.size() - (has_device ? 2 : 1)], all.back()};
}

Space device_space(Space space, void* stream) {
  if (!has_device) {
    throw Failure(REPROSPARSE_UNAVAILABLE,
                  "this build has no GPU back end: build it against a Kokkos with CUDA or HIP");
  }
  space.device = current_device();
  space.stream = stream;
  if (space.device < 0 && stream != nullptr) {
    throw Failure(REPROSPARSE_UNAVAILABLE, "the portable kernels take no stream");
  }
  return space;
}

}  // namespace

Space space_from(const reprosparse_space* space) {
  static const Spaces spaces = open_spaces();
  if (!Kokkos::is_initialized()) {
    fail_finalised();
  }
  const reprosparse_space wanted = space != nullptr ? *space : reprosparse_space{};
  if (wanted.memory == REPROSPARSE_ON_DEVICE) {
    return device_space(spaces.device, wanted.stream);
  }
  if (wanted.memory != REPROSPARSE_ON_HOST) {
    impl::fail("the space's memory is ", wanted.memory,
               ", not REPROSPARSE_ON_HOST or REPROSPARSE_ON_DEVICE");
  }
  if (wanted.stream != nullptr) {
    impl::fail("the space has a stream, but its memory is REPROSPARSE_ON_HOST");
  }
  if (wanted.threads < 0) {
    impl::fail("the space has ", wanted.threads, " threads");
  }
  Space host = spaces.host;
  host.max_threads = is_forked ? 1 : std::min(wanted.threads, host.backend->concurrency(host));
  return host;
}

bool can_read([[maybe_unused]] Space space, [[maybe_unused]] const void* address) {
#if REPROSPARSE_LAUNCHER_GPU
  return !checks_addresses || is_forked || impl::gpu::can_read(space.device, address);
#else
  return true;
#endif
}

DeviceScope::DeviceScope([[maybe_unused]] int device) {
#if REPROSPARSE_LAUNCHER_GPU
  if (device >= 0 && current_device() != device) {
    before_ = current_device();
    if (!impl::gpu::select_device(device)) {
      throw impl::DeviceError("cannot select GPU " + std::to_string(device));
    }
  }
#endif
}

DeviceScope::~DeviceScope() {
  if (before_ >= 0) {
#if REPROSPARSE_LAUNCHER_GPU
    impl::gpu::select_device(before_);
#endif
  }
}

}  // namespace reprosparse::c

const char* reprosparse_device_backend() {
  static const std::string name = [] {
    std::string word = reprosparse::c::has_device ? Kokkos::DefaultExecutionSpace::name() : "";
    std::transform(word.begin(), word.end(), word.begin(),
                   [](unsigned char letter) { return std::tolower(letter); });
    return word;
  }();
  return name.c_str();
}
