// The CUDA or HIP back end: devices, memory and streams.
#include <Kokkos_Core.hpp>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>

#include "impl/arch/arch.hpp"
#include "impl/gpu/backend.hpp"
#include "impl/gpu/hardware.hpp"
#include "reprosparse/detail/spaces.hpp"

// The two runtimes differ in their prefix.
#if defined(KOKKOS_ENABLE_CUDA)
#define REPROSPARSE_RUNTIME(name) cuda##name
#else
#define REPROSPARSE_RUNTIME(name) hip##name
#endif

namespace reprosparse::impl::gpu {
namespace {

using Stream = REPROSPARSE_RUNTIME(Stream_t);
using Pool = REPROSPARSE_RUNTIME(MemPool_t);
using Status = REPROSPARSE_RUNTIME(Error_t);

/// Workspace that the pool of a device keeps between calls, rather than return it to the driver.
constexpr std::uint64_t pool_keeps_bytes = std::uint64_t{256} << 20;

#if defined(KOKKOS_ENABLE_CUDA)
using Properties = cudaDeviceProp;
constexpr const char* backend_name = "cuda";
Stream stream_of(Space space) { return exec_of(space).cuda_stream(); }
int device_number(Space space) { return exec_of(space).cuda_device(); }
std::string architecture_of(const Properties& device) {
  return "sm_" + std::to_string(device.major) + std::to_string(device.minor);
}
#else
using Properties = hipDeviceProp_t;
constexpr const char* backend_name = "hip";
Stream stream_of(Space space) { return exec_of(space).hip_stream(); }
int device_number(Space space) { return exec_of(space).hip_device(); }
std::string architecture_of(const Properties& device) { return device.gcnArchName; }
#endif

void check(Status status, const char* action) {
  if (status != REPROSPARSE_RUNTIME(Success)) {
    throw Error(std::string(backend_name) + " failed to " + action + ": " +
                REPROSPARSE_RUNTIME(GetErrorString)(status));
  }
}

/// Also clears the error, which the next Kokkos call would otherwise take for its own.
bool succeeded(Status status) {
  if (status != REPROSPARSE_RUNTIME(Success)) {
    static_cast<void>(REPROSPARSE_RUNTIME(GetLastError)());
  }
  return status == REPROSPARSE_RUNTIME(Success);
}

struct Device {
  BackendInfo info;
  Index resident_teams = 0;
  /// Null if the device has no stream-ordered allocation.
  Pool pool = nullptr;
};

Pool create_pool(int number) {
  REPROSPARSE_RUNTIME(MemPoolProps) properties{};
  properties.allocType = REPROSPARSE_RUNTIME(MemAllocationTypePinned);
  properties.location.type = REPROSPARSE_RUNTIME(MemLocationTypeDevice);
  properties.location.id = number;
  Pool pool = nullptr;
  if (!succeeded(REPROSPARSE_RUNTIME(MemPoolCreate)(&pool, &properties))) {
    return nullptr;
  }
  std::uint64_t keeps = pool_keeps_bytes;
  check(REPROSPARSE_RUNTIME(MemPoolSetAttribute)(
            pool, REPROSPARSE_RUNTIME(MemPoolAttrReleaseThreshold), &keeps),
        "set up a memory pool");
  return pool;
}

Device open_device(int number) {
  Properties properties{};
  check(REPROSPARSE_RUNTIME(GetDeviceProperties)(&properties, number), "describe the device");
  Device device;
  device.info.device = properties.name;
  device.info.architecture = architecture_of(properties);
  device.info.lanes = properties.warpSize;
#ifdef REPROSPARSE_CUDA_INDEPENDENT_THREADS
  device.info.independent_threads = true;
#endif
  arch::require_lane_width(device.info.architecture, properties.warpSize, Hardware::lanes);
  device.resident_teams = Index{properties.multiProcessorCount} *
                          arch::tuning_for(device.info.architecture).teams_per_unit(256, 2048);
  device.pool = create_pool(number);
  return device;
}

const Device& device_of(Space space) {
  static std::mutex mutex;
  static std::map<int, Device> devices;
  const std::lock_guard lock(mutex);
  const int number = device_number(space);
  auto found = devices.find(number);
  if (found == devices.end()) {
    found = devices.emplace(number, open_device(number)).first;
    if (Pool pool = found->second.pool) {
      Kokkos::push_finalize_hook([pool] { succeeded(REPROSPARSE_RUNTIME(MemPoolDestroy)(pool)); });
    }
  }
  return found->second;
}

class DeviceBackend final : public Backend<Hardware> {
 public:
  const char* name() const override { return backend_name; }
  BackendInfo info(Space space) const override { return device_of(space).info; }

  /// Workspace is ordered on the stream, so that a call need not wait to free it. A plan's memory
  /// is not, because the plan may outlive the stream.
  Buffer allocate(Space space, const char* label, std::size_t bytes,
                  Lifetime lifetime) const override {
    if (bytes == 0) {
      return {};
    }
    Pool pool = device_of(space).pool;
    Stream stream = stream_of(space);
    const bool ordered = lifetime == Lifetime::call && pool != nullptr;
    check(REPROSPARSE_RUNTIME(SetDevice)(device_number(space)), "select the device");
    void* address = nullptr;
    if (!succeeded(ordered ? REPROSPARSE_RUNTIME(MallocFromPoolAsync)(&address, bytes, pool, stream)
                           : REPROSPARSE_RUNTIME(Malloc)(&address, bytes))) {
      throw OutOfMemory(label, bytes);
    }
    const auto tool_space = Kokkos::Profiling::make_space_handle(Exec::memory_space::name());
    if (Kokkos::Profiling::profileLibraryLoaded()) {
      Kokkos::Profiling::allocateData(tool_space, label, address, bytes);
    }
    const auto release = [=](void* memory) {
      if (Kokkos::Profiling::profileLibraryLoaded()) {
        Kokkos::Profiling::deallocateData(tool_space, label, memory, bytes);
      }
      succeeded(ordered ? REPROSPARSE_RUNTIME(FreeAsync)(memory, stream)
                        : REPROSPARSE_RUNTIME(Free)(memory));
    };
    return {std::shared_ptr<void>(address, release), bytes};
  }

  void copy(Space space, void* to, const void* from, std::size_t bytes) const override {
    if (bytes > 0) {
      check(REPROSPARSE_RUNTIME(MemcpyAsync)(to, from, bytes, REPROSPARSE_RUNTIME(MemcpyDefault),
                                             stream_of(space)),
            "copy");
      fence(space);
    }
  }

  void fence(Space space) const override { exec_of(space).fence("ReproSparse::fence"); }

 protected:
  Index resident_teams(Space space) const override { return device_of(space).resident_teams; }
};

}  // namespace
}  // namespace reprosparse::impl::gpu

namespace reprosparse::detail {

Space space_of(const impl::gpu::Exec& exec) {
  static const impl::gpu::DeviceBackend backend;
  const Space space{&backend, &exec};
  impl::gpu::device_of(space);  // Throws if the device has another lane width than the build.
  return space;
}

}  // namespace reprosparse::detail
