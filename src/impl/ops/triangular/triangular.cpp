// The triangular solve: a sweep over one triangle of op(A).
#include "reprosparse/detail/ops/triangular.hpp"

#include <optional>
#include <utility>

#include "impl/ops/sweep/ordered_sweep.hpp"
#include "impl/ops/triangular/host/substitute.hpp"

namespace reprosparse::impl {
namespace {

bool solves_forward(const TriangularOptions& options) {
  return (options.triangle == Triangle::lower) != transposes(options.mode);
}

/// The triangle of op(A), whose diagonal is checked.
struct CheckedTriangle {
  ScalarPattern pattern;
  Terms terms;

  CheckedTriangle(Space space, const KnownSquare& a, const TriangularOptions& options)
      : pattern(a.in_scalars(space, transposes(options.mode))),
        terms(space, pattern, solves_forward(options) ? Side::lower : Side::upper,
              !options.unit_diagonal, {a.scalar(), a.planned_values()}) {}
};

OrderedSweep sweep_of(Space space, const CheckedTriangle& triangle, ScalarKind scalar,
                      const TriangularOptions& options, Lifetime lifetime) {
  return {space,
          triangle.terms,
          solves_forward(options),
          {scalar, !options.unit_diagonal, conjugates(options.mode), options.copy_values},
          options.vectors,
          lifetime};
}

class PlannedTriangle final : public detail::TriangularState {
 public:
  PlannedTriangle(Space space, const Matrix& a, detail::Owner owner,
                  const TriangularOptions& options)
      : owner_(std::move(owner)), a_(space, a, Lifetime::plan), one_at_a_time_(space) {
    checked_vectors("TriangularOptions", options.vectors);
    if (a.rows > 0) {
      sweep_ =
          sweep_of(space, CheckedTriangle(space, a_, options), a.scalar, options, Lifetime::plan);
      sweep_->assign(space, a_.planned_values());
    }
    // The plan may now be used on any instance.
    space.backend->fence(space);
  }

  void solve(Space space, const Matrix& a, const Dense& b, const Dense& x) override {
    const void* const values = a_.values_of(space, a);
    a_.check_vectors(b, x, true);
    check_apart(region_of("x", x), "A", a);
    if (sweep_) {
      one_at_a_time_(space, [&] { sweep_->run(space, values, b, x); });
    }
  }

  void update_values(Space space, const Matrix& a) override {
    const void* const values = a_.values_of(space, a);
    if (sweep_) {
      one_at_a_time_(space, [&] { sweep_->assign(space, values); });
    }
  }

  std::size_t memory_bytes() const override { return a_.bytes() + (sweep_ ? sweep_->bytes() : 0); }

 private:
  detail::Owner owner_;
  KnownSquare a_;
  OneAtATime one_at_a_time_;
  std::optional<OrderedSweep> sweep_;
};

/// A single call keeps workspace for at most this many right-hand sides.
constexpr Index most_unplanned_vectors = 16;

void solve_once(Space space, const Matrix& a, const Dense& b, const Dense& x,
                TriangularOptions options) {
  const KnownSquare known(space, a, Lifetime::call);
  known.check_vectors(b, x, true);
  check_apart(region_of("x", x), "A", a);
  if (a.rows == 0) {
    return;
  }
  const CheckedTriangle triangle(space, known, options);
  const void* const values = known.planned_values();
  if (space.backend->is_host()) {
    return host::substitute(space, triangle.terms, options, values, b, x);
  }
  options.copy_values = false;
  options.vectors = static_cast<int>(smaller(larger<Index>(x.cols, 1), most_unplanned_vectors));
  sweep_of(space, triangle, a.scalar, options, Lifetime::call).run(space, values, b, x);
}

}  // namespace
}  // namespace reprosparse::impl

namespace reprosparse::detail {

void triangular_solve(Space space, const Matrix& a, const Dense& b, const Dense& x,
                      const TriangularOptions& options) {
  impl::solve_once(space, a, b, x, options);
}

std::unique_ptr<TriangularState> plan_triangular(Space space, const Matrix& a, Owner owner,
                                                 const TriangularOptions& options) {
  return std::make_unique<impl::PlannedTriangle>(space, a, std::move(owner), options);
}

}  // namespace reprosparse::detail
