// Conjugate gradients. A and the preconditioner may each be positive or negative definite: what
// ends a pass is a quadratic form that changes its sign.
#include "impl/launch/launch.hpp"
#include "impl/solvers/krylov/method.hpp"

namespace reprosparse::impl {
namespace {

template <class Scalar>
struct CgScalars {
  Scalar alpha;
  Scalar minus_alpha;
  Scalar beta;
  /// r . z and p . A p
  RealOf<Scalar> rho;
  RealOf<Scalar> curvature;
};

/// The dot that has just been added.
enum class CgDot { r_z, p_ap, r_r };

template <class Scalar>
struct UpdateCg {
  static constexpr const char* label = "ReproSparse::cg::scalars";
  using Real = RealOf<Scalar>;
  CgDot dot;
  bool is_first;
  /// With no preconditioner, r . r serves as the next r . z.
  bool z_is_r;
  LongAccumulator* sums;
  CgScalars<Scalar>* scalars;
  Progress* progress;

  REPROSPARSE_INLINE void operator()(Index /*only*/) const {
    const Real value = real_part(take<Scalar>(sums));
    CgScalars<Scalar>& s = *scalars;
    if (dot == CgDot::p_ap) {
      const bool goes_on = keeps_sign(value, s.curvature, Halt::indefinite_matrix);
      s.alpha = from_real<Scalar>(goes_on ? divide(s.rho, value) : 0);
      s.minus_alpha = negate(s.alpha);
      s.curvature = value;
      return;
    }
    if (dot == CgDot::r_r) {
      progress->finish_step(widen(square_root(value)));
    }
    if (dot == CgDot::r_z || z_is_r) {
      const bool goes_on = keeps_sign(value, s.rho, Halt::indefinite_preconditioner);
      s.beta =
          from_real<Scalar>(goes_on && (!is_first || dot == CgDot::r_r) ? divide(value, s.rho) : 0);
      s.rho = value;
    }
  }

 private:
  REPROSPARSE_INLINE bool keeps_sign(Real value, const Real& last, Halt otherwise) const {
    if (progress->can_divide_by(value, otherwise) && !is_first &&
        (widen(value) < 0) != (widen(last) < 0)) {
      progress->halt = otherwise;
    }
    return progress->runs();
  }
};

template <class Scalar>
class Cg final : public KrylovMethod {
 public:
  Cg(const KrylovSystem& system, Progress* progress)
      : KrylovMethod(system, progress, 1),
        vectors_(system.vectors(4)),
        scalars_(allocate<CgScalars<Scalar>>(system.space, "ReproSparse::solve::scalars", 1,
                                             Lifetime::call)) {}

  Dense residual() const override { return vectors_[0]; }
  Dense spare() const override { return vectors_[1]; }
  Dense correction(int /*steps*/) override { return vectors_[2]; }

  void step(int number, double /*first_norm*/) override {
    const Space space = system_.space;
    const CgScalars<Scalar>* const s = scalars_.as<CgScalars<Scalar>>();
    const Dense r = residual();
    const Dense p = vectors_[3];
    const Dense ap = spare();
    const Dense x = correction(number);
    const Dense z = system_.precondition(r, spare());
    if (system_.preconditioner != nullptr || number == 0) {
      update(CgDot::r_z, number, r, z);
    }
    combine(space, 1.0, z, &s->beta, p, p);
    system_.a.apply(space, p, ap);
    update(CgDot::p_ap, number, p, ap);
    combine(space, &s->alpha, p, number == 0 ? 0.0 : 1.0, x, x);
    combine(space, &s->minus_alpha, ap, 1.0, r, r);
    update(CgDot::r_r, number, r, r);
  }

 private:
  void update(CgDot dot, int step, const Dense& x, const Dense& y) const {
    dots_.add(x, y);
    for_each(system_.space, 1,
             UpdateCg<Scalar>{dot, step == 0, system_.preconditioner == nullptr, dots_.sums(),
                              scalars_.as<CgScalars<Scalar>>(), progress_});
  }

  Vectors vectors_;
  Buffer scalars_;
};

}  // namespace

std::unique_ptr<KrylovMethod> make_cg(const KrylovSystem& system, Progress* progress) {
  return make_method<Cg>(system, progress);
}

}  // namespace reprosparse::impl
