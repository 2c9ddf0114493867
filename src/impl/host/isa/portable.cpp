// The inner loops for any CPU.
#include "impl/host/isa/kernel_set.hpp"

namespace reprosparse::impl::host {
namespace {

struct Portable {
  /// SSE2, NEON and VSX all have this width. Elsewhere the compiler emits scalar code.
  static constexpr int vector_bytes = 16;
};

}  // namespace

const Kernels& portable_kernels(ScalarKind scalar) {
  return *visit_scalar(scalar, KernelSets<Portable>{});
}

}  // namespace reprosparse::impl::host
