#include <KokkosSparse_spadd.hpp>
#include <memory>

#include "peers/kokkos_kernels.hpp"

namespace reprosparse::perf::kk {
namespace {

/// It is told that the rows are sorted and free of duplicates, which is its fastest setting.
class Spadd : public Solver {
 public:
  explicit Spadd(const Problem& problem)
      : a_(wrap(problem.a)), b_(wrap(problem.b)), reuses_(reuses_matrix(problem.operation)) {
    if (reuses_) {
      count();
      KokkosSparse::spadd_numeric(Exec(), handle_.get(), alpha_value, a_, beta_value, b_, c_);
    }
  }

  void run() override {
    if (!reuses_) {
      count();
    }
    KokkosSparse::spadd_numeric(Exec(), handle_.get(), alpha_value, a_, beta_value, b_, c_);
  }

  void drop_product() override {
    if (!reuses_) {
      c_ = Crs();
    }
  }

  Sparse product() override { return unwrap(c_); }

 private:
  void count() {
    handle_ = std::make_unique<Handle>();
    handle_->create_spadd_handle(true, true);
    KokkosSparse::spadd_symbolic(Exec(), handle_.get(), a_, b_, c_);
  }

  Crs a_;
  Crs b_;
  Crs c_;
  bool reuses_;
  std::unique_ptr<Handle> handle_;
};

}  // namespace

Variant spadd_variant() {
  return {"kokkoskernels", {Operation::spadd, Operation::spadd_reuse}, solver<Spadd>()};
}

}  // namespace reprosparse::perf::kk
