#include "ours.hpp"

#include <Kokkos_Core.hpp>
#include <memory>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "ours_views.hpp"

namespace reprosparse::perf {
namespace {

template <class Matrix>
Sparse unwrap(const Matrix& c, Scalar scalar) {
  return {static_cast<int>(c.rows),
          static_cast<int>(c.cols),
          static_cast<int>(c.columns.size()),
          c.offsets.data(),
          c.columns.data(),
          c.values.data(),
          scalar};
}

/// An operation that makes a matrix, in one call or on a `Plan`.
template <class T, class Space, class Plan>
class MakesMatrix : public Solver {
 public:
  explicit MakesMatrix(const Problem& problem)
      : planned_(reuses_matrix(problem.operation)),
        scalar_(problem.a.scalar),
        a_(wrap<T, Space>(problem.a)),
        b_(wrap<T, Space>(problem.b)) {
    if (planned_) {
      plan_ = Plan(exec_, a_, b_);
      with_operands([&](const auto&... in) { c_ = plan_.numeric(exec_, in...); });
      // The first repetition records what the later ones replay.
      repeat();
    }
  }

  void run() override {
    if (planned_) {
      repeat();
    } else if constexpr (adds) {
      c_ = reprosparse::spadd(exec_, alpha_value, a_, beta_value, b_);
    } else {
      c_ = reprosparse::spgemm(exec_, a_, b_);
    }
  }

  void drop_product() override {
    if (!planned_) {
      c_ = {};
    }
  }

  Sparse product() override { return unwrap(c_, scalar_); }

 private:
  static constexpr bool adds = std::is_same_v<Plan, SpaddPlan>;

  template <class Call>
  void with_operands(const Call& call) {
    if constexpr (adds) {
      call(T(alpha_value), a_, T(beta_value), b_);
    } else {
      call(a_, b_);
    }
  }

  void repeat() {
    with_operands([&](const auto&... in) { plan_.numeric(exec_, in..., c_); });
  }

  Space exec_;
  bool planned_;
  Scalar scalar_;
  CsrMatrix<T, Space> a_;
  CsrMatrix<T, Space> b_;
  CsrMatrix<T, Space> c_;
  Plan plan_;
};

/// The steps of a set-up besides a plain product, each in one call.
template <class Space, class T = double>
class Setup : public Solver {
 public:
  explicit Setup(const Problem& problem) : problem_(problem) {}

  void run() override {
    const auto a = wrap<T, Space>(problem_.a);
    const Triplets& coo = problem_.triplets;
    using Ints = Kokkos::View<int*, Space>;
    if (problem_.operation == Operation::jacobi) {
      c_ = jacobi(exec_, alpha_value, wrap_vector<T, Space>(problem_.diagonal), a,
                  wrap<T, Space>(problem_.b));
    } else if (problem_.operation == Operation::galerkin) {
      const auto p = wrap<T, Space>(problem_.b);
      c_ = galerkin(exec_, p, a, p, {Mode::transpose, Mode::normal, {}});
    } else if (problem_.operation == Operation::transpose) {
      c_ = transpose(exec_, a);
    } else {
      c_ = assemble(exec_,
                    Coo{a.rows, a.cols, Ints(coo.rows, coo.count), Ints(coo.columns, coo.count),
                        Kokkos::View<T*, Space>(coo.values, coo.count)});
    }
  }

  void drop_product() override { c_ = {}; }
  Sparse product() override { return unwrap(c_, Scalar::real64); }

 private:
  Space exec_;
  Problem problem_;
  CsrMatrix<T, Space> c_;
};

template <class Space, class T>
class Digest : public Solver {
 public:
  explicit Digest(const Problem& problem) : problem_(problem) {}

  void run() override {
    const auto a = wrap<T, Space>(problem_.a);
    digest_ = problem_.operation == Operation::fingerprint
                  ? fingerprint(exec_, a)
                  : detail::summarise(detail::space_of(exec_), detail::raw_matrix<Space>(a)).hash;
  }

  /// As many of its bits as a double holds.
  void publish() override {
    Kokkos::deep_copy(wrap_vector<double, Space>(problem_.z), static_cast<double>(digest_ >> 11));
  }

 private:
  Space exec_;
  Problem problem_;
  std::uint64_t digest_ = 0;
};

/// Results stay on the device, but for `dot`'s.
template <class Space, class T = double>
class VectorKernel : public Solver {
 public:
  explicit VectorKernel(const Problem& problem) : problem_(problem), workspace_(exec_) {}

  void run() override {
    const auto x = wrap_multivector<T, Space>(problem_.x);
    const auto y = wrap_vector<T, Space>(problem_.y);
    const auto z = wrap_vector<T, Space>(problem_.z);
    switch (problem_.operation) {
      case Operation::dot:
        dot_ = reprosparse::dot(exec_, x, y);
        return;
      case Operation::dots:
        return reprosparse::dot(exec_, x, y, z, workspace_);
      case Operation::sum:
        return sum(exec_, x, z, workspace_);
      case Operation::norm1:
        return norm1(exec_, x, z, workspace_);
      case Operation::norm2:
        return norm2(exec_, x, z, workspace_);
      case Operation::norm_inf:
        return norm_inf(exec_, x, z, workspace_);
      case Operation::axpby:
        return axpby(exec_, alpha_value, x, 1, z);
      case Operation::scale:
        return scale(exec_, alpha_value, z);
      case Operation::multiply_entries:
        return multiply_entries(exec_, y, x, z);
      case Operation::divide_entries:
        return divide_entries(exec_, x, y, z);
      case Operation::reciprocal:
        return reciprocal(exec_, x, z);
      case Operation::gemv:
        return gemv(exec_, 1, x, y, 0, z, Mode::normal, workspace_);
      case Operation::gemv_t:
        return gemv(exec_, 1, x, y, 0, z, Mode::transpose, workspace_);
      default:
        throw std::runtime_error("not a vector kernel");
    }
  }

