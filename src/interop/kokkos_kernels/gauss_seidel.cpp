// Kokkos Kernels' Gauss-Seidel. Its step for a row is x += omega * d * (b - A * x), where d is the
// inverse of the diagonal, or of one that the caller gives.
#include "reprosparse/detail/ops/gauss_seidel.hpp"

#include "interop/kokkos_kernels/planned_arrays.hpp"
#include "interop/kokkos_kernels/relaxation.hpp"
#include "reprosparse/detail/ops/entries.hpp"

namespace reprosparse::kokkos_kernels::detail {
namespace {

using core::Lifetime;

std::unique_ptr<core::GaussSeidelState> plan_sweeps(Space space, Matrix a, Ordering ordering) {
  GaussSeidelOptions options;
  options.ordering = ordering;
  options.copy_values = true;
  a.values = nullptr;
  return core::plan_gauss_seidel(space, a, {}, options);
}

/// For a square A with its own diagonal, that is the core's sweep.
class PlainSweeps final : public Relaxation {
 public:
  PlainSweeps(Space space, const Matrix& a, Ordering ordering)
      : plan_(plan_sweeps(space, a, ordering)) {}

  void assign(Space space, const Matrix& a, const std::optional<Dense>& /*inverse*/) override {
    plan_->update_values(space, a);
  }

  void apply(Space space, const Matrix& a, const Dense& b, const Dense& x,
             const Relaxations& sweeps) override {
    plan_->apply(space, a, b, x, sweeps.direction, sweeps.count, sweeps.omega);
  }

 private:
  std::unique_ptr<core::GaussSeidelState> plan_;
};

/// A missing diagonal entry is 0. The further columns move to the right-hand side. With a given d,
/// the rows are scaled by it and get a unit diagonal, and x - d * diag(A) * x moves there too: a
/// sweep in one direction changes an entry of x only in that entry's own step.
class AdaptedSweeps final : public Relaxation {
 public:
  AdaptedSweeps(Space space, const ScalarEntries& a, core::ScalarKind scalar, bool has_inverse,
                const RelaxationOptions& options)
      : square_(space, a, scalar,
                impl::new_diagonal | (has_inverse ? impl::below | impl::above : impl::square)),
        ghosts_(space, a, scalar, impl::ghosts),
        plan_(plan_sweeps(space, square_.matrix(), options.ordering)),
        is_compact_(options.is_compact) {
    if (has_inverse) {
      given_.emplace(space, a, scalar);
    }
  }

  void assign(Space space, const Matrix& a, const std::optional<Dense>& inverse) override {
    square_.assign(space, a);
    ghosts_.assign(space, a);
    if (inverse && given_) {
      given_->assign(space, a, inverse);
      core::scale_rows(space, *inverse, square_.matrix());
      square_.set_ones(space);
    }
    plan_->update_values(space, square_.matrix());
  }

  void apply(Space space, const Matrix& /*a*/, const Dense& b, const Dense& x,
             const Relaxations& sweeps) override {
    const Number one = impl::real_number(1, x.scalar);
    const Number minus_one = impl::real_number(-1, x.scalar);
    const auto vectors = [&] {
      return impl::Vectors(space, "ReproSparse::gauss_seidel::b", b.rows, b.cols, b.scalar,
                           Lifetime::call);
    };
    const Dense own_x = first_rows(x, b.rows);
    const impl::Vectors rest = vectors();
    impl::scale(space, 1.0, b, rest);
    ghosts_.add_product(space, minus_one, x, rest);
    if (!given_) {
      return plan_->apply(space, square_.matrix(), rest, own_x, sweeps.direction, sweeps.count,
                          sweeps.omega);
    }
    const impl::Vectors scaled = vectors();
    for_each_direction(sweeps, [&](Sweep direction) {
      if (is_compact_) {
        impl::scale(space, 1.0, given_->inverse(), rest, scaled);
      } else {
        add_scaled(space, minus_one, given_->diagonal(), own_x, one, rest, scaled);
        add_scaled(space, one, given_->inverse(), scaled, one, own_x, scaled);
      }
      plan_->apply(space, square_.matrix(), scaled, own_x, direction, 1, sweeps.omega);
    });
  }

