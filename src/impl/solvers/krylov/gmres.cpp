// GMRES, with the preconditioner on the right. A new vector is made orthogonal to the basis by
// classical Gram-Schmidt, twice: that is as stable as the modified form, with three reductions a
// step. Givens rotations keep the least-squares problem triangular.
#include "impl/launch/launch.hpp"
#include "impl/solvers/krylov/method.hpp"

namespace reprosparse::impl {
namespace {

/// The small arrays of a pass, each a column of one matrix.
template <class Scalar>
struct LeastSquares {
  /// The triangle's columns come last.
  enum Column { first_dots, second_dots, cosines, sines, right_side, solution, factor, triangle };
  Strided<Scalar> at;
};

template <class Scalar>
struct TakeDots {
  static constexpr const char* label = "ReproSparse::gmres::dots";
  LongAccumulator* sums;
  Scalar* dots;

  REPROSPARSE_INLINE void operator()(Index i) const { dots[i] = take<Scalar>(sums, i); }
};

/// Adds column j to the triangle, given the squares of the new vector.
template <class Scalar>
struct RotateColumn : LeastSquares<Scalar> {
  static constexpr const char* label = "ReproSparse::gmres::rotate";
  using Arrays = LeastSquares<Scalar>;
  using Real = RealOf<Scalar>;
  int j;
  double first_norm;
  LongAccumulator* sums;
  Progress* progress;

  REPROSPARSE_INLINE void operator()(Index /*only*/) const {
    const Strided<Scalar>& at = this->at;
    const Real norm = square_root(real_part(take<Scalar>(sums)));
    at(0, Arrays::factor) = {};
    if (!progress->runs()) {
      return;
    }
    const auto dot = [&](int i) {
      return add(at(i, Arrays::first_dots), at(i, Arrays::second_dots));
    };
    Scalar upper = dot(0);
    for (int i = 0; i < j; ++i) {
      const Scalar lower = dot(i + 1);
      const Scalar c = at(i, Arrays::cosines);
      const Scalar s = at(i, Arrays::sines);
      at(i, Arrays::triangle + j) = add(multiply(c, upper), multiply(s, lower));
      upper = subtract(multiply(conjugate_if(true, c), lower), multiply(s, upper));
    }
    const auto pivot = from_real<Scalar>(modulus(Complex<Real>{modulus(upper), norm}));
    if (!progress->can_divide_by(pivot, Halt::breakdown)) {
      return;
    }
    const Scalar c = divide(conjugate_if(true, upper), pivot);
    const Scalar s = divide(from_real<Scalar>(norm), pivot);
    const Scalar last = j == 0 ? from_double<Scalar>(first_norm) : at(j, Arrays::right_side);
    at(j, Arrays::triangle + j) = pivot;
    at(j, Arrays::cosines) = c;
    at(j, Arrays::sines) = s;
    at(j, Arrays::right_side) = multiply(c, last);
    at(j + 1, Arrays::right_side) = negate(multiply(s, last));
    progress->finish_step(size_of_value(at(j + 1, Arrays::right_side)));
    if (progress->runs()) {
      at(0, Arrays::factor) = from_real<Scalar>(divide(Real{1}, norm));
    }
  }
};

template <class Scalar>
struct SolveTriangle : LeastSquares<Scalar> {
  static constexpr const char* label = "ReproSparse::gmres::solve_triangle";
  using Arrays = LeastSquares<Scalar>;
  int size;

  REPROSPARSE_INLINE void operator()(Index /*only*/) const {
    const Strided<Scalar>& at = this->at;
    for (int i = size - 1; i >= 0; --i) {
      Scalar rest = at(i, Arrays::right_side);
      for (int j = i + 1; j < size; ++j) {
        rest = subtract(rest, multiply(at(i, Arrays::triangle + j), at(j, Arrays::solution)));
      }
      at(i, Arrays::solution) = divide(rest, at(i, Arrays::triangle + i));
    }
  }
};

template <class Scalar>
class Gmres final : public KrylovMethod {
 public:
  Gmres(const KrylovSystem& system, Progress* progress, Index most_steps, bool is_flexible)
      : KrylovMethod(system, progress, most_steps),
        keeps_directions_(is_flexible && system.preconditioner != nullptr),
        basis_(system.vectors(most_steps + 1)),
        directions_(system.vectors(keeps_directions_ ? most_steps : 0)),
        work_(system.vectors(2)),
        small_(system.space, "ReproSparse::solve::scalars", most_steps + 1,
               Arrays::triangle + most_steps, system.scalar, Lifetime::call),
        scratch_{system.space.backend, allocate<char>(system.space, "ReproSparse::workspace",
                                                      Scratch::bytes, Lifetime::call)
                                           .memory} {}

  Dense residual() const override { return basis_[0]; }
  Dense spare() const override { return work_[0]; }

  void step(int j, double first_norm) override {
    const Space space = system_.space;
    if (j == 0) {
      scale(space, divide(1.0, first_norm), basis_[0], basis_[0]);
    }
    const Dense w = basis_[j + 1];
    system_.a.apply(
        space, system_.precondition(basis_[j], keeps_directions_ ? directions_[j] : spare()), w);
    for (const auto dots : {Arrays::first_dots, Arrays::second_dots}) {
      dots_.add(columns_of(basis_, 0, j + 1), w);
      for_each(space, j + 1, TakeDots<Scalar>{dots_.sums(), &arrays().at(0, dots)});
      add_columns(-1, basis_, dots, j + 1, 1, w);
    }
    dots_.add(w, w);
    for_each(space, 1, RotateColumn<Scalar>{arrays(), j, first_norm, dots_.sums(), progress_});
    scale(space, &arrays().at(0, Arrays::factor), w, w);
  }

  Dense correction(int steps) override {
    for_each(system_.space, 1, SolveTriangle<Scalar>{arrays(), steps});
    const bool is_final = keeps_directions_ || system_.preconditioner == nullptr;
    const Dense sum = is_final ? work_[1] : spare();
    add_columns(1, keeps_directions_ ? directions_ : basis_, Arrays::solution, steps, 0, sum);
    return is_final ? sum : system_.precondition(sum, work_[1]);
  }

 private:
  using Arrays = LeastSquares<Scalar>;

  Arrays arrays() const { return {Strided<Scalar>(small_)}; }

  /// y = alpha * (the first `count` columns, times those `weights`) + beta * y
  void add_columns(double alpha, const Dense& columns, typename Arrays::Column weights, Index count,
                   double beta, const Dense& y) const {
    Dense x = small_[weights];
    x.rows = count;
    detail::gemv(system_.space,
                 {Weight(alpha).as(y.scalar), columns_of(columns, 0, count), x,
                  Weight(beta).as(y.scalar), y},
                 Mode::normal, &scratch_);
  }

  bool keeps_directions_;
  Vectors basis_;
  Vectors directions_;
  Vectors work_;
  Vectors small_;
  Scratch scratch_;
};

}  // namespace

std::unique_ptr<KrylovMethod> make_gmres(const KrylovSystem& system, Progress* progress,
                                         int most_steps, bool is_flexible) {
  return make_method<Gmres>(system, progress, most_steps, is_flexible);
}

}  // namespace reprosparse::impl