  void publish() override {
    if (problem_.operation == Operation::dot) {
      Kokkos::deep_copy(wrap_vector<T, Space>(problem_.z), dot_);
    }
  }

 private:
  Space exec_;
  Problem problem_;
  reprosparse::Workspace workspace_;
  T dot_ = 0;
};

template <class Space>
std::unique_ptr<Solver> prepare_other(const Problem& problem) {
  return with_type_of<std::unique_ptr<Solver>>(
      problem.a.scalar, [&](auto type) -> std::unique_ptr<Solver> {
        using T = decltype(type);
        const OperationInfo& operation = info(problem.operation);
        if (operation.like == Operation::spgemm) {
          return std::make_unique<MakesMatrix<T, Space, SpgemmPlan>>(problem);
        }
        if (operation.like == Operation::spadd) {
          return std::make_unique<MakesMatrix<T, Space, SpaddPlan>>(problem);
        }
        if (operation.form == Form::digest) {
          return std::make_unique<Digest<Space, T>>(problem);
        }
        if constexpr (std::is_same_v<T, double>) {
          if (operation.makes_matrix()) {
            return std::make_unique<Setup<Space>>(problem);
          }
          return std::make_unique<VectorKernel<Space>>(problem);
        } else {
          throw std::runtime_error("this operation is measured in double");
        }
      });
}

template <class Space>
std::uint64_t fingerprint_in(const Sparse& c) {
  return with_type_of<std::uint64_t>(
      c.scalar, [&](auto type) { return fingerprint(Space(), wrap<decltype(type), Space>(c)); });
}

template <class Space>
std::uint64_t fingerprint_in(const Dense& y) {
  return with_type_of<std::uint64_t>(y.scalar, [&](auto type) {
    return fingerprint(Space(), wrap_multivector<decltype(type), Space>(y));
  });
}

template <class Space>
std::uint64_t result_fingerprint(const Problem& problem, Solver& solver) {
  solver.publish();
  Kokkos::fence();
  const OperationInfo& operation = info(problem.operation);
  if (operation.makes_matrix()) {
    return fingerprint_in<Space>(solver.product());
  }
  const std::uint64_t of_y =
      operation.form != Form::times_vectors ? 0 : fingerprint_in<Space>(problem.y);
  return of_y ^ (problem.z.rows > 0 ? fingerprint_in<Space>(problem.z) : 0);
}

auto spmv_solver(SpmvVariant variant) {
  return [variant](const Problem& problem) { return prepare_spmv(problem, variant, false); };
}

std::unique_ptr<Solver> prepare_any(const Problem& problem) {
  if (info(problem.operation).is_sweep()) {
    return prepare_sweep(problem, false, false);
  }
  if (info(problem.operation).form == Form::system) {
    return prepare_system(problem, false);
  }
  return info(problem.operation).form == Form::times_vectors
             ? prepare_spmv(problem, SpmvVariant::plain, false)
             : prepare_other<Exec>(problem);
}

std::unique_ptr<Solver> prepare_witness(const Problem& host) {
  if (info(host.operation).is_sweep()) {
    return prepare_sweep(host, false, true);
  }
  if (info(host.operation).form == Form::system) {
    return prepare_system(host, true);
  }
  return info(host.operation).form == Form::times_vectors
             ? prepare_spmv(host, SpmvVariant::unfused, true)
             : prepare_other<Witness>(host);
}

/// The types of the vectors for which both precisions were built.
std::vector<Scalar> mixed_scalars() {
  std::vector<Scalar> scalars;
#if REPROSPARSE_HAS_FLOAT && REPROSPARSE_HAS_DOUBLE
  scalars.push_back(Scalar::real64);
#endif
#if REPROSPARSE_HAS_COMPLEX_FLOAT && REPROSPARSE_HAS_COMPLEX_DOUBLE
  scalars.push_back(Scalar::complex64);
#endif
  return scalars;
}

}  // namespace

Library reprosparse_library() {
  std::vector<Scalar> built;
  for_built_scalars([&](auto /*type*/, Scalar name) { built.push_back(name); });
  std::vector<Operation> unmixed;
  for (std::size_t k = 0; k < std::size(operations); ++k) {
    if (static_cast<Operation>(k) != Operation::spmv_mixed) {
      unmixed.push_back(static_cast<Operation>(k));
    }
  }
  return {"reprosparse",
          REPROSPARSE_VERSION,
          {{"reprosparse", unmixed, prepare_any, built},
           {"reprosparse", {Operation::spmv_mixed}, prepare_any, mixed_scalars()},
           {"reprosparse_copied",
            {Operation::spmv, Operation::spmv_t, Operation::bsr_spmv},
            spmv_solver(SpmvVariant::copied),
            built},
           {"reprosparse_copied",
            {Operation::sptrsv, Operation::sptrsv_analysis, Operation::gauss_seidel},
            [](const Problem& problem) { return prepare_sweep(problem, true, false); }},
           {"reprosparse_unfused",
            {Operation::spmv_residual, Operation::spmv_update, Operation::spmv_dot},
            spmv_solver(SpmvVariant::unfused)}}};
}

std::uint64_t fingerprint_of(const Problem& problem, Solver& solver) {
  return result_fingerprint<Exec>(problem, solver);
}

std::uint64_t fingerprint_on_host(const Problem& host) {
  const std::unique_ptr<Solver> solver = prepare_witness(host);
  solver->run();
  return result_fingerprint<Witness>(host, *solver);
}

}  // namespace reprosparse::perf
