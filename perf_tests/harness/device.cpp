#include "harness/device.hpp"

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <mutex>
#include <stdexcept>

namespace reprosparse::perf {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Range = Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>>;
template <class Space>
using Bytes = Kokkos::View<char*, Space, Kokkos::MemoryUnmanaged>;

/// On a host every thread copies its own share, which places the pages near that thread.
template <class From>
void copy(void* to, const void* from, std::size_t bytes) {
  auto* target = static_cast<char*>(to);
  auto* source = static_cast<char*>(const_cast<void*>(from));
  if (on_gpu()) {
    Kokkos::deep_copy(Bytes<Exec::memory_space>(target, bytes), Bytes<From>(source, bytes));
    return;
  }
  using Host = Kokkos::DefaultHostExecutionSpace;
  const int threads = Host().concurrency();
  const std::size_t share = bytes / threads + 1;
  Kokkos::parallel_for(
      "ReproSparse::perf::copy", Kokkos::RangePolicy<Host>(0, threads), [=](int thread) {
        const std::size_t first = std::min(bytes, thread * share);
        std::memcpy(target + first, source + first, std::min(share, bytes - first));
      });
}

struct Ledger {
  std::mutex mutex;
  std::map<const void*, std::size_t> live;
  Usage usage;
};

Ledger ledger;

void on_allocate(Kokkos_Profiling_SpaceHandle space, const char* /*label*/, const void* address,
                 std::uint64_t bytes) {
  if (on_gpu() && std::strstr(space.name, "Host") != nullptr) {
    return;
  }
  const std::lock_guard lock(ledger.mutex);
  if (ledger.live.emplace(address, bytes).second) {
    ledger.usage.left += bytes;
    ledger.usage.peak = std::max(ledger.usage.peak, ledger.usage.left);
  }
}

void on_deallocate(Kokkos_Profiling_SpaceHandle /*space*/, const char* /*label*/,
                   const void* address, std::uint64_t /*bytes*/) {
  const std::lock_guard lock(ledger.mutex);
  const auto found = ledger.live.find(address);
  if (found != ledger.live.end()) {
    ledger.usage.left -= found->second;
    ledger.live.erase(found);
  }
}

}  // namespace

std::shared_ptr<void> start_kokkos(int& argc, char** argv) {
  return std::make_shared<Kokkos::ScopeGuard>(argc, argv);
}

std::string kokkos_version() {
  return std::to_string(KOKKOS_VERSION / 10000) + "." + std::to_string(KOKKOS_VERSION / 100 % 100) +
         "." + std::to_string(KOKKOS_VERSION % 100);
}

bool on_gpu() { return !Kokkos::SpaceAccessibility<Exec, Kokkos::HostSpace>::accessible; }

void fence() { Kokkos::fence(); }

double seconds_of(const std::function<void()>& work) {
  fence();
  const Kokkos::Timer timer;
  work();
  fence();
  return timer.seconds();
}

std::shared_ptr<void> allocate(const char* label, std::size_t bytes) {
  using Array = Kokkos::View<char*, Exec>;
  try {
    const auto array = std::make_shared<Array>(
        Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string(label)), bytes);
    return {array, array->data()};
  } catch (const std::exception&) {
    throw std::runtime_error("out of memory: " + std::to_string(bytes) + " bytes");
  }
}

void write_result(const Dense& z, double value) {
  copy<Kokkos::HostSpace>(z.data, &value, sizeof(value));
}

void copy_on_device(void* to, const void* from, std::size_t bytes) {
  copy<Exec::memory_space>(to, from, bytes);
}

void poison(void* device, std::size_t bytes) {
  auto* words = static_cast<std::uint32_t*>(device);
  Kokkos::parallel_for(
      "ReproSparse::perf::poison", Range(0, static_cast<std::int64_t>(bytes / sizeof(*words))),
      KOKKOS_LAMBDA(std::int64_t k) { words[k] = 0x7E7E7E7EU; });
  fence();
}

void fill_multivector(const Dense& x, const void* source) {
  const auto* from = static_cast<const std::uint32_t*>(source);
  auto* to = static_cast<std::uint32_t*>(x.data);
  const auto words = static_cast<std::int64_t>(size_of(x.scalar) / sizeof(*to));
  const std::int64_t row_stride = x.row_major ? x.cols : 1;
  const std::int64_t col_stride = x.row_major ? 1 : x.rows;
  const int cols = x.cols;
  Kokkos::parallel_for(
      "ReproSparse::perf::multivector", Range(0, x.rows), KOKKOS_LAMBDA(std::int64_t i) {
        for (int j = 0; j < cols; ++j) {
          for (int word = 0; word < words; ++word) {
            to[(i * row_stride + j * col_stride) * words + word] = from[(i + j) * words + word];
          }
        }
      });
  fence();
}

double copy_bandwidth(std::size_t bytes) {
  const auto from = allocate("ReproSparse::perf::bandwidth", bytes);
  const auto to = allocate("ReproSparse::perf::bandwidth", bytes);
  poison(from.get(), bytes);
  double times[7] = {};
  for (double& time : times) {
    time = seconds_of([&] { copy<Exec::memory_space>(to.get(), from.get(), bytes); });
  }
  std::sort(std::begin(times), std::end(times));
  return 2 * static_cast<double>(bytes) / times[std::size(times) / 2];
}

Usage meter_kokkos(const std::function<void()>& work) {
  namespace tools = Kokkos::Tools::Experimental;
  struct Restore {
    tools::EventSet callbacks = tools::get_callbacks();
    ~Restore() { tools::set_callbacks(callbacks); }
  };
  const Restore restore;
  ledger.live.clear();
  ledger.usage = {};
  tools::set_allocate_data_callback(on_allocate);
  tools::set_deallocate_data_callback(on_deallocate);
  work();
  return ledger.usage;
}

}  // namespace reprosparse::perf
