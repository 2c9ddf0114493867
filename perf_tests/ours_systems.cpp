// Our CG with multigrid, in double and with the default options.
#include <memory>
#include <string>

#include "ours_views.hpp"

namespace reprosparse::perf {
namespace {

template <class Space, class T>
class System : public Solver {
 public:
  explicit System(const Problem& problem)
      : operation_(problem.operation),
        a_(wrap<T, Space>(problem.a)),
        b_(wrap_vector<T, Space>(problem.rhs)),
        z_(wrap_vector<T, Space>(problem.z)),
        coordinates_(wrap_multivector<T, Space>(problem.x)) {
    if (operation_ == Operation::multigrid_update) {
      set_up();
    }
  }

  void run() override {
    operation_ == Operation::multigrid_update ? multigrid_.update_values(exec_, a_) : set_up();
    is_solved_ = false;
    if (operation_ == Operation::solve) {
      publish();
    }
  }

  void drop_product() override {
    if (operation_ != Operation::multigrid_update) {
      multigrid_ = {};
    }
  }

  void publish() override {
    if (!is_solved_) {
      iterations_ = solve(exec_, a_, multigrid_, b_, z_, {{}, solve_tolerance}).iterations;
      is_solved_ = true;
    }
  }

  std::string remark() const override { return std::to_string(iterations_) + " iterations"; }

 private:
  void set_up() {
    multigrid_ = coordinates_.extent(0) == 0
                     ? Preconditioner(exec_, a_, MultigridOptions{})
                     : Preconditioner(exec_, a_, MultigridOptions{}, Coordinates{coordinates_});
  }

  Space exec_;
  Operation operation_;
  CsrMatrix<T, Space> a_;
  Kokkos::View<T*, Space> b_;
  Kokkos::View<T*, Space> z_;
  Multivector<T, Space> coordinates_;
  Preconditioner multigrid_;
  bool is_solved_ = false;
  int iterations_ = 0;
};

template <class Space>
std::unique_ptr<Solver> system_on(const Problem& problem) {
  return with_type_of<std::unique_ptr<Solver>>(
      problem.a.scalar, [&](auto type) -> std::unique_ptr<Solver> {
        if constexpr (std::is_same_v<decltype(type), double>) {
          return std::make_unique<System<Space, decltype(type)>>(problem);
        } else {
          throw std::runtime_error("this operation is measured in double");
        }
      });
}

}  // namespace

std::unique_ptr<Solver> prepare_system(const Problem& problem, bool on_witness) {
  return on_witness ? system_on<Witness>(problem) : system_on<Exec>(problem);
}

}  // namespace reprosparse::perf
