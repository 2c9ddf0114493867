// The library's GPU kernels on the simulator. This file is compiled once for each lane width.
#include "impl/gpu/backend.hpp"

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>
#include <vector>

#include "impl/gpu/all_kernels.hpp"
#include "simulator/gpu.hpp"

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
  impl::Sorted sorted{
      impl::allocate_indices(space, "ReproSparse::sort::keys", count, bound, lifetime),
      impl::allocate_indices(space, "ReproSparse::sort::order", count, count, lifetime)};
  for (Index k = 0; k < count; ++k) {
    sorted.keys.view().set(k, pairs[k].first);
    sorted.order.view().set(k, pairs[k].second);
  }
  return sorted;
}

class SimulatedBackend final : public impl::gpu::Backend<Gpu<lanes>> {
 public:
  const char* name() const override { return lanes == 32 ? "simulator32" : "simulator64"; }
  impl::BackendInfo info(Space /*space*/) const override {
    return {"lane simulator", "", lanes, true, 0};
  }

  impl::Buffer allocate(Space /*space*/, const char* label, std::size_t bytes,
                        impl::Lifetime /*lifetime*/) const override {
    void* const memory = operator new(bytes, std::nothrow);
    if (memory == nullptr) {
      throw OutOfMemory(label, bytes);
    }
    std::memset(memory, poison, bytes);
    return {{memory, [](void* address) { operator delete(address); }}, bytes};
  }

  void copy(Space /*space*/, void* to, const void* from, std::size_t bytes) const override {
    if (bytes > 0) {
      std::memcpy(to, from, bytes);
    }
  }

  void fence(Space /*space*/) const override {}

  impl::Sorted sort(Space space, impl::Indices keys, Index count, Index bound,
                    impl::Lifetime lifetime) const override {
    return count <= longest_simulated_sort ? Backend::sort(space, keys, count, bound, lifetime)
                                           : plain_sort(space, keys, count, bound, lifetime);
  }
};

}  // namespace

template <>
const impl::Backend& backend<lanes>() {
  static const SimulatedBackend instance;
  return instance;
}

}  // namespace reprosparse::simulator
