// Our triangular solve, ILU and Gauss-Seidel, in double.
#include <memory>

#include "ours_views.hpp"

namespace reprosparse::perf {
namespace {

template <class Space, class T>
struct SweepOperands {
  Space exec;
  CsrMatrix<T, Space> a;
  Kokkos::View<T*, Space> b;
  Kokkos::View<T*, Space> z;

  explicit SweepOperands(const Problem& problem)
      : a(wrap<T, Space>(problem.a)),
        b(wrap_vector<T, Space>(problem.rhs)),
        z(wrap_vector<T, Space>(problem.z)) {}
};

template <class Space, class T>
class Substitution {
 public:
  Substitution(const Problem& problem, bool copies_values) : in_(problem) {
    options_.copy_values = copies_values;
  }

  void analyse() { plan_ = TriangularPlan(in_.exec, in_.a, options_); }
  void solve() { plan_.solve(in_.exec, in_.a, in_.b, in_.z); }
  void forget() { plan_ = {}; }

 private:
  SweepOperands<Space, T> in_;
  TriangularOptions options_;
  TriangularPlan plan_;
};

/// Unlike the peers', its time includes handing the factors to the two solves.
template <class Space, class T>
class Factors : public Solver {
 public:
  explicit Factors(const Problem& problem) : in_(problem), plan_(in_.exec, in_.a) {}

  void run() override { plan_.numeric(in_.exec, in_.a); }

  void publish() override {
    Kokkos::deep_copy(in_.z, plan_.factors<CsrMatrix<T, Space>>(in_.exec).values);
  }

 private:
  SweepOperands<Space, T> in_;
  IluPlan plan_;
};

template <class Space, class T>
class Relaxation : public Solver {
 public:
  Relaxation(const Problem& problem, bool copies_values)
      : in_(problem), plan_(in_.exec, in_.a, {Ordering::colours, copies_values}) {}

  void run() override { plan_.apply(in_.exec, in_.a, in_.b, in_.z); }

 private:
  SweepOperands<Space, T> in_;
  GaussSeidelPlan plan_;
};

template <class Space>
std::unique_ptr<Solver> sweep_on(const Problem& problem, bool copies_values) {
  return with_type_of<std::unique_ptr<Solver>>(
      problem.a.scalar, [&](auto type) -> std::unique_ptr<Solver> {
        using T = decltype(type);
        if constexpr (std::is_same_v<T, double>) {
          if (problem.operation == Operation::ilu) {
            return std::make_unique<Factors<Space, T>>(problem);
          }
          if (problem.operation == Operation::gauss_seidel) {
            return std::make_unique<Relaxation<Space, T>>(problem, copies_values);
          }
          return std::make_unique<Triangular<Substitution<Space, T>>>(problem, copies_values);
        } else {
          throw std::runtime_error("this operation is measured in double");
        }
      });
}

}  // namespace

std::unique_ptr<Solver> prepare_sweep(const Problem& problem, bool copies_values, bool on_witness) {
  return on_witness ? sweep_on<Witness>(problem, copies_values)
                    : sweep_on<Exec>(problem, copies_values);
}

}  // namespace reprosparse::perf
