#include <KokkosKernels_config.h>

#include <KokkosSparse_spmv.hpp>
#include <memory>
#include <string>

#include "peers/kokkos_kernels.hpp"

namespace reprosparse::perf {
namespace kk {
namespace {

using KokkosSparse::SPMVAlgorithm;

template <class View>
View wrap_dense(const Dense& x) {
  if constexpr (static_cast<int>(View::rank) == 1) {
    return View(static_cast<double*>(x.data), x.rows);
  } else {
    return View(static_cast<double*>(x.data), x.rows, x.cols);
  }
}

template <class View>
class Spmv : public Solver {
 public:
  /// With `balanced`, the host threads get blocks of rows with equal numbers of entries.
  Spmv(const Problem& problem, SPMVAlgorithm algorithm, bool balanced)
      : operation_(problem.operation),
        algorithm_(algorithm),
        a_(wrap(problem.a)),
        x_(wrap_dense<View>(problem.x)),
        y_(wrap_dense<View>(problem.y)),
        handle_(algorithm) {
    if (balanced) {
      a_.graph.create_block_partitioning(Exec().concurrency());
    }
  }

  void run() override {
    if (operation_ == Operation::spmv_oneshot) {
      Handle fresh(algorithm_);
      multiply(fresh);
    } else {
      multiply(handle_);
    }
  }

 private:
  using Handle = KokkosSparse::SPMVHandle<Device, Crs, View, View>;

  void multiply(Handle& handle) {
    const char* mode = operation_ == Operation::spmv_t ? "T" : "N";
    KokkosSparse::spmv(exec_, &handle, mode, 1.0, a_, x_, 0.0, y_);
  }

  Exec exec_;
  Operation operation_;
  SPMVAlgorithm algorithm_;
  Crs a_;
  View x_;
  View y_;
  Handle handle_;
};

using Single = Spmv<Kokkos::View<double*, Kokkos::LayoutLeft, Device>>;

std::unique_ptr<Solver> prepare_spmm(const Problem& problem) {
  using Left = Spmv<Kokkos::View<double**, Kokkos::LayoutLeft, Device>>;
  using Right = Spmv<Kokkos::View<double**, Kokkos::LayoutRight, Device>>;
  if (problem.x.row_major) {
    return std::make_unique<Right>(problem, KokkosSparse::SPMV_NATIVE, false);
  }
  return std::make_unique<Left>(problem, KokkosSparse::SPMV_NATIVE, false);
}

}  // namespace
}  // namespace kk

Library kokkos_kernels_library() {
  constexpr int version = KOKKOSKERNELS_VERSION;
  Library library{"kokkoskernels",
                  std::to_string(version / 10000) + "." + std::to_string(version / 100 % 100) +
                      "." + std::to_string(version % 100),
                  kk::spgemm_variants()};
  library.variants.push_back({"kokkoskernels_native",
                              {Operation::spmv, Operation::spmv_t, Operation::spmv_oneshot},
                              solver<kk::Single>(KokkosSparse::SPMV_NATIVE, false)});
  library.variants.push_back({"kokkoskernels_native", {Operation::spmm}, kk::prepare_spmm});
  // Merge path serves mode N on one vector; otherwise it runs the native kernel.
  library.variants.push_back({"kokkoskernels_merge",
                              {Operation::spmv, Operation::spmv_oneshot},
                              solver<kk::Single>(KokkosSparse::SPMV_NATIVE_MERGE_PATH, false)});
  if (kk::on_host) {
    library.variants.push_back({"kokkoskernels_balanced",
                                {Operation::spmv},
                                solver<kk::Single>(KokkosSparse::SPMV_NATIVE, true)});
  }
  for (const Variant& variant : kk::bsr_variants()) {
    library.variants.push_back(variant);
  }
  library.variants.push_back(kk::spadd_variant());
  library.variants.push_back(kk::setup_variant());
  for (const Variant& variant : kk::sweep_variants()) {
    library.variants.push_back(variant);
  }
  return library;
}

}  // namespace reprosparse::perf
