// BiCGStab, with the preconditioner on the right. The shadow residual is the first of the pass.
#include "impl/launch/launch.hpp"
#include "impl/solvers/krylov/method.hpp"

namespace reprosparse::impl {
namespace {

template <class Scalar>
struct BicgstabScalars {
  Scalar rho;
  Scalar beta;
  Scalar alpha;
  Scalar minus_alpha;
  Scalar omega;
  Scalar minus_omega;
};

/// The dots that have just been added.
enum class BicgstabDots { shadow_r, shadow_v, both_with_t, both_with_r };

template <class Scalar>
struct UpdateBicgstab {
  static constexpr const char* label = "ReproSparse::bicgstab::scalars";
  BicgstabDots dots;
  LongAccumulator* sums;
  BicgstabScalars<Scalar>* scalars;
  Progress* progress;

  REPROSPARSE_INLINE void operator()(Index /*only*/) const {
    Scalar values[2];
    REPROSPARSE_NO_UNROLL
    for (int column = 0; column < 2; ++column) {
      values[column] = take<Scalar>(sums, column);
    }
    const Scalar first = values[0];
    const Scalar second = values[1];
    BicgstabScalars<Scalar>& s = *scalars;
    if (dots == BicgstabDots::shadow_r) {
      s.rho = first;
    } else if (dots == BicgstabDots::shadow_v) {
      s.alpha = progress->can_divide_by(first, Halt::breakdown) ? divide(s.rho, first) : Scalar{};
      s.minus_alpha = negate(s.alpha);
    } else if (dots == BicgstabDots::both_with_t) {
      // t is 0 if the first half of the step has left no residual.
      const bool moves = progress->can_divide_by(second, Halt::none) && !is_zero(second);
      s.omega = moves ? divide(conjugate_if(true, first), second) : Scalar{};
      s.minus_omega = negate(s.omega);
    } else {
      progress->finish_step(widen(square_root(real_part(second))));
      const bool goes_on = progress->can_divide_by(s.omega, Halt::breakdown) &&
                           progress->can_divide_by(first, Halt::breakdown);
      s.beta = goes_on ? multiply(divide(first, s.rho), divide(s.alpha, s.omega)) : Scalar{};
      s.rho = first;
    }
  }
};

template <class Scalar>
class Bicgstab final : public KrylovMethod {
 public:
  Bicgstab(const KrylovSystem& system, Progress* progress)
      : KrylovMethod(system, progress, 2),
        vectors_(system.vectors(system.preconditioner == nullptr ? preconditioned : all_columns)),
        scalars_(allocate<BicgstabScalars<Scalar>>(system.space, "ReproSparse::solve::scalars", 1,
                                                   Lifetime::call)) {}

  Dense residual() const override { return vectors_[r]; }
  Dense spare() const override { return vectors_[t]; }
  Dense correction(int /*steps*/) override { return vectors_[x]; }

  void step(int number, double /*first_norm*/) override {
    const Space space = system_.space;
    const BicgstabScalars<Scalar>* const s = scalars_.as<BicgstabScalars<Scalar>>();
    const Vectors& at = vectors_;
    if (number == 0) {
      scale(space, 1.0, at[r], at[shadow]);
      scale(space, 1.0, at[r], at[p]);
      update(BicgstabDots::shadow_r, at[shadow], at[r]);
    } else {
      combine(space, &s->minus_omega, at[v], 1.0, at[p], at[p]);
      combine(space, 1.0, at[r], &s->beta, at[p], at[p]);
    }
    const Dense room = at[at.cols - 1];
    const Dense y = system_.precondition(at[p], room);
    system_.a.apply(space, y, at[v]);
    update(BicgstabDots::shadow_v, at[shadow], at[v]);
    combine(space, &s->alpha, y, number == 0 ? 0.0 : 1.0, at[x], at[x]);
    combine(space, &s->minus_alpha, at[v], 1.0, at[r], at[r]);

    const Dense z = system_.precondition(at[r], room);
    system_.a.apply(space, z, at[t]);
    update(BicgstabDots::both_with_t, columns_of(at, r, 2), at[t]);
    combine(space, &s->omega, z, 1.0, at[x], at[x]);
    combine(space, &s->minus_omega, at[t], 1.0, at[r], at[r]);
    update(BicgstabDots::both_with_r, columns_of(at, shadow, 2), at[r]);
  }

 private:
  /// The vectors that share a pass of dots are adjacent.
  enum Column { shadow, r, t, p, v, x, preconditioned, all_columns };

  void update(BicgstabDots dots, const Dense& left, const Dense& right) const {
    dots_.add(left, right);
    for_each(system_.space, 1,
             UpdateBicgstab<Scalar>{dots, dots_.sums(), scalars_.as<BicgstabScalars<Scalar>>(),
                                    progress_});
  }

  Vectors vectors_;
  Buffer scalars_;
};

}  // namespace

std::unique_ptr<KrylovMethod> make_bicgstab(const KrylovSystem& system, Progress* progress) {
  return make_method<Bicgstab>(system, progress);
}

}  // namespace reprosparse::impl
