// The native triangular solve, ILU(0) and point Gauss-Seidel.
#include <unistd.h>

#include <KokkosSparse_gauss_seidel.hpp>
#include <KokkosSparse_spiluk.hpp>
#include <KokkosSparse_sptrsv.hpp>
#include <algorithm>
#include <cmath>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "peers/kokkos_kernels.hpp"

namespace reprosparse::perf::kk {
namespace {

using KokkosSparse::Experimental::SPTRSVAlgorithm;
using Doubles = Kokkos::View<double*, Device>;
using Ints = Kokkos::View<int*, Device>;

Doubles wrap_doubles(const Dense& x) { return Doubles(static_cast<double*>(x.data), x.rows); }

class Sptrsv {
 public:
  Sptrsv(const Problem& problem, SPTRSVAlgorithm algorithm)
      : a_(wrap(problem.a)),
        b_(wrap_doubles(problem.rhs)),
        x_(wrap_doubles(problem.z)),
        algorithm_(algorithm) {}

  void analyse() {
    handle_ = std::make_unique<Handle>();
    handle_->create_sptrsv_handle(algorithm_, a_.numRows(), true);
    if (algorithm_ == SPTRSVAlgorithm::SEQLVLSCHD_TP1CHAIN) {
      // One team takes each run of levels that have no more rows than it has threads.
      constexpr int chained_rows = 256;
      handle_->get_sptrsv_handle()->set_team_size(chained_rows);
      handle_->get_sptrsv_handle()->reset_chain_threshold(chained_rows);
    }
    KokkosSparse::sptrsv_symbolic(handle_.get(), a_.graph.row_map, a_.graph.entries);
  }

  void solve() {
    if (algorithm_ == SPTRSVAlgorithm::SEQLVLSCHD_RP) {
      // This algorithm adds to x.
      Kokkos::deep_copy(Exec(), x_, 0);
    }
    KokkosSparse::sptrsv_solve(handle_.get(), a_.graph.row_map, a_.graph.entries, a_.values, b_,
                               x_);
  }

  void forget() { handle_.reset(); }

 private:
  Crs a_;
  Doubles b_;
  Doubles x_;
  SPTRSVAlgorithm algorithm_;
  std::unique_ptr<Handle> handle_;
};

struct Triangle {
  Ints offsets;
  Ints columns;
  Doubles values;

  Triangle(int rows, int entries)
      : offsets("ReproSparse::perf::offsets", rows + 1),
        columns("ReproSparse::perf::columns", entries),
        values("ReproSparse::perf::values", entries) {}
};

/// Writes both factors in A's pattern. Each row of L ends with its one.
void join_factors(const Crs& a, const Triangle& lower, const Triangle& upper, const Doubles& out) {
  const auto offsets = a.graph.row_map;
  Kokkos::parallel_for(
      "ReproSparse::perf::join_factors", Kokkos::RangePolicy<Exec>(0, a.numRows()),
      KOKKOS_LAMBDA(int i) {
        int place = offsets(i);
        for (int k = lower.offsets(i); k < lower.offsets(i + 1) - 1; ++k) {
          out(place++) = lower.values(k);
        }
        for (int k = upper.offsets(i); k < upper.offsets(i + 1); ++k) {
          out(place++) = upper.values(k);
        }
      });
}

/// On a CPU, spiluk takes an integer for each column and each row of the widest level. Filling more
/// than the machine has would end the whole run.
void require_room_for_spiluk(const Sparse& a) {
  std::vector<int> levels(a.rows);
  std::vector<int> sizes(a.rows);
  for (int i = 0; i < a.rows; ++i) {
    for (int k = a.offsets[i]; k < a.offsets[i + 1] && a.columns[k] < i; ++k) {
      levels[i] = std::max(levels[i], levels[a.columns[k]] + 1);
    }
    ++sizes[levels[i]];
  }
  const double bytes = 1.0 * sizeof(int) * a.rows * *std::max_element(sizes.begin(), sizes.end());
  if (2 * bytes > static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE))) {
    throw std::runtime_error("spiluk would take " + std::to_string(std::lround(bytes * 1e-9)) +
                             " GB, over half of the memory");
  }
}

