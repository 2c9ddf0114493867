// Reductions, fingerprints and validation for C.
#include "reprosparse/detail/ops/reductions.hpp"

#include "interop/c/call.hpp"

namespace reprosparse::c {
namespace {

using detail::Reduction;

static_assert(REPROSPARSE_SUM == static_cast<int>(Reduction::sum) &&
              REPROSPARSE_NORM1 == static_cast<int>(Reduction::norm1) &&
              REPROSPARSE_NORM2 == static_cast<int>(Reduction::norm2));

void reduce_into(Space space, Reduction kind, const Dense& x, const Dense& y, void* results,
                 int memory) {
  if (memory != REPROSPARSE_ON_HOST &&
      (memory != REPROSPARSE_ON_DEVICE || space.backend->is_host())) {
    fail("the results' memory is ", memory, ", which is neither the host's nor the space's");
  }
  const bool is_norm = kind != Reduction::dot && kind != Reduction::sum;
  const ScalarKind scalar = is_norm ? impl::real_kind(x.scalar) : x.scalar;
  const bool is_on_device = memory == REPROSPARSE_ON_DEVICE;
  const Dense values = dense_from(is_on_device ? space : space_from(nullptr), "the result",
                                  reprosparse_vector(constant_of(scalar), x.cols, results));
  if (!is_on_device) {
    return detail::reduce(space, kind, x, y, {values, false}, nullptr);
  }
  // With this, the call need not wait for the device.
  const detail::Scratch scratch = detail::allocate_scratch(space, Lifetime::call);
  detail::reduce(space, kind, x, y, {values, true}, &scratch);
}

}  // namespace
}  // namespace reprosparse::c

namespace rc = reprosparse::c;
namespace detail = reprosparse::detail;

int reprosparse_dot(const reprosparse_space* space, reprosparse_dense x, reprosparse_dense y,
                    void* results, int results_memory) {
  return rc::Call::run(space, [&](rc::Call& call) {
    rc::reduce_into(call.space(), detail::Reduction::dot, call.dense("x", x), call.dense("y", y),
                    results, results_memory);
  });
}

int reprosparse_reduce(const reprosparse_space* space, int reduction, reprosparse_dense x,
                       void* results, int results_memory) {
  return rc::Call::run(space, [&](rc::Call& call) {
    if (reduction < REPROSPARSE_SUM || reduction > REPROSPARSE_NORM_INF) {
      rc::fail("the reduction is ", reduction, ", which is none of its constants");
    }
    const rc::Dense vectors = call.dense("x", x);
    rc::reduce_into(call.space(), static_cast<detail::Reduction>(reduction), vectors, vectors,
                    results, results_memory);
  });
}

int reprosparse_validate(const reprosparse_space* space, const reprosparse_matrix* a) {
  return rc::Call::run(
      space, [&](rc::Call& call) { detail::validate(call.space(), call.matrix("A", a)); });
}

int reprosparse_matrix_fingerprint(const reprosparse_space* space, const reprosparse_matrix* a,
                                   uint64_t* fingerprint) {
  return rc::Call::run(space, [&](rc::Call& call) {
    rc::required("the place for the fingerprint", fingerprint) =
        detail::fingerprint(call.space(), call.valid_matrix("A", a));
  });
}

int reprosparse_dense_fingerprint(const reprosparse_space* space, reprosparse_dense x,
                                  uint64_t* fingerprint) {
  return rc::Call::run(space, [&](rc::Call& call) {
    rc::required("the place for the fingerprint", fingerprint) =
        detail::fingerprint(call.space(), call.dense("x", x));
  });
}
