// An execution space's memory, copies and threads. Kernels are launched through launch/launch.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "impl/runtime/operands.hpp"

namespace reprosparse::impl {

/// A GPU's runtime has failed.
class DeviceError : public Error {
 public:
  using Error::Error;
};

/// Uninitialised memory of a back end, aligned to at least 16 bytes.
struct Buffer {
  std::shared_ptr<void> memory;
  std::size_t bytes = 0;

  template <class T>
  T* as() const {
    return static_cast<T*>(memory.get());
  }
};

/// An index array that the library owns.
struct IndexBuffer {
  Buffer buffer;
  bool wide = false;

  Indices view() const { return {buffer.memory.get(), wide}; }
  Indices view_or(Indices other) const { return buffer.memory ? view() : other; }
};

/// What `reprosparse info` tells about a back end.
struct BackendInfo {
  /// The device's name, or the CPU instruction set in use.
  std::string device;
  /// Such as "sm_90" or "gfx90a:xnack-"; empty on a host.
  std::string architecture;
  /// Lanes of a warp or wavefront; 0 on a host.
  int lanes = 0;
  bool independent_threads = false;
  /// Threads that a host instance runs; 0 on a device.
  int threads = 0;
  /// Of a GPU's last-level cache; otherwise 0.
  std::size_t cache_bytes = 0;
  /// A GPU's multiprocessors or compute units, and the scratch that one team may have there.
  int units = 0;
  std::size_t most_scratch_bytes = 0;
};

/// A borrowed function of a worker's number. Unlike `std::function`, it never allocates.
struct Job {
  void (*run)(const void* context, int worker) = nullptr;
  const void* context = nullptr;

  void operator()(int worker) const { run(context, worker); }
};

/// Makes calls follow one another on a device, whichever instances they are queued on.
class CallChain {
 public:
  virtual ~CallChain() = default;
  /// These come before and after a call's work. Neither waits on the host.
  virtual void begin(Space space) = 0;
  virtual void end(Space space) = 0;
};

/// A flag that a kernel raises, and that the host reads without waiting for later work.
class Alarm {
 public:
  virtual ~Alarm() = default;
  /// For a kernel to write. It starts at 0.
  virtual int* flag() = 0;
  /// Notes the work that is queued so far.
  virtual void mark(Space space) = 0;
  /// Waits for that work.
  virtual bool is_raised_by_mark() = 0;
};

/// Stateless; the instance travels in `Space`. Work is queued on that instance in call order.
class Backend {
 public:
  virtual ~Backend() = default;

  /// The execution space's name, in lower case.
  virtual const char* name() const = 0;
  virtual BackendInfo info(Space space) const = 0;
  /// Whether the kernels of launch/host run here. A call has then done its work when it returns.
  virtual bool is_host() const = 0;
  /// The threads that run at once, at least 1. A host's runtime may grant fewer.
  virtual int concurrency(Space space) const = 0;

  /// Throws `OutOfMemory`. A buffer of `Lifetime::call` must go before the call returns; work that
  /// is already queued can still use it. A buffer of no bytes is null.
  virtual Buffer allocate(Space space, const char* label, std::size_t bytes,
                          Lifetime lifetime) const = 0;
  /// These copy from the host and to it, and wait.
  virtual void upload(Space space, void* to, const void* from, std::size_t bytes) const = 0;
  virtual void download(Space space, void* to, const void* from, std::size_t bytes) const = 0;
  virtual void fence(Space space) const = 0;
  /// Whether work is being recorded as a graph, and so cannot be waited for.
  virtual bool is_captured(Space /*space*/) const { return false; }
  /// Queues the zeroing of some bytes, if the runtime has a quicker way than a kernel.
  virtual bool try_to_zero(Space /*space*/, void* /*address*/, std::size_t /*bytes*/) const {
    return false;
  }

  /// Null where no kernel waits for another's results.
  virtual std::unique_ptr<CallChain> call_chain(Space /*space*/) const { return nullptr; }

  /// Null where the host cannot wait for a part of the queue.
  virtual std::unique_ptr<Alarm> alarm(Space /*space*/) const { return nullptr; }

  /// Calls `job(w)` on the host for every w below `workers`, and waits. The calls may overlap or
  /// follow one another, so none may wait for another.
  virtual void run_workers(Space /*space*/, const char* /*label*/, int workers, Job job) const {
    for (int worker = 0; worker < workers; ++worker) {
      job(worker);
    }
  }
};

/// The default instance of each execution space: Serial, the host's threads, then the device.
/// Kokkos must be initialised.
std::vector<Space> default_spaces();

/// `count` elements of `size` bytes. A total that would wrap around is out of memory too.
inline Buffer allocate(Space space, const char* label, Index count, std::size_t size,
                       Lifetime lifetime) {
  constexpr std::size_t most_bytes = std::numeric_limits<std::ptrdiff_t>::max();
  if (static_cast<std::size_t>(count) > most_bytes / size) {
    throw OutOfMemory(label, most_bytes);
  }
  return space.backend->allocate(space, label, static_cast<std::size_t>(count) * size, lifetime);
}

template <class T>
Buffer allocate(Space space, const char* label, Index count, Lifetime lifetime) {
  return allocate(space, label, count, sizeof(T), lifetime);
}

/// `count` indices, just wide enough for values up to `largest`.
inline IndexBuffer allocate_indices(Space space, const char* label, Index count, Index largest,
                                    Lifetime lifetime) {
  const bool wide = largest > largest_int32;
  return {allocate(space, label, count, wide ? 8 : 4, lifetime), wide};
}

template <class T>
T read(Space space, const T* address) {
  T value{};
  space.backend->download(space, &value, address, sizeof(T));
  return value;
}

inline Index read(Space space, Indices array, Index i) {
  return array.wide ? read(space, static_cast<const std::int64_t*>(array.data) + i)
                    : read(space, static_cast<const std::int32_t*>(array.data) + i);
}

}  // namespace reprosparse::impl
