// The inner loops for any CPU.
#include "impl/host/isa/all_loops.hpp"

namespace reprosparse::impl::host {
namespace {

struct Portable {
  /// SSE2, NEON and VSX all have this width. Elsewhere the compiler emits scalar code.
  static constexpr int vector_bytes = 16;
  static constexpr bool has_fast_gather = false;
};

}  // namespace

Loops portable_loops(ScalarKind scalar) { return visit_scalar(scalar, AllLoops<Portable>{}); }

}  // namespace reprosparse::impl::host
