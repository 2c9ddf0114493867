// The back ends of Kokkos' execution spaces. CUDA's and HIP's is in gpu_backend.cpp.
#include "reprosparse/detail/spaces.hpp"

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cctype>
#include <cstring>
#include <mutex>
#include <new>
#include <string>

#include "impl/launch/host/instruction_sets.hpp"
#include "impl/launch/host/workers.hpp"
#include "impl/runtime/backend.hpp"
#include "impl/runtime/gpu_backend.hpp"
#include "impl/runtime/kernel_event.hpp"
#include "impl/runtime/pages.hpp"
#include "impl/runtime/threads.hpp"
#include "impl/runtime/watched_buffer.hpp"

namespace reprosparse::impl {
namespace {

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

/// Any execution space, through Kokkos alone.
template <class Exec>
class KokkosBackend : public Backend {
 public:
  KokkosBackend() {
    std::transform(name_.begin(), name_.end(), name_.begin(),
                   [](unsigned char letter) { return std::tolower(letter); });
  }

  const char* name() const override { return name_.c_str(); }
  BackendInfo info(Space /*space*/) const override { return {"portable kernels", {}}; }
  bool is_host() const override { return false; }
  int concurrency(Space space) const override {
    return larger(concurrency_of(instance(space), 0), 1);
  }

  Buffer allocate(Space space, const char* label, std::size_t bytes,
                  Lifetime lifetime) const override {
    if (bytes == 0) {
      return {};
    }
    // Kokkos pads the size, which must not wrap around.
    if (bytes > PTRDIFF_MAX / 2) {
      throw OutOfMemory(label, bytes);
    }
    const bool waits = lifetime == Lifetime::call && !is_host();
    try {
      return {{Memory().allocate(label, bytes),
               [=](void* memory) {
                 if (waits) {
                   instance(space).fence();
                 }
                 Memory().deallocate(label, memory, bytes);
               }},
              bytes};
    } catch (const std::exception&) {
      throw OutOfMemory(label, bytes);
    }
  }

  void upload(Space space, void* to, const void* from, std::size_t bytes) const override {
    copy<Memory, Kokkos::HostSpace>(space, to, from, bytes);
  }
  void download(Space space, void* to, const void* from, std::size_t bytes) const override {
    copy<Kokkos::HostSpace, Memory>(space, to, from, bytes);
  }
  void fence(Space space) const override { instance(space).fence(); }

 protected:
  static const Exec& instance(Space space) { return *static_cast<const Exec*>(space.instance); }

 private:
  using Memory = typename Exec::memory_space;

  template <class To, class From>
  static void copy(Space space, void* to, const void* from, std::size_t bytes) {
    Kokkos::deep_copy(instance(space), Kokkos::View<char*, To>(static_cast<char*>(to), bytes),
                      Kokkos::View<const char*, From>(static_cast<const char*>(from), bytes));
    instance(space).fence();
  }

  std::string name_ = Exec::name();
};

/// Kokkos waits for every GPU whenever it frees host memory. That stalls their queues, and aborts
/// in a forked process, which has lost them.
Buffer allocate_beside_gpu(const char* label, std::size_t bytes) {
  constexpr std::align_val_t alignment{host::cache_line_bytes};
  if (bytes == 0) {
    return {};
  }
  void* const address = operator new(bytes, alignment, std::nothrow);
  if (address == nullptr) {
    throw OutOfMemory(label, bytes);
  }
  return watched_buffer<Kokkos::HostSpace>(label, address, bytes,
                                           [=] { operator delete(address, alignment); });
}

/// A space of host threads, for the kernels that are tuned for CPUs.
template <class Exec>
class HostBackend final : public KokkosBackend<Exec> {
 public:
  BackendInfo info(Space space) const override {
    const int threads = this->concurrency(space);
    return {host::instruction_set(),
            {},
            0,
            false,
            space.max_threads > 0 ? smaller(threads, space.max_threads) : threads};
  }
  bool is_host() const override { return true; }

