// The CUDA or HIP back end: devices, memory and streams.
#include "impl/runtime/gpu_backend.hpp"

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "impl/launch/gpu/lane_group.hpp"
#include "impl/runtime/arch.hpp"
#include "impl/runtime/backend.hpp"
#include "impl/runtime/block_cache.hpp"
#include "impl/runtime/kernel_event.hpp"
#include "impl/runtime/watched_buffer.hpp"

// The two runtimes differ in their prefix.
#if defined(KOKKOS_ENABLE_CUDA)
#define REPROSPARSE_RUNTIME(name) cuda##name
#else
#define REPROSPARSE_RUNTIME(name) hip##name
#endif

namespace reprosparse::impl::gpu {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Stream = REPROSPARSE_RUNTIME(Stream_t);
using Status = REPROSPARSE_RUNTIME(Error_t);

/// Workspace that a device keeps between calls, rather than return it to the driver.
constexpr std::uint64_t kept_bytes = std::uint64_t{256} << 20;
/// CUDA's pool keeps up to this fraction of the device, since the driver takes it back on demand.
constexpr std::uint64_t pooled_fraction = 16;

const Exec& exec_of(Space space) { return *static_cast<const Exec*>(space.instance); }

#if defined(KOKKOS_ENABLE_CUDA)
using Properties = cudaDeviceProp;
constexpr const char* backend_name = "cuda";
Stream stream_of(const Exec& exec) { return exec.cuda_stream(); }
int device_number(const Exec& exec) { return exec.cuda_device(); }
std::string architecture_of(const Properties& device) {
  return "sm_" + std::to_string(device.major) + std::to_string(device.minor);
}
#else
using Properties = hipDeviceProp_t;
constexpr const char* backend_name = "hip";
Stream stream_of(const Exec& exec) { return exec.hip_stream(); }
int device_number(const Exec& exec) { return exec.hip_device(); }
std::string architecture_of(const Properties& device) { return device.gcnArchName; }
#endif

Stream stream_of(Space space) {
  return space.device < 0 ? stream_of(exec_of(space)) : static_cast<Stream>(space.stream);
}
int device_number(Space space) {
  return space.device < 0 ? device_number(exec_of(space)) : space.device;
}

void check(Status status, const char* action) {
  if (status != REPROSPARSE_RUNTIME(Success)) {
    throw DeviceError(std::string(backend_name) + " failed to " + action + ": " +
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

/// For `BlockCache`, on the current device.
struct PlainRuntime {
  using Stream = gpu::Stream;
  using Event = REPROSPARSE_RUNTIME(Event_t);

  static void* allocate(std::size_t bytes) {
    void* address = nullptr;
    return succeeded(REPROSPARSE_RUNTIME(Malloc)(&address, bytes)) ? address : nullptr;
  }
  static void free(void* address) { succeeded(REPROSPARSE_RUNTIME(Free)(address)); }
  static bool record(Stream stream, Event* event) {
    if (!succeeded(REPROSPARSE_RUNTIME(EventCreateWithFlags)(
            event, REPROSPARSE_RUNTIME(EventDisableTiming)))) {
      return false;
    }
    const bool recorded = succeeded(REPROSPARSE_RUNTIME(EventRecord)(*event, stream));
    if (!recorded) {
      destroy(*event);
    }
    return recorded;
  }
  static bool wait(Stream stream, Event event) {
    return succeeded(REPROSPARSE_RUNTIME(StreamWaitEvent)(stream, event, 0));
  }
  static void destroy(Event event) { succeeded(REPROSPARSE_RUNTIME(EventDestroy)(event)); }
};

/// The memory of one device. Workspace is ordered on a stream, so that a call need not wait to free
/// it. It comes from CUDA's pool where there is one. ROCm's pool is not used: it is reported to
/// crash, to leak, and to hand out memory that reads as zeros (kokkos/kokkos 8746 and 8635).
class DeviceMemory {
 public:
  using Block = BlockCache<PlainRuntime>::Block;

  DeviceMemory([[maybe_unused]] int number, [[maybe_unused]] std::size_t device_bytes) {
#if defined(KOKKOS_ENABLE_CUDA)
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    properties.location.id = number;
    if (cudaMemPool_t pool = nullptr; succeeded(cudaMemPoolCreate(&pool, &properties))) {
      pool_ = pool;
      number_ = number;
      std::uint64_t keeps = std::max<std::uint64_t>(kept_bytes, device_bytes / pooled_fraction);
      check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keeps),
            "set up a memory pool");
    }
#endif
  }

  Block allocate(Stream stream, std::size_t bytes, Lifetime lifetime) {
#if defined(KOKKOS_ENABLE_CUDA)
    if (pool_ != nullptr) {
      void* address = nullptr;
      return succeeded(cudaMallocFromPoolAsync(&address, bytes, pool_, stream))
                 ? Block{address, bytes}
                 : Block{};
    }
#endif
    return lifetime == Lifetime::plan ? Block{cache_.allocate(bytes), bytes}
                                      : cache_.take(stream, bytes);
  }

  /// A plan may outlive the stream, and be in use on others, so freeing its memory waits for the
  /// device.
  void free(Stream stream, Block block, Lifetime lifetime) {
#if defined(KOKKOS_ENABLE_CUDA)
    if (pool_ != nullptr && lifetime == Lifetime::call) {
      succeeded(cudaFreeAsync(block.address, stream));
      return;
    }
    // cudaFree does not wait where the memory is a pool's.
    if (pool_ != nullptr && succeeded(cudaSetDevice(number_))) {
      succeeded(cudaDeviceSynchronize());
    }
#endif
    lifetime == Lifetime::plan ? PlainRuntime::free(block.address)
                               : cache_.give_back(stream, block);
  }

  void release() {
#if defined(KOKKOS_ENABLE_CUDA)
    if (pool_ != nullptr) {
      succeeded(cudaMemPoolDestroy(pool_));
    }
#endif
    cache_.clear();
  }

 private:
#if defined(KOKKOS_ENABLE_CUDA)
  cudaMemPool_t pool_ = nullptr;
  int number_ = 0;
#endif
  BlockCache<PlainRuntime> cache_{kept_bytes};
};

struct Device {
  BackendInfo info;
  int threads = 0;
  std::shared_ptr<DeviceMemory> memory;
};

Device open_device(int number) {
  Properties properties{};
  check(REPROSPARSE_RUNTIME(GetDeviceProperties)(&properties, number), "describe the device");
  Device device;
  device.info.device = properties.name;
  device.info.architecture = architecture_of(properties);
  device.info.lanes = properties.warpSize;
  device.info.cache_bytes = properties.l2CacheSize;
  device.info.units = properties.multiProcessorCount;
#if defined(KOKKOS_ENABLE_CUDA)
  device.info.most_scratch_bytes = properties.sharedMemPerBlockOptin;
#else
  device.info.most_scratch_bytes = properties.sharedMemPerBlock;
#endif
#ifdef REPROSPARSE_CUDA_INDEPENDENT_THREADS
  device.info.independent_threads = true;
#endif
  arch::require_lane_width(device.info.architecture, properties.warpSize, hardware_lanes);
  device.threads = properties.multiProcessorCount * properties.maxThreadsPerMultiProcessor;
  device.memory = std::make_shared<DeviceMemory>(number, properties.totalGlobalMem);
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
    Kokkos::push_finalize_hook([memory = found->second.memory] { memory->release(); });
  }
  return found->second;
}

class OwnedEvent {
 public:
  explicit OwnedEvent(Space space) {
    check(REPROSPARSE_RUNTIME(SetDevice)(device_number(space)), "select the device");
    check(
        REPROSPARSE_RUNTIME(EventCreateWithFlags)(&event_, REPROSPARSE_RUNTIME(EventDisableTiming)),
        "create an event");
  }
  ~OwnedEvent() { PlainRuntime::destroy(event_); }
  OwnedEvent(const OwnedEvent&) = delete;
  OwnedEvent& operator=(const OwnedEvent&) = delete;

