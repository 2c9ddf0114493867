// What computes an SpMV in mode N or C, once its arguments are checked.
#pragma once

#include <cstddef>
#include <memory>

#include "impl/launch/host/launcher.hpp"

namespace reprosparse::impl {

/// y = alpha * A * x + beta * y, where alpha is not 0 and neither A's arrays nor y are empty.
/// With no plan, A's offsets may start above 0; on a device, they may also end before `a.nnz`.
struct SpmvCall {
  Pattern a;
  const void* values = nullptr;
  /// If present, entry k's value is `values[value_order[k]]`.
  Indices value_order;
  bool conjugate = false;
  Summation summation = Summation::ordered;
  Number alpha;
  Number beta;
  Dense x;
  Dense y;
};

struct SpmvSetup {
  ScalarKind scalar = ScalarKind::real64;
  SpmvOptions options;
  Index longest_row = 0;
};

/// A back end's analysis of one pattern. A call brings that pattern, though maybe in other arrays.
class SpmvKernel {
 public:
  virtual ~SpmvKernel() = default;
  /// Neither allocates nor fences.
  virtual void apply(Space space, const SpmvCall& call) = 0;
  virtual std::size_t memory_bytes() const = 0;
};

/// The products of a matrix's entries with one vector.
template <class Scalar>
struct Terms {
  Indices columns;
  const Scalar* values;
  Indices value_order;
  bool conjugate;
  const Scalar* x;
  Index x_stride;

  REPROSPARSE_INLINE Scalar operator()(Index k) const {
    return multiply(conjugate_if(conjugate, values[value_order.or_identity(k)]),
                    x[columns[k] * x_stride]);
  }
};

/// An SpMV as a body of `sum_rows`.
template <class Value>
struct SpmvBody {
  static constexpr const char* label = "ReproSparse::spmv::direct";
  using Scalar = Value;

  Pattern a;
  const Scalar* values;
  Indices value_order;
  bool conjugate;
  Strided<const Scalar> x;
  Strided<Scalar> y;
  Update<Scalar> update;

  explicit SpmvBody(const SpmvCall& call)
      : a(call.a),
        values(static_cast<const Scalar*>(call.values)),
        value_order(call.value_order),
        conjugate(call.conjugate),
        x(call.x),
        y(call.y),
        update(bit_cast<Scalar>(call.alpha), bit_cast<Scalar>(call.beta)) {}

  REPROSPARSE_INLINE Range entries(Index row) const { return {a.offsets[row], a.offsets[row + 1]}; }
  REPROSPARSE_INLINE Terms<Scalar> terms(Index /*row*/, Index vector) const {
    return {a.columns, values, value_order, conjugate, &x(0, vector), x.row_stride};
  }
  REPROSPARSE_INLINE void store(Index row, Index vector, Scalar sum) const {
    update(sum, y(row, vector));
  }
};

template <class Launcher>
void run_spmv(const Launcher& launcher, const SpmvCall& call) {
  visit_scalar(call.x.scalar, [&](auto zero) {
    const SpmvBody<decltype(zero)> body(call);
    const RowCounts counts{call.a.rows, call.a.nnz, call.x.cols};
    call.summation == Summation::exact
        ? launcher.template sum_rows<Summation::exact>(counts, body)
        : launcher.template sum_rows<Summation::ordered>(counts, body);
  });
}

/// Null where a plan would gain nothing.
template <class Launcher>
std::unique_ptr<SpmvKernel> plan_spmv(const Launcher& /*launcher*/, const Pattern& /*a*/,
                                      const SpmvSetup& /*setup*/) {
  return nullptr;
}

// The tuned kernels, which take the place of those two.

namespace host {
void run_spmv(const Launcher& launcher, const SpmvCall& call);
std::unique_ptr<SpmvKernel> plan_spmv(const Launcher& launcher, const Pattern& a,
                                      const SpmvSetup& setup);
}  // namespace host

namespace gpu {
template <class Gpu>
struct Launcher;

template <class Gpu, class Scalar>
struct TypedSpmv {
  static void run(Space space, const SpmvCall& call);
  static std::unique_ptr<SpmvKernel> plan(Space space, const Pattern& a, const SpmvSetup& setup);
};

template <class Gpu>
void run_spmv(const Launcher<Gpu>& launcher, const SpmvCall& call) {
  visit_scalar(call.x.scalar,
               [&](auto zero) { TypedSpmv<Gpu, decltype(zero)>::run(launcher.space, call); });
}

template <class Gpu>
std::unique_ptr<SpmvKernel> plan_spmv(const Launcher<Gpu>& launcher, const Pattern& a,
                                      const SpmvSetup& setup) {
  return visit_scalar(setup.scalar, [&](auto zero) {
    return TypedSpmv<Gpu, decltype(zero)>::plan(launcher.space, a, setup);
  });
}
}  // namespace gpu

}  // namespace reprosparse::impl
