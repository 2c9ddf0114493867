// Our triangular solve, ILU and Gauss-Seidel, in double.
#include <memory>

#include "ours_views.hpp"

namespace reprosparse::perf {
namespace {

template <class Space, class T>
class OurSweep : public Solver {
 protected:
  explicit OurSweep(const Problem& problem)
      : a_(wrap<T, Space>(problem.a)),
        b_(wrap_vector<T, Space>(problem.rhs)),
        z_(wrap_vector<T, Space>(problem.z)) {}

  Space exec_;
  CsrMatrix<T, Space> a_;
  Kokkos::View<T*, Space> b_;
  Kokkos::View<T*, Space> z_;
};

template <class Space, class T>
class Substitution : public OurSweep<Space, T> {
 public:
  Substitution(const Problem& problem, bool copies_values)
      : OurSweep<Space, T>(problem), times_analysis_(problem.operation != Operation::sptrsv) {
    options_.copy_values = copies_values;
    if (!times_analysis_) {
      analyse();
    }
  }

  void run() override { times_analysis_ ? analyse() : solve(); }

  void drop_product() override {
    if (times_analysis_) {
      plan_ = {};
    }
  }

  void publish() override {
    if (times_analysis_) {
      solve();
    }
  }

 private:
  void analyse() { plan_ = TriangularPlan(this->exec_, this->a_, options_); }
  void solve() { plan_.solve(this->exec_, this->a_, this->b_, this->z_); }

  bool times_analysis_;
  TriangularOptions options_;
  TriangularPlan plan_;
};

/// Unlike the peers', its time includes handing the factors to the two solves.
template <class Space, class T>
class Factors : public OurSweep<Space, T> {
 public:
  explicit Factors(const Problem& problem)
      : OurSweep<Space, T>(problem), plan_(this->exec_, this->a_) {}

  void run() override { plan_.numeric(this->exec_, this->a_); }

  void publish() override {
    Kokkos::deep_copy(this->z_, plan_.factors<CsrMatrix<T, Space>>(this->exec_).values);
  }

 private:
  IluPlan plan_;
};

template <class Space, class T>
class Relaxation : public OurSweep<Space, T> {
 public:
  Relaxation(const Problem& problem, bool copies_values)
      : OurSweep<Space, T>(problem),
        plan_(this->exec_, this->a_, {Ordering::colours, copies_values}) {}

  void run() override { plan_.apply(this->exec_, this->a_, this->b_, this->z_); }

 private:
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
          return std::make_unique<Substitution<Space, T>>(problem, copies_values);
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