  PlainRuntime::Event get() const { return event_; }
  void record(Stream stream) const {
    check(REPROSPARSE_RUNTIME(EventRecord)(event_, stream), "record an event");
  }

 private:
  PlainRuntime::Event event_ = nullptr;
};

/// A graph cannot share an event with work outside it, so it is left out of the chain.
class EventChain final : public CallChain {
 public:
  explicit EventChain(Space space) : last_(stream_of(space)), event_(space) {}

  void begin(Space space) override {
    if (stream_of(space) != last_ && !space.backend->is_captured(space)) {
      check(REPROSPARSE_RUNTIME(StreamWaitEvent)(stream_of(space), event_.get(), 0),
            "order two streams");
    }
  }
  void end(Space space) override {
    if (!space.backend->is_captured(space)) {
      last_ = stream_of(space);
      event_.record(last_);
    }
  }

 private:
  Stream last_;
  OwnedEvent event_;
};

class PinnedAlarm final : public Alarm {
 public:
  explicit PinnedAlarm(Space space) : event_(space) {}

  int* flag() override { return flag_.data(); }
  void mark(Space space) override { event_.record(stream_of(space)); }
  bool is_raised_by_mark() override {
    check(REPROSPARSE_RUNTIME(EventSynchronize)(event_.get()), "wait for an event");
    return flag_() != 0;
  }

 private:
  Kokkos::View<int, Kokkos::SharedHostPinnedSpace> flag_{"ReproSparse::alarm"};
  OwnedEvent event_;
};

class DeviceBackend final : public Backend {
 public:
  const char* name() const override { return backend_name; }
  BackendInfo info(Space space) const override { return device_of(space).info; }
  bool is_host() const override { return false; }
  int concurrency(Space space) const override { return device_of(space).threads; }

