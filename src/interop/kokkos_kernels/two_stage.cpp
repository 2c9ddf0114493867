// Two-stage Gauss-Seidel, in which damped Jacobi sweeps stand in for each triangular solve.
//
// With T the strict triangle of the sweep's direction, d the inverse diagonal and r the residual,
// z starts as gamma * d * r. An inner sweep is z = gamma * d * (r - omega * T * z) + (1 - gamma) *
// z. Then x += omega * z. In the compact form, r leaves out T and the diagonal, but for (1 / omega
// - 1) * diag(A) * x, and x = omega * z.
#include "impl/numerics/float_environment.hpp"
#include "impl/numerics/quotient.hpp"
#include "interop/kokkos_kernels/relaxation.hpp"
#include "reprosparse/detail/ops/spmv.hpp"

namespace reprosparse::kokkos_kernels::detail {
namespace {

using core::Lifetime;

struct Weights {
  Number one;
  Number minus_one;
  Number minus_omega;
  Number one_minus_gamma;
  /// Of diag(A) * x in the compact form's residual.
  Number of_diagonal;

  Weights(core::ScalarKind scalar, const Relaxations& sweeps)
      : one(impl::real_number(1, scalar)), minus_one(impl::real_number(-1, scalar)) {
    const impl::FloatEnvironment environment;
    impl::visit_scalar(scalar, [&](auto zero) {
      using Scalar = decltype(zero);
      const auto set = [](Number& number, Scalar value) {
        std::memcpy(number.bytes, &value, sizeof(value));
      };
      const auto unit = impl::one<Scalar>();
      const auto omega = impl::bit_cast<Scalar>(sweeps.omega);
      set(minus_omega, impl::negate(omega));
      set(one_minus_gamma, impl::subtract(unit, impl::bit_cast<Scalar>(sweeps.inner_damping)));
      set(of_diagonal, impl::subtract(impl::divide(unit, omega), unit));
    });
  }
};

class TwoStage final : public Relaxation {
 public:
  TwoStage(Space space, const ScalarEntries& a, core::ScalarKind scalar, bool is_compact)
      : lower_(space, a, scalar, impl::below),
        upper_(space, a, scalar, impl::above),
        ghosts_(space, a, scalar, impl::ghosts),
        diagonals_(space, a, scalar),
        is_compact_(is_compact) {}

  void assign(Space space, const Matrix& a, const std::optional<Dense>& given) override {
    for (const CopiedPart* part : {&lower_, &upper_, &ghosts_}) {
      part->assign(space, a);
    }
    diagonals_.assign(space, a, given);
  }

  void apply(Space space, const Matrix& a, const Dense& b, const Dense& x,
             const Relaxations& sweeps) override {
    const Weights weights(x.scalar, sweeps);
    const impl::Vectors work(space, "ReproSparse::gauss_seidel::work", b.rows, 3 * b.cols, b.scalar,
                             Lifetime::call);
    const Dense r = impl::columns_of(work, 0, b.cols);
    const Dense z = impl::columns_of(work, b.cols, b.cols);
    const Dense inner_r = impl::columns_of(work, 2 * b.cols, b.cols);
    const Dense own_x = first_rows(x, b.rows);
    const Dense inverse = diagonals_.inverse();
    for_each_direction(sweeps, [&](Sweep direction) {
      const CopiedPart& triangle = direction == Sweep::forward ? lower_ : upper_;
      const CopiedPart& other = direction == Sweep::forward ? upper_ : lower_;
      if (is_compact_) {
        add_scaled(space, weights.of_diagonal, diagonals_.diagonal(), own_x, weights.one, b, r);
        other.add_product(space, weights.minus_one, x, r);
        ghosts_.add_product(space, weights.minus_one, x, r);
      } else {
        // Of this call's A, whose values may be newer than the triangles'.
        impl::scale(space, 1.0, b, r);
        core::spmv(space, {weights.minus_one, a, x, weights.one, r}, {});
      }
      add_scaled(space, sweeps.inner_damping, inverse, r, {}, z, z);
      for (int inner = 0; inner < sweeps.inner_count; ++inner) {
        impl::scale(space, 1.0, r, inner_r);
        triangle.add_product(space, weights.minus_omega, z, inner_r);
        add_scaled(space, sweeps.inner_damping, inverse, inner_r, weights.one_minus_gamma, z, z);
      }
      core::update(space, {core::EntryTerm::x,
                           {sweeps.omega},
                           z,
                           {},
                           {is_compact_ ? Number{} : weights.one},
                           own_x,
                           own_x});
    });
  }

 private:
  CopiedPart lower_;
  CopiedPart upper_;
  CopiedPart ghosts_;
  Diagonals diagonals_;
  bool is_compact_;
};

}  // namespace

std::unique_ptr<Relaxation> make_two_stage(Space space, const Matrix& a,
                                           const RelaxationOptions& options) {
  return std::make_unique<TwoStage>(space, ScalarEntries(space, a, false), a.scalar,
                                    options.is_compact);
}

}  // namespace reprosparse::kokkos_kernels::detail
