// The simulator as a back end. This file is compiled once for each lane width.
#include <algorithm>
#include <cstring>
#include <new>
#include <utility>
#include <vector>

#include "device_launcher.hpp"

namespace reprosparse::simulator {
namespace {

constexpr int lanes = REPROSPARSE_SIMULATED_LANES;

/// The radix sort costs a hundred fiber switches a key. By this length it has taken all its paths,
/// so the large matrices that other kernels need are sorted plainly.
constexpr Index longest_simulated_sort = 40'000;

impl::Sorted plain_sort(Space space, impl::Indices keys, Index count, Index bound,
                        impl::Lifetime lifetime) {
  std::vector<std::pair<Index, Index>> pairs(count);
  for (Index k = 0; k < count; ++k) {
    pairs[k] = {keys[k], k};
  }
  std::sort(pairs.begin(), pairs.end());
  impl::Sorted sorted = impl::Sorted::allocate(space, count, bound, lifetime);
  for (Index k = 0; k < count; ++k) {
    sorted.keys.view().set(k, pairs[k].first);
    sorted.order.view().set(k, pairs[k].second);
  }
  return sorted;
}

/// A kernel has run when its launch returns.
class PlainAlarm final : public impl::Alarm {
 public:
  int* flag() override { return &flag_; }
  void mark(Space /*space*/) override {}
  bool is_raised_by_mark() override { return flag_ != 0; }

 private:
  int flag_ = 0;
};

class SimulatedBackend final : public impl::Backend {
 public:
  const char* name() const override { return lanes == 32 ? "simulator32" : "simulator64"; }
  impl::BackendInfo info(Space /*space*/) const override {
    return {"lane simulator",
            "",
            lanes,
            true,
            0,
            std::size_t{1} << 20,
            2,
            Gpu<lanes>::most_scratch_bytes};
  }

  bool is_host() const override { return false; }
  int concurrency(Space /*space*/) const override { return 3 * 256; }

  impl::Buffer allocate(Space /*space*/, const char* label, std::size_t bytes,
                        impl::Lifetime /*lifetime*/) const override {
    if (bytes == 0) {
      return {};
    }
    void* const memory = operator new(bytes, std::nothrow);
    if (memory == nullptr) {
      throw OutOfMemory(label, bytes);
    }
    std::memset(memory, poison, bytes);
    return {{memory, [](void* address) { operator delete(address); }}, bytes};
  }

  void download(Space space, void* to, const void* from, std::size_t bytes) const override {
    upload(space, to, from, bytes);
  }
  void upload(Space /*space*/, void* to, const void* from, std::size_t bytes) const override {
    if (bytes > 0) {
      std::memcpy(to, from, bytes);
    }
  }

  void fence(Space /*space*/) const override {}

  std::unique_ptr<impl::Alarm> alarm(Space /*space*/) const override {
    return std::make_unique<PlainAlarm>();
  }
};

}  // namespace

detail::Space space_of(const Device& device) {
  static const SimulatedBackend backend;
  return {&backend, &device};
}

}  // namespace reprosparse::simulator

namespace reprosparse::impl {

template <>
Sorted DeviceLauncher::sort(Indices keys, Index count, Index bound, Lifetime lifetime) const {
  return count <= simulator::longest_simulated_sort
             ? gpu::radix_sort<DeviceGpu>(space, keys, gpu::Stretches::of(count), bound, lifetime)
             : simulator::plain_sort(space, keys, count, bound, lifetime);
}

}  // namespace reprosparse::impl
