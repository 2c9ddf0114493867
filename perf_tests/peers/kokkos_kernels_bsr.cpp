#include <KokkosSparse_BsrMatrix.hpp>
#include <KokkosSparse_spmv.hpp>
#include <vector>

#include "peers/kokkos_kernels.hpp"

namespace reprosparse::perf::kk {
namespace {

class BlockSpmv : public Solver {
 public:
  BlockSpmv(const Problem& problem, KokkosSparse::SPMVAlgorithm algorithm)
      : a_(wrap_blocks(problem.a)),
        x_(static_cast<double*>(problem.x.data), problem.x.rows),
        y_(static_cast<double*>(problem.y.data), problem.y.rows),
        handle_(algorithm) {}

  void run() override { KokkosSparse::spmv(exec_, &handle_, "N", 1.0, a_, x_, 0.0, y_); }

 private:
  using Vector = Kokkos::View<double*, Kokkos::LayoutLeft, Device>;
  using Bsr = KokkosSparse::Experimental::BsrMatrix<double, int, Device, void, int>;

  static Bsr wrap_blocks(const Sparse& a) {
    const int blocks = a.nnz / a.block / a.block;
    return {"ReproSparse::perf::kokkoskernels",
            a.rows / a.block,
            a.cols / a.block,
            blocks,
            Bsr::values_type(static_cast<double*>(a.values), a.nnz),
            Bsr::row_map_type(a.offsets, a.rows / a.block + 1),
            Bsr::index_type(a.columns, blocks),
            a.block};
  }

  Exec exec_;
  Bsr a_;
  Vector x_;
  Vector y_;
  KokkosSparse::SPMVHandle<Device, Bsr, Vector, Vector> handle_;
};

}  // namespace

std::vector<Variant> bsr_variants() {
  const auto variant = [](const char* name, KokkosSparse::SPMVAlgorithm algorithm) {
    return Variant{name,
                   {Operation::spmv, Operation::bsr_spmv},
                   solver<BlockSpmv>(algorithm),
                   {Scalar::real64},
                   Format::bsr};
  };
  return {variant("kokkoskernels_bsr_v41", KokkosSparse::SPMV_BSR_V41),
          variant("kokkoskernels_bsr_v42", KokkosSparse::SPMV_BSR_V42)};
}

}  // namespace reprosparse::perf::kk