 private:
  CopiedPart square_;
  CopiedPart ghosts_;
  std::unique_ptr<core::GaussSeidelState> plan_;
  bool is_compact_;
  // Only with a given d.
  std::optional<Diagonals> given_;
};

std::unique_ptr<Relaxation> make_method(Space space, const Matrix& a, bool has_inverse,
                                        const RelaxationOptions& options) {
  if (options.is_two_stage) {
    return make_two_stage(space, a, options);
  }
  const ScalarEntries entries(space, a, options.has_values_by_rows);
  if (a.rows == a.cols && !has_inverse && !options.has_values_by_rows &&
      impl::Part::is_whole(space, entries.pattern(), impl::square | impl::new_diagonal)) {
    return std::make_unique<PlainSweeps>(space, a, options.ordering);
  }
  return std::make_unique<AdaptedSweeps>(space, entries, a.scalar, has_inverse, options);
}

void require_rows(const char* name, const Dense& x, std::int64_t needed) {
  if (x.rows < needed) {
    impl::fail("KokkosSparse's Gauss-Seidel: ", name, " has ", x.rows, " rows, but needs ", needed);
  }
}

}  // namespace

struct GaussSeidel::Plan {
  impl::PlannedArrays arrays;
  RelaxationOptions options;
  bool has_inverse;
  std::unique_ptr<Relaxation> method;

  bool suits(const RelaxationOptions& wanted) const {
    return options.ordering == wanted.ordering &&
           options.has_values_by_rows == wanted.has_values_by_rows &&
           options.is_compact == wanted.is_compact && options.is_two_stage == wanted.is_two_stage;
  }
};

GaussSeidel::GaussSeidel() = default;
GaussSeidel::~GaussSeidel() = default;

void GaussSeidel::numeric(Space space, const Matrix& a, const std::optional<Dense>& inverse,
                          const RelaxationOptions& options) {
  if (a.rows == 0) {
    return;
  }
  if (a.cols < a.rows) {
    impl::fail("KokkosSparse's Gauss-Seidel: A is ", impl::shape_text(a.rows, a.cols),
               "; it needs at least as many columns as rows");
  }
  if (inverse) {
    require_rows("the inverse diagonal", *inverse, a.rows);
  }
  const bool has_inverse = inverse.has_value();
  if (!plan_ || !plan_->suits(options) || plan_->has_inverse != has_inverse ||
      !plan_->arrays.holds(space, a)) {
    plan_ = std::make_unique<Plan>(
        Plan{{space, a}, options, has_inverse, make_method(space, a, has_inverse, options)});
  }
  plan_->method->assign(space, a, inverse);
  space.backend->fence(space);
}

void GaussSeidel::apply(Space space, const Matrix& a, const Dense& b, const Dense& x,
                        const RelaxationOptions& options, const Relaxations& sweeps) {
  if (a.rows == 0) {
    return;
  }
  require_rows("the right-hand side", b, a.rows);
  require_rows("x", x, a.cols);
  const Dense all_x = first_rows(x, a.cols);
  Dense own_b = first_rows(b, a.rows);
  // A given diagonal cannot be had again, so its plan serves any arrays of the same shape.
  const auto serves = [&](const Matrix& planned) {
    return plan_->has_inverse ? planned.rows == a.rows && planned.cols == a.cols
                              : plan_->arrays.has_addresses(space, a);
  };
  if (!plan_ || !serves(plan_->arrays.matrix())) {
    numeric(space, a, std::nullopt, options);
  }
  impl::Vectors copy;
  if (b.data == x.data) {
    copy = {space, "ReproSparse::gauss_seidel::b", a.rows, b.cols, b.scalar, Lifetime::call};
    impl::scale(space, 1.0, own_b, copy);
    own_b = copy;
  }
  if (sweeps.starts_from_zero) {
    impl::scale(space, 0.0, all_x, all_x);
  }
  plan_->method->apply(space, a, own_b, all_x, sweeps);
}

}  // namespace reprosparse::kokkos_kernels::detail
