// The host back ends' only contact with Kokkos: memory, threads and fences.
#include "reprosparse/detail/spaces.hpp"

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

#include "impl/host/backend.hpp"
#include "impl/host/pages.hpp"

namespace reprosparse::impl {
namespace host {
namespace {

Buffer allocate_on_host(const char* label, std::size_t bytes) {
  if (bytes == 0) {
    return {};
  }
  // Kokkos pads the size, which must not wrap around.
  if (bytes > PTRDIFF_MAX / 2) {
    throw OutOfMemory(label, bytes);
  }
  try {
    const std::string name = label;
    auto release = [name, bytes](void* memory) {
      Kokkos::HostSpace().deallocate(name.c_str(), memory, bytes);
    };
    void* memory = Kokkos::HostSpace().allocate(label, bytes);
    prefer_huge_pages(memory, bytes);
    return {std::shared_ptr<void>(memory, std::move(release)), bytes};
  } catch (const std::exception&) {
    throw OutOfMemory(label, bytes);
  }
}

/// In Kokkos 4 with its deprecated code, `OpenMP::concurrency` is static. Given no argument, it
/// allocates a default instance and answers for that one.
template <class Exec>
auto concurrency_of(const Exec& exec, int /*preferred*/) -> decltype(Exec::concurrency(exec)) {
  return Exec::concurrency(exec);
}

template <class Exec>
int concurrency_of(const Exec& exec, long /*fallback*/) {
  return exec.concurrency();
}

/// Calls `job(w)` for every w below `workers`, on as many of `threads` as the runtime grants. A
/// `RangePolicy` would not do: Kokkos 3 drops the share of each thread that it asked for in vain.
void run_on_threads([[maybe_unused]] int threads, int workers, Job job) {
#ifdef KOKKOS_ENABLE_OPENMP
  // A region wakes every thread of the instance, since a smaller one would shrink the pool.
  if (threads > 1 && workers > 1) {
#pragma omp parallel num_threads(threads) firstprivate(workers, job)
    for (int worker = omp_get_thread_num(); worker < workers; worker += omp_get_num_threads()) {
      job(worker);
    }
    return;
  }
#endif
  for (int worker = 0; worker < workers; ++worker) {
    job(worker);
  }
}

template <class Exec>
class KokkosBackend final : public HostBackend {
 public:
  explicit constexpr KokkosBackend(const char* name) : name_(name) {}

  const char* name() const override { return name_; }

  Buffer allocate(Space /*space*/, const char* label, std::size_t bytes,
                  Lifetime /*lifetime*/) const override {
    return allocate_on_host(label, bytes);
  }

  void fence(Space space) const override { instance(space).fence(); }

  int concurrency(Space space) const override {
    return larger(concurrency_of(instance(space), 0), 1);
  }

  void launch(Space space, const std::string& label, int workers, Job job) const override {
    const bool is_watched = Kokkos::Profiling::profileLibraryLoaded();
    std::uint64_t kernel = 0;
    if (is_watched) {
      Kokkos::Profiling::beginParallelFor(
          label, Kokkos::Profiling::Experimental::device_id(instance(space)), &kernel);
    }
    run_on_threads(workers > 1 ? concurrency(space) : 1, workers, job);
    if (is_watched) {
      Kokkos::Profiling::endParallelFor(kernel);
    }
  }

 private:
  static const Exec& instance(Space space) { return *static_cast<const Exec*>(space.instance); }

  const char* name_;
};

/// Lives from its first use until `Kokkos::finalize`.
template <class Exec>
Space default_space() {
  static std::mutex mutex;
  static const Exec* instance = nullptr;
  const std::lock_guard<std::mutex> lock(mutex);
  if (instance == nullptr) {
    instance = new Exec();
    Kokkos::push_finalize_hook([] {
      delete instance;
      instance = nullptr;
    });
  }
  return detail::space_of(*instance);
}

}  // namespace
}  // namespace host

std::vector<Space> default_spaces() {
  detail::require_kokkos();
  return {
#ifdef KOKKOS_ENABLE_SERIAL
      host::default_space<Kokkos::Serial>(),
#endif
#ifdef KOKKOS_ENABLE_OPENMP
      host::default_space<Kokkos::OpenMP>(),
#endif
#ifdef KOKKOS_ENABLE_CUDA
      host::default_space<Kokkos::Cuda>(),
#endif
#ifdef KOKKOS_ENABLE_HIP
      host::default_space<Kokkos::HIP>(),
#endif
  };
}

}  // namespace reprosparse::impl

namespace reprosparse::detail {

void require_kokkos() {
  if (!Kokkos::is_initialized()) {
    throw Error(
        "Kokkos is not initialised: call ReproSparse after Kokkos::initialize and before "
        "Kokkos::finalize");
  }
}

#ifdef KOKKOS_ENABLE_SERIAL
Space space_of(const Kokkos::Serial& exec) {
  static const impl::host::KokkosBackend<Kokkos::Serial> backend("serial");
  require_kokkos();
  return {&backend, &exec, 0};
}
#endif

#ifdef KOKKOS_ENABLE_OPENMP
Space space_of(const Kokkos::OpenMP& exec) {
  static const impl::host::KokkosBackend<Kokkos::OpenMP> backend("openmp");
  require_kokkos();
  return {&backend, &exec, 0};
}
#endif

}  // namespace reprosparse::detail
