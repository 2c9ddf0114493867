// cuSPARSE's products have sorted rows. Most of its calls come in pairs: the first asks for the
// size of a buffer, the second does the work.
#include <cstdint>
#include <exception>
#include <memory>
#include <string>

#include "peers/cusparse.hpp"
#include "peers/device_arrays.hpp"

namespace reprosparse::perf::cusparse {
namespace {

class Product : public Solver {
 public:
  Sparse product() override { return arrays_.view(); }

 protected:
  Product(const Problem& problem, bool pooled)
      : workspace_(pooled), problem_(problem), a_(describe(problem.a)), b_(describe(problem.b)) {}

  void begin() {
    arrays_ = ProductArrays(problem_.a, problem_.b);
    c_ = describe(arrays_.view());
    cusparseSpGEMMDescr_t state = nullptr;
    check(cusparseSpGEMM_createDescr(&state));
    state_.reset(state, cusparseSpGEMM_destroyDescr);
  }

  void allocate_entries() {
    std::int64_t rows = 0;
    std::int64_t cols = 0;
    std::int64_t nnz = 0;
    check(cusparseSpMatGetSize(c_.get(), &rows, &cols, &nnz));
    arrays_.allocate_entries(nnz);
    const Sparse& c = arrays_.view();
    check(cusparseCsrSetPointers(c_.get(), c.offsets, c.columns, c.values));
  }

  template <class Function, class... Rest>
  void on_values(Function function, Rest... rest) {
    const Scalar scalar = problem_.a.scalar;
    check(function(handle(), plain, plain, one(scalar), a_.get(), b_.get(), zero(), c_.get(),
                   data_type(scalar), algorithm_, state_.get(), rest...));
  }

  template <class Function, class... Rest>
  void on_patterns(Function function, Rest... rest) {
    check(function(handle(), plain, plain, a_.get(), b_.get(), c_.get(), algorithm_, state_.get(),
                   rest...));
  }

  cusparseSpGEMMAlg_t algorithm_ = CUSPARSE_SPGEMM_DEFAULT;
  Workspace workspace_;
  ProductArrays arrays_;

 private:
  Problem problem_;
  Matrix a_;
  Matrix b_;
  Matrix c_;
  std::shared_ptr<cusparseSpGEMMDescr> state_;
};

/// The default algorithm is the fastest and needs the most memory. Where it fails, the first run
/// falls back on ALG2 and then ALG3, and later runs stay with the one that worked.
class Spgemm : public Product {
 public:
  Spgemm(const Problem& problem, bool pooled) : Product(problem, pooled) {}

  void run() override {
    while (true) {
      try {
        multiply();
        return;
      } catch (const std::exception&) {
        if (algorithm_ == CUSPARSE_SPGEMM_ALG3) {
          throw;
        }
        algorithm_ =
            algorithm_ == CUSPARSE_SPGEMM_ALG2 ? CUSPARSE_SPGEMM_ALG3 : CUSPARSE_SPGEMM_ALG2;
        workspace_.clear();
      }
    }
  }

  void drop_product() override { arrays_ = {}; }

  std::string remark() const override {
    if (algorithm_ == CUSPARSE_SPGEMM_DEFAULT) {
      return {};
    }
    return algorithm_ == CUSPARSE_SPGEMM_ALG2 ? "ALG2" : "ALG3";
  }

 private:
  /// The share of the products that ALG3 forms at a time.
  static constexpr float chunk_fraction = 0.2F;

  void multiply() {
    begin();
    std::size_t size1 = 0;
    std::size_t size2 = 0;
    std::size_t size3 = 0;
    on_values(cusparseSpGEMM_workEstimation, &size1, nullptr);
    on_values(cusparseSpGEMM_workEstimation, &size1, workspace_.take(1, size1));
    if (algorithm_ == CUSPARSE_SPGEMM_DEFAULT) {
      on_values(cusparseSpGEMM_compute, &size2, nullptr);
    } else {
      on_values(cusparseSpGEMM_estimateMemory, chunk_fraction, &size3, nullptr, nullptr);
      on_values(cusparseSpGEMM_estimateMemory, chunk_fraction, &size3, workspace_.take(3, size3),
                &size2);
      workspace_.give_back(3);
    }
    on_values(cusparseSpGEMM_compute, &size2, workspace_.take(2, size2));
    allocate_entries();
    on_values(cusparseSpGEMM_copy);
    workspace_.give_back(1);
    workspace_.give_back(2);
  }
};

/// Keeps only buffers 4 and 5, which the numeric step reads.
class Reuse : public Product {
 public:
  Reuse(const Problem& problem, cusparseSpGEMMAlg_t algorithm) : Product(problem, false) {
    algorithm_ = algorithm;
    begin();
    std::size_t size[6] = {};
    const auto take = [&](int number) { return workspace_.take(number, size[number]); };
    on_patterns(cusparseSpGEMMreuse_workEstimation, &size[1], nullptr);
    on_patterns(cusparseSpGEMMreuse_workEstimation, &size[1], take(1));
    on_patterns(cusparseSpGEMMreuse_nnz, &size[2], nullptr, &size[3], nullptr, &size[4], nullptr);
    on_patterns(cusparseSpGEMMreuse_nnz, &size[2], take(2), &size[3], take(3), &size[4], take(4));
    workspace_.give_back(1);
    workspace_.give_back(2);
    allocate_entries();
    on_patterns(cusparseSpGEMMreuse_copy, &size[5], nullptr);
    on_patterns(cusparseSpGEMMreuse_copy, &size[5], take(5));
    workspace_.give_back(3);
    on_values(cusparseSpGEMMreuse_compute);
  }

  void run() override { on_values(cusparseSpGEMMreuse_compute); }
};

}  // namespace

std::vector<Variant> spgemm_variants() {
  return {{"cusparse", {Operation::spgemm}, solver<Spgemm>(false)},
          {"cusparse_pooled", {Operation::spgemm}, solver<Spgemm>(true)},
          {"cusparse", {Operation::spgemm_reuse}, solver<Reuse>(CUSPARSE_SPGEMM_DEFAULT)},
          {"cusparse_deterministic",
           {Operation::spgemm_reuse},
           solver<Reuse>(CUSPARSE_SPGEMM_CSR_ALG_DETERMINITIC)}};
}

}  // namespace reprosparse::perf::cusparse