  Buffer allocate(Space space, const char* label, std::size_t bytes,
                  Lifetime lifetime) const override {
    Buffer buffer = REPROSPARSE_LAUNCHER_GPU
                        ? allocate_beside_gpu(label, bytes)
                        : KokkosBackend<Exec>::allocate(space, label, bytes, lifetime);
    prefer_huge_pages(buffer.memory.get(), bytes);
    return buffer;
  }

  /// Each worker copies its own share, which places the pages near it.
  void upload(Space space, void* to, const void* from, std::size_t bytes) const override {
    const auto count = static_cast<Index>(bytes);
    const host::Workers workers(space, count / Index{host::cache_line_bytes});
    workers.run("ReproSparse::copy", smaller<Index>(count, workers.count()), [=](Index part, int) {
      const Range range = host::share_of(count, workers.count(), part);
      std::memcpy(static_cast<char*>(to) + range.begin,
                  static_cast<const char*>(from) + range.begin, range.end - range.begin);
    });
  }
  void download(Space /*space*/, void* to, const void* from, std::size_t bytes) const override {
    std::copy_n(static_cast<const char*>(from), bytes, static_cast<char*>(to));
  }

  void run_workers(Space space, const char* label, int workers, Job job) const override {
    const Exec& exec = this->instance(space);
    if (workers > 1 && !is_openmp) {
      Kokkos::parallel_for(label, Kokkos::RangePolicy<Exec>(exec, 0, workers, Kokkos::ChunkSize(1)),
                           job);
      return exec.fence();
    }
    const KernelEvent event(exec, label);
    run_on_threads(workers > 1 ? this->concurrency(space) : 1, workers, job);
  }

 private:
#ifdef KOKKOS_ENABLE_OPENMP
  static constexpr bool is_openmp = std::is_same_v<Exec, Kokkos::OpenMP>;
#else
  static constexpr bool is_openmp = false;
#endif
};

template <class Exec>
Space space_for(const Exec& exec) {
  static_assert(REPROSPARSE_LAUNCHER_GPU || REPROSPARSE_LAUNCHER_KOKKOS ||
                    std::is_same_v<typename Exec::memory_space, Kokkos::HostSpace>,
                "ReproSparse: for this execution space, set REPROSPARSE_PORTABLE_KERNELS=ON");
  detail::require_kokkos();
  constexpr bool is_default = std::is_same_v<Exec, Kokkos::DefaultExecutionSpace>;
#if REPROSPARSE_LAUNCHER_GPU
  if constexpr (is_default) {
    return gpu::space_of(&exec);
  } else
#endif
  {
    static const std::conditional_t<is_default && REPROSPARSE_LAUNCHER_KOKKOS, KokkosBackend<Exec>,
                                    HostBackend<Exec>>
        backend;
    return {&backend, &exec};
  }
}

/// Lives from its first use until `Kokkos::finalize`.
template <class Exec>
Space default_space() {
  static std::mutex mutex;
  static const Exec* instance = nullptr;
  const std::lock_guard<std::mutex> lock(mutex);
  if (instance == nullptr) {
    instance = new Exec();
    Kokkos::push_finalize_hook([] { delete std::exchange(instance, nullptr); });
  }
  return space_for(*instance);
}

}  // namespace

std::vector<Space> default_spaces() {
  detail::require_kokkos();
  std::vector<Space> spaces;
  for (const Space space :
       {default_space<detail::SerialOrHost>(), default_space<Kokkos::DefaultHostExecutionSpace>(),
        default_space<Kokkos::DefaultExecutionSpace>()}) {
    if (spaces.empty() || spaces.back().backend != space.backend) {
      spaces.push_back(space);
    }
  }
  return spaces;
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

Space serial_space(const SerialOrHost& exec) { return impl::space_for(exec); }
Space host_space(const Kokkos::DefaultHostExecutionSpace& exec) { return impl::space_for(exec); }
Space device_space(const Kokkos::DefaultExecutionSpace& exec) { return impl::space_for(exec); }

}  // namespace reprosparse::detail
