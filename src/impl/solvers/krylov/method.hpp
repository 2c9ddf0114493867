// What the Krylov methods share. A method makes passes: each starts from a true residual, scaled to
// a norm near 1, and builds a correction for it.
//
// Its scalars stay on the device, where kernels of one thread compute them and decide when the pass
// ends. From then on every factor of the correction is 0. So the host may queue iterations ahead,
// and the bits do not depend on when it looks.
#pragma once

#include <memory>

#include "impl/numerics/norm.hpp"
#include "impl/solvers/dots.hpp"
#include "impl/solvers/vectors.hpp"

namespace reprosparse::impl {

/// Why a pass ended.
enum class Halt {
  none,
  reached_target,
  not_finite,
  indefinite_matrix,
  indefinite_preconditioner,
  breakdown,
  divergence
};

/// The state of a pass, on the device. Norms are those of the scaled residual.
struct Progress {
  /// The host looks at least this often.
  static constexpr int kept_norms = 16;

  Halt halt;
  int steps;
  double target;
  double ceiling;
  double norms[kept_norms];

  REPROSPARSE_INLINE bool runs() const { return halt == Halt::none; }

  /// Ends the pass if `divisor` is 0 or not finite. Returns whether the pass goes on.
  template <class Scalar>
  REPROSPARSE_INLINE bool can_divide_by(Scalar divisor, Halt if_zero) {
    if (runs() && !is_finite(size_of_value(divisor))) {
      halt = Halt::not_finite;
    } else if (runs() && is_zero(divisor)) {
      halt = if_zero;
    }
    return runs();
  }

  REPROSPARSE_INLINE void finish_step(double norm) {
    if (!runs()) {
      return;
    }
    if (!is_finite(norm)) {
      halt = Halt::not_finite;
      return;
    }
    norms[steps++ % kept_norms] = norm;
    if (norm <= target) {
      halt = Halt::reached_target;
    } else if (norm > ceiling) {
      halt = Halt::divergence;
    }
  }
};

struct KrylovSystem {
  Space space;
  Ranks& ranks;
  LinearMap& a;
  /// Null if there is none.
  LinearMap* preconditioner;
  Index rows;
  ScalarKind scalar;

  Vectors vectors(Index count) const {
    return {space, "ReproSparse::solve::vectors", rows, count, scalar, Lifetime::call};
  }

  /// Returns `room` with the result or, with no preconditioner, x itself.
  Dense precondition(const Dense& x, const Dense& room) const {
    if (preconditioner == nullptr) {
      return x;
    }
    preconditioner->apply(space, x, room);
    return room;
  }
};

class KrylovMethod {
 public:
  virtual ~KrylovMethod() = default;
  /// Where a pass finds its residual.
  virtual Dense residual() const = 0;
  /// A vector that no step needs from the one before.
  virtual Dense spare() const = 0;
  /// Queues step 0, 1, ... of a pass whose residual has this norm.
  virtual void step(int number, double first_norm) = 0;
  /// What the pass adds to x, once this many steps have counted. It is not `spare`.
  virtual Dense correction(int steps) = 0;

 protected:
  /// It adds at most `most_dots` dots in one pass.
  KrylovMethod(const KrylovSystem& system, Progress* progress, Index most_dots)
      : system_(system), progress_(progress), dots_(system.space, system.ranks, most_dots) {}

  KrylovSystem system_;
  Progress* progress_;
  Dots dots_;
};

/// A method for the system's value type.
template <template <class> class Method, class... Arguments>
std::unique_ptr<KrylovMethod> make_method(const KrylovSystem& system, Arguments... arguments) {
  return visit_scalar(system.scalar, [&](auto zero) -> std::unique_ptr<KrylovMethod> {
    return std::make_unique<Method<decltype(zero)>>(system, arguments...);
  });
}

std::unique_ptr<KrylovMethod> make_cg(const KrylovSystem& system, Progress* progress);
std::unique_ptr<KrylovMethod> make_bicgstab(const KrylovSystem& system, Progress* progress);
std::unique_ptr<KrylovMethod> make_gmres(const KrylovSystem& system, Progress* progress,
                                         int most_steps, bool is_flexible);

}  // namespace reprosparse::impl
