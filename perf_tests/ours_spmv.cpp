// Our products of a matrix and vectors.
#include <Kokkos_Core.hpp>
#include <memory>
#include <stdexcept>
#include <type_traits>

#include "ours_views.hpp"

namespace reprosparse::perf {
namespace {

/// The memory budget of `reprosparse_copied`, over the matrix's bytes. Peers may pad as much.
constexpr std::size_t budget_factor = 3;

template <class T, class Space>
BsrMatrix<T, Space> wrap_blocks(const Sparse& a) {
  return {a.rows,
          a.cols,
          a.block,
          a.block,
          Kokkos::View<int*, Space>(a.offsets, a.rows / a.block + 1),
          Kokkos::View<int*, Space>(a.columns, a.nnz / a.block / a.block),
          Kokkos::View<T*, Space>(static_cast<T*>(a.values), a.nnz)};
}

SpmvOptions options_for(const Problem& problem, SpmvVariant variant) {
  SpmvOptions options;
  options.mode = problem.operation == Operation::spmv_t ? Mode::transpose : Mode::normal;
  options.summation =
      problem.operation == Operation::spmv_exact ? Summation::exact : Summation::ordered;
  options.vectors = problem.x.cols;
  if (variant == SpmvVariant::copied) {
    options.copy_values = options.compress_values = true;
    options.memory_budget = budget_factor * bytes_of(problem.a);
  }
  return options;
}

/// T is the type of the vectors.
template <class T, class Space, class Matrix>
class Spmv : public Solver {
 public:
  Spmv(const Problem& problem, const Matrix& a, SpmvVariant variant)
      : planned_(problem.operation != Operation::spmv_oneshot),
        a_(a),
        x_(wrap_multivector<T, Space>(problem.x)),
        y_(wrap_multivector<T, Space>(problem.y)) {
    if (planned_) {
      plan_ = SpmvPlan(exec_, a_, options_for(problem, variant));
    }
  }

  void run() override {
    if (planned_) {
      plan_.apply(exec_, a_, x_, y_);
    } else {
      reprosparse::spmv(exec_, a_, x_, y_);
    }
  }

 private:
  Space exec_;
  bool planned_;
  Matrix a_;
  Multivector<T, Space> x_;
  Multivector<T, Space> y_;
  SpmvPlan plan_;
};

/// A product and the step after it, in one call or in the calls that it stands for.
template <class T, class Space>
class SpmvAndStep : public Solver {
 public:
  SpmvAndStep(const Problem& problem, SpmvVariant variant)
      : operation_(problem.operation),
        fused_(variant != SpmvVariant::unfused),
        a_(wrap<T, Space>(problem.a)),
        x_(wrap_vector<T, Space>(problem.x)),
        y_(wrap_vector<T, Space>(problem.y)),
        dot_(wrap_vector<T, Space>(problem.z)),
        b_(wrap_vector<T, Space>(problem.rhs)),
        d_(wrap_vector<T, Space>(problem.diagonal)),
        plan_(exec_, a_),
        workspace_(exec_) {
    if (!fused_ && operation_ == Operation::spmv_update) {
      r_ = Vector("ReproSparse::perf::residual", problem.y.rows);
    }
  }

  void run() override { fused_ ? in_one_call() : in_steps(); }

 private:
  using Vector = Kokkos::View<T*, Space>;

  void in_one_call() {
    if (operation_ == Operation::spmv_residual) {
      plan_.residual(exec_, a_, x_, b_, y_);
    } else if (operation_ == Operation::spmv_update) {
      plan_.scaled_update(exec_, alpha_value, d_, a_, x_, b_, beta_value, x_, y_);
    } else {
      plan_.apply_dot(exec_, a_, x_, y_, x_, dot_, workspace_);
    }
  }

  void in_steps() {
    if (operation_ == Operation::spmv_residual) {
      residual_in_steps(y_);
    } else if (operation_ == Operation::spmv_update) {
      residual_in_steps(r_);
      multiply_entries(exec_, d_, r_, r_);
      Kokkos::deep_copy(exec_, y_, x_);
      axpby(exec_, alpha_value, r_, beta_value, y_);
    } else {
      plan_.apply(exec_, a_, x_, y_);
      reprosparse::dot(exec_, x_, y_, dot_, workspace_);
    }
  }

  void residual_in_steps(const Vector& r) {
    Kokkos::deep_copy(exec_, r, b_);
    plan_.apply(exec_, -1, a_, x_, 1, r);
  }

  Space exec_;
  Operation operation_;
  bool fused_;
  CsrMatrix<T, Space> a_;
  Vector x_;
  Vector y_;
  Vector dot_;
  Vector b_;
  Vector d_;
  Vector r_;
  SpmvPlan plan_;
  reprosparse::Workspace workspace_;
};

template <class T, class Space, class Matrix>
std::unique_ptr<Solver> spmv_of(const Problem& problem, const Matrix& a, SpmvVariant variant) {
  return std::make_unique<Spmv<T, Space, Matrix>>(problem, a, variant);
}

template <class T, class Space>
std::unique_ptr<Solver> prepare_for(const Problem& problem, SpmvVariant variant) {
  if (problem.operation == Operation::spmv_mixed) {
    using Narrow = std::conditional_t<std::is_floating_point_v<T>, float, Kokkos::complex<float>>;
    return with_type_of<std::unique_ptr<Solver>>(problem.a.scalar, [&](auto stored) {
      // Only the types that were built come here.
      using Stored = std::conditional_t<std::is_same_v<decltype(stored), Narrow>, Narrow, T>;
      return spmv_of<T, Space>(problem, wrap<Stored, Space>(problem.a), variant);
    });
  }
  if (problem.a.format == Format::csr && !is_fused(problem.operation)) {
    return spmv_of<T, Space>(problem, wrap<T, Space>(problem.a), variant);
  }
  if constexpr (!std::is_same_v<T, double>) {
    throw std::runtime_error("blocks and fused steps are measured in double");
  } else if (is_fused(problem.operation)) {
    return std::make_unique<SpmvAndStep<T, Space>>(problem, variant);
  } else {
    return spmv_of<T, Space>(problem, wrap_blocks<T, Space>(problem.a), variant);
  }
}

}  // namespace

std::unique_ptr<Solver> prepare_spmv(const Problem& problem, SpmvVariant variant, bool on_witness) {
  return with_type_of<std::unique_ptr<Solver>>(problem.x.scalar, [&](auto type) {
    using T = decltype(type);
    return on_witness ? prepare_for<T, Witness>(problem, variant)
                      : prepare_for<T, Exec>(problem, variant);
  });
}

}  // namespace reprosparse::perf