class Spiluk : public Solver {
 public:
  explicit Spiluk(const Problem& problem)
      : a_(wrap(problem.a)),
        z_(wrap_doubles(problem.z)),
        lower_(problem.a.rows, problem.a.nnz),
        upper_(problem.a.rows, problem.a.nnz) {
    if (on_host) {
      require_room_for_spiluk(problem.a);
    }
    handle_.create_spiluk_handle(KokkosSparse::Experimental::SPILUKAlgorithm::SEQLVLSCHD_TP1,
                                 problem.a.rows, problem.a.nnz, problem.a.nnz);
    KokkosSparse::spiluk_symbolic(&handle_, 0, a_.graph.row_map, a_.graph.entries, lower_.offsets,
                                  lower_.columns, upper_.offsets, upper_.columns);
  }

  void run() override {
    KokkosSparse::spiluk_numeric(&handle_, 0, a_.graph.row_map, a_.graph.entries, a_.values,
                                 lower_.offsets, lower_.columns, lower_.values, upper_.offsets,
                                 upper_.columns, upper_.values);
  }

  void publish() override { join_factors(a_, lower_, upper_, z_); }

 private:
  Crs a_;
  Doubles z_;
  Triangle lower_;
  Triangle upper_;
  Handle handle_;
};

/// It keeps a copy of A in the order of its colours.
class GaussSeidel : public Solver {
 public:
  GaussSeidel(const Problem& problem, KokkosSparse::GSAlgorithm algorithm,
              KokkosGraph::ColoringAlgorithm colouring)
      : a_(wrap(problem.a)), b_(wrap_doubles(problem.rhs)), x_(wrap_doubles(problem.z)) {
    handle_.create_gs_handle(algorithm, colouring);
    KokkosSparse::gauss_seidel_symbolic(&handle_, a_.numRows(), a_.numCols(), a_.graph.row_map,
                                        a_.graph.entries);
    KokkosSparse::gauss_seidel_numeric(&handle_, a_.numRows(), a_.numCols(), a_.graph.row_map,
                                       a_.graph.entries, a_.values);
    colours_ = handle_.get_point_gs_handle()->get_num_colors();
  }

  void run() override {
    KokkosSparse::symmetric_gauss_seidel_apply(&handle_, a_.numRows(), a_.numCols(),
                                               a_.graph.row_map, a_.graph.entries, a_.values, x_,
                                               b_, false, true, 1.0, 1);
  }

  std::string remark() const override { return std::to_string(colours_) + " colours"; }

 private:
  Crs a_;
  Doubles b_;
  Doubles x_;
  Handle handle_;
  int colours_ = 0;
};

}  // namespace

std::vector<Variant> sweep_variants() {
  const std::vector<Operation> solves = {Operation::sptrsv, Operation::sptrsv_analysis};
  std::vector<Variant> variants = {
      {"kokkoskernels_range", solves, solver<Triangular<Sptrsv>>(SPTRSVAlgorithm::SEQLVLSCHD_RP)},
      {"kokkoskernels_team", solves, solver<Triangular<Sptrsv>>(SPTRSVAlgorithm::SEQLVLSCHD_TP1)},
      {"kokkoskernels", {Operation::ilu}, solver<Spiluk>()}};
  if (!on_host) {
    variants.push_back({"kokkoskernels_chain", solves,
                        solver<Triangular<Sptrsv>>(SPTRSVAlgorithm::SEQLVLSCHD_TP1CHAIN)});
  }
  for (const auto& [name, algorithm] :
       {std::pair{"kokkoskernels_team", KokkosSparse::GS_TEAM},
        std::pair{"kokkoskernels_range", KokkosSparse::GS_PERMUTED}}) {
    variants.push_back({name,
                        {Operation::gauss_seidel},
                        solver<GaussSeidel>(algorithm, KokkosGraph::COLORING_DEFAULT)});
    variants.push_back({name + std::string("_serial_colours"),
                        {Operation::gauss_seidel},
                        solver<GaussSeidel>(algorithm, KokkosGraph::COLORING_SERIAL)});
  }
  return variants;
}

}  // namespace reprosparse::perf::kk
