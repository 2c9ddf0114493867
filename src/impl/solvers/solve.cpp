// `solve` on one device: the checks of its arguments, and each kind of operand as a `LinearMap`.
#include <utility>

#include "impl/numerics/float_environment.hpp"
#include "impl/solvers/krylov/passes.hpp"
#include "impl/solvers/planned_preconditioner.hpp"
#include "reprosparse/detail/ops/spmv.hpp"

namespace reprosparse::impl {
namespace {

using Apply = std::function<void(Space, const Dense&, const Dense&)>;

class FunctionMap final : public LinearMap {
 public:
  explicit FunctionMap(Apply function) : function_(std::move(function)) {}
  void apply(Space space, const Dense& x, const Dense& y) override { function_(space, x, y); }

 private:
  Apply function_;
};

/// A caller's function runs under the caller's floating-point modes.
Apply with_modes(const detail::Callback& callback, const FloatModes& modes) {
  return [&callback, modes](Space /*space*/, const Dense& x, const Dense& y) {
    const FloatEnvironment environment(modes);
    callback(x.data, y.data);
  };
}

void check_system(const detail::SolveOperands& in) {
  const Dense& x = in.x;
  check_scalar("b", in.b.scalar, x.scalar);
  const Matrix* const a = std::get_if<Matrix>(&in.a);
  if (a != nullptr && a->rows != a->cols) {
    fail("A is ", shape_text(a->rows, a->cols), "; it must be square");
  }
  if (a != nullptr && a->rows != x.rows) {
    fail("sizes do not match: A is ", shape_text(a->rows, a->cols), " and x has ", x.rows, " rows");
  }
  if (in.b.rows != x.rows || in.b.cols != 1 || x.cols != 1) {
    fail("sizes do not match: b is ", shape_text(in.b.rows, in.b.cols), " and x is ",
         shape_text(x.rows, x.cols), "; a solve takes one column of each");
  }
  check_writable("x", x);
  check_apart(region_of("x", x), region_of("b", in.b));
  if (a != nullptr) {
    check_scalar("x", x.scalar, x.scalar == wide_kind(a->scalar) ? x.scalar : a->scalar);
    check_apart(region_of("x", x), "A", *a);
  }
}

Apply product_with(Space space, const Matrix& a, const PlannedPreconditioner* preconditioner) {
  if (const auto shared =
          preconditioner != nullptr ? preconditioner->planned_product(space, a) : std::nullopt) {
    return [matrix = *shared](Space on, const Dense& x, const Dense& y) {
      matrix.multiply(on, 1, x, 0, y, y);
    };
  }
  return [&a, plan = std::shared_ptr(detail::plan_spmv(space, a, {}, {}))](Space on, const Dense& x,
                                                                           const Dense& y) {
    plan->apply(on, {real_number(1, x.scalar), a, x, {}, y});
  };
}

SolveResult solve_checked(Space space, const detail::SolveOperands& in, SolveOptions options) {
  const FloatEnvironment environment;
  const FloatModes& modes = environment.before();
  const PlannedPreconditioner* planned = nullptr;
  std::optional<FunctionMap> own_preconditioner;
  LinearMap* preconditioner = nullptr;
  if (const auto* state = std::get_if<detail::PreconditionerState*>(&in.preconditioner)) {
    planned = static_cast<const PlannedPreconditioner*>(*state);
    preconditioner = &planned->method_for(space, in.x);
  } else if (const auto* callback = std::get_if<detail::Callback>(&in.preconditioner)) {
    preconditioner = &own_preconditioner.emplace(with_modes(*callback, modes));
  }
  const Matrix* const matrix = std::get_if<Matrix>(&in.a);
  FunctionMap a(matrix != nullptr ? product_with(space, *matrix, planned)
                                  : with_modes(std::get<detail::Callback>(in.a), modes));
  if (options.monitor) {
    options.monitor = [monitor = options.monitor, &modes](const Iteration& iteration) {
      const FloatEnvironment callers(modes);
      monitor(iteration);
    };
  }
  return solve_in_passes({space, one_device(), a, preconditioner, in.x.rows, in.x.scalar}, in.b,
                         in.x, options,
                         [space](const Dense& x) { return detail::fingerprint(space, x); });
}

}  // namespace
}  // namespace reprosparse::impl

namespace reprosparse::detail {

SolveResult solve(Space space, const SolveOperands& in, const SolveOptions& options) {
  impl::check_system(in);
  return impl::solve_checked(space, in, options);
}

}  // namespace reprosparse::detail