  Buffer allocate(Space space, const char* label, std::size_t bytes,
                  Lifetime lifetime) const override {
    if (bytes == 0) {
      return {};
    }
    const std::shared_ptr<DeviceMemory> source = device_of(space).memory;
    Stream stream = stream_of(space);
    check(REPROSPARSE_RUNTIME(SetDevice)(device_number(space)), "select the device");
    const DeviceMemory::Block block = source->allocate(stream, bytes, lifetime);
    void* const address = block.address;
    if (address == nullptr) {
      throw OutOfMemory(label, bytes);
    }
    return watched_buffer<Exec::memory_space>(label, address, bytes,
                                              [=] { source->free(stream, block, lifetime); });
  }

  void download(Space space, void* to, const void* from, std::size_t bytes) const override {
    upload(space, to, from, bytes);
  }
  void upload(Space space, void* to, const void* from, std::size_t bytes) const override {
    if (bytes > 0) {
      check(REPROSPARSE_RUNTIME(MemcpyAsync)(to, from, bytes, REPROSPARSE_RUNTIME(MemcpyDefault),
                                             stream_of(space)),
            "copy");
      fence(space);
    }
  }

  void fence(Space space) const override {
    if (space.device < 0) {
      return exec_of(space).fence("ReproSparse::fence");
    }
    check(REPROSPARSE_RUNTIME(StreamSynchronize)(stream_of(space)), "wait for a stream");
  }

  bool is_captured(Space space) const override {
    REPROSPARSE_RUNTIME(StreamCaptureStatus) status{};
    return succeeded(REPROSPARSE_RUNTIME(StreamIsCapturing)(stream_of(space), &status)) &&
           status != REPROSPARSE_RUNTIME(StreamCaptureStatusNone);
  }

  bool try_to_zero(Space space, void* address, std::size_t bytes) const override {
    return succeeded(REPROSPARSE_RUNTIME(MemsetAsync)(address, 0, bytes, stream_of(space)));
  }

  std::unique_ptr<CallChain> call_chain(Space space) const override {
    return std::make_unique<EventChain>(space);
  }

  std::unique_ptr<Alarm> alarm(Space space) const override {
    return std::make_unique<PinnedAlarm>(space);
  }
};

}  // namespace

Space space_of(const void* instance) {
  static const DeviceBackend backend;
  const Space space{&backend, instance};
  device_of(space);  // Throws if the device has another lane width than the build.
  return space;
}

int current_device() {
  int number = 0;
  check(REPROSPARSE_RUNTIME(GetDevice)(&number), "find a device");
  return number;
}

bool select_device(int number) { return succeeded(REPROSPARSE_RUNTIME(SetDevice)(number)); }

bool can_read(int device, const void* address) {
#if defined(KOKKOS_ENABLE_CUDA)
  cudaPointerAttributes found{};
  constexpr auto pageable_access = cudaDevAttrPageableMemoryAccess;
#else
  hipPointerAttribute_t found{};
  constexpr auto pageable_access = hipDeviceAttributePageableMemoryAccess;
#endif
  const bool is_known = succeeded(REPROSPARSE_RUNTIME(PointerGetAttributes)(&found, address)) &&
                        found.type != REPROSPARSE_RUNTIME(MemoryTypeUnregistered);
  if (device < 0) {
    return !is_known || found.type != REPROSPARSE_RUNTIME(MemoryTypeDevice) ||
           found.hostPointer != nullptr;
  }
  if (is_known) {
    return found.devicePointer != nullptr;
  }
  int reads_all = 0;
  succeeded(REPROSPARSE_RUNTIME(DeviceGetAttribute)(&reads_all, pageable_access, device));
  return reads_all != 0;
}

void launch_kernel(Space space, const char* label, const void* function, Index teams, int team_size,
                   void** arguments, std::size_t dynamic_scratch,
                   [[maybe_unused]] int scratch_percent) {
  const KernelEvent event(exec_of(space), label);
  check(REPROSPARSE_RUNTIME(SetDevice)(device_number(space)), "select the device");
  const dim3 grid(static_cast<unsigned>(teams));
  const dim3 team(hardware_lanes, team_size / hardware_lanes);
#if defined(KOKKOS_ENABLE_CUDA)
  if (dynamic_scratch > 0) {
    check(cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(dynamic_scratch)),
          "grant a kernel its scratch");
  }
#endif
#if defined(KOKKOS_ENABLE_CUDA) && CUDART_VERSION >= 12060
  if (scratch_percent > 0) {
    cudaLaunchAttribute attribute{};
    attribute.id = cudaLaunchAttributePreferredSharedMemoryCarveout;
    attribute.val.sharedMemCarveout = scratch_percent;
    const cudaLaunchConfig_t launch{grid, team, dynamic_scratch, stream_of(space), &attribute, 1};
    return check(cudaLaunchKernelExC(&launch, function, arguments), "launch a kernel");
  }
#endif
  check(REPROSPARSE_RUNTIME(LaunchKernel)(function, grid, team, arguments, dynamic_scratch,
                                          stream_of(space)),
        "launch a kernel");
}

}  // namespace reprosparse::impl::gpu
