// Keeps a device's plain allocations between calls, where the runtime's stream-ordered pool is not
// used. A block can be given back while kernels still use it: its next user's stream waits for
// them.
#pragma once

#include <cstddef>
#include <list>
#include <mutex>

namespace reprosparse::impl::gpu {

/// A `Runtime` has the types `Stream` and `Event`, and
///   allocate(bytes)          null if there is no memory
///   free(address)            waits for the device
///   record(stream, &event)   false if it fails
///   wait(stream, event)      makes later work on the stream wait; false if it fails
///   destroy(event)
template <class Runtime>
class BlockCache {
 public:
  using Stream = typename Runtime::Stream;

  struct Block {
    void* address = nullptr;
    std::size_t bytes = 0;
  };

  explicit BlockCache(std::size_t most_bytes, Runtime runtime = {})
      : most_bytes_(most_bytes), runtime_(runtime) {}

  /// A new allocation, if need be in the place of the kept ones. Null if there is no memory.
  void* allocate(std::size_t bytes) {
    if (void* const address = runtime_.allocate(bytes)) {
      return address;
    }
    clear();
    return runtime_.allocate(bytes);
  }

  /// The smallest kept block of up to twice the size, or else a new one.
  Block take(Stream stream, std::size_t bytes) {
    {
      const std::lock_guard lock(mutex_);
      auto best = kept_.end();
      for (auto kept = kept_.begin(); kept != kept_.end(); ++kept) {
        const std::size_t size = kept->block.bytes;
        if (bytes <= size && size / 2 <= bytes &&
            (best == kept_.end() || size < best->block.bytes)) {
          best = kept;
        }
      }
      if (best != kept_.end() && runtime_.wait(stream, best->last_use)) {
        return remove(best);
      }
    }
    return {allocate(bytes), bytes};
  }

  void give_back(Stream stream, Block block) {
    typename Runtime::Event last_use{};
    if (block.bytes > most_bytes_ || !runtime_.record(stream, &last_use)) {
      return runtime_.free(block.address);
    }
    const std::lock_guard lock(mutex_);
    kept_.push_back({block, last_use});
    kept_bytes_ += block.bytes;
    while (kept_bytes_ > most_bytes_ || kept_.size() > most_blocks) {
      runtime_.free(remove(kept_.begin()).address);
    }
  }

  void clear() {
    const std::lock_guard lock(mutex_);
    while (!kept_.empty()) {
      runtime_.free(remove(kept_.begin()).address);
    }
  }

 private:
  /// Several times what one call uses. It keeps the search short.
  static constexpr std::size_t most_blocks = 128;

  struct Kept {
    Block block;
    typename Runtime::Event last_use;
  };

  Block remove(typename std::list<Kept>::iterator kept) {
    const Block block = kept->block;
    runtime_.destroy(kept->last_use);
    kept_bytes_ -= block.bytes;
    kept_.erase(kept);
    return block;
  }

  std::size_t most_bytes_;
  Runtime runtime_;
  std::mutex mutex_;
  /// The oldest first.
  std::list<Kept> kept_;
  std::size_t kept_bytes_ = 0;
};

}  // namespace reprosparse::impl::gpu
