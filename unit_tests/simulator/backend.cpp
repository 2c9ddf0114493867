// The library's GPU kernels on the simulator. This file is compiled once for each lane width.
#include "impl/gpu/backend.hpp"

#include <cstring>
#include <new>

#include "impl/gpu/all_kernels.hpp"
#include "simulator/gpu.hpp"

namespace reprosparse::simulator {
namespace {

constexpr int lanes = REPROSPARSE_SIMULATED_LANES;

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
};

}  // namespace

template <>
const impl::Backend& backend<lanes>() {
  static const SimulatedBackend instance;
  return instance;
}

}  // namespace reprosparse::simulator
