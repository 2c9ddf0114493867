#include "ours.hpp"

#include <Kokkos_Core.hpp>
#include <memory>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "reprosparse/config.hpp"
#include "reprosparse/reprosparse.hpp"

namespace reprosparse::perf {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;

#ifdef KOKKOS_ENABLE_SERIAL
using Witness = std::conditional_t<std::is_same_v<Exec, Kokkos::DefaultHostExecutionSpace>,
                                   Kokkos::Serial, Kokkos::DefaultHostExecutionSpace>;
#else
using Witness = Kokkos::DefaultHostExecutionSpace;
#endif

/// Calls `function` with a value of each scalar type that the library was built for, and its name.
template <class Function>
void for_built_scalars(const Function& function) {
#if REPROSPARSE_HAS_FLOAT
  function(float{}, Scalar::real32);
#endif
#if REPROSPARSE_HAS_DOUBLE
  function(double{}, Scalar::real64);
#endif
#if REPROSPARSE_HAS_COMPLEX_FLOAT
  function(Kokkos::complex<float>{}, Scalar::complex32);
#endif
#if REPROSPARSE_HAS_COMPLEX_DOUBLE
  function(Kokkos::complex<double>{}, Scalar::complex64);
#endif
}

template <class Result, class Function>
Result with_type_of(Scalar scalar, const Function& function) {
  Result result{};
  bool built = false;
  for_built_scalars([&](auto type, Scalar name) {
    if (name == scalar) {
      result = function(type);
      built = true;
    }
  });
  if (!built) {
    throw std::runtime_error("this value type is not in REPROSPARSE_SCALARS");
  }
  return result;
}

template <class T, class Space>
CsrMatrix<T, Space> wrap(const Sparse& a) {
  return {a.rows, a.cols, Kokkos::View<int*, Space>(a.offsets, a.rows + 1),
          Kokkos::View<int*, Space>(a.columns, a.nnz),
          Kokkos::View<T*, Space>(static_cast<T*>(a.values), a.nnz)};
}

template <class T, class Space>
Kokkos::View<T*, Space> wrap_vector(const Dense& x) {
  return Kokkos::View<T*, Space>(static_cast<T*>(x.data), x.rows);
}

template <class T, class Space>
using Multivector = Kokkos::View<T**, Kokkos::LayoutStride, Space>;

template <class T, class Space>
Multivector<T, Space> wrap_multivector(const Dense& x) {
  const Kokkos::LayoutStride layout(x.rows, x.row_major ? x.cols : 1, x.cols,
                                    x.row_major ? 1 : x.rows);
  return Multivector<T, Space>(static_cast<T*>(x.data), layout);
}

template <class T, class Space>
class Spmv : public Solver {
 public:
  Spmv(const Problem& problem, bool copy_values)
      : planned_(problem.operation != Operation::spmv_oneshot),
        a_(wrap<T, Space>(problem.a)),
        x_(wrap_multivector<T, Space>(problem.x)),
        y_(wrap_multivector<T, Space>(problem.y)) {
    if (planned_) {
      SpmvOptions options;
      options.mode = problem.operation == Operation::spmv_t ? Mode::transpose : Mode::normal;
      options.summation =
          problem.operation == Operation::spmv_exact ? Summation::exact : Summation::ordered;
      options.copy_values = copy_values;
      options.vectors = problem.x.cols;
      plan_ = SpmvPlan(exec_, a_, options);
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
  CsrMatrix<T, Space> a_;
  Multivector<T, Space> x_;
  Multivector<T, Space> y_;
  SpmvPlan plan_;
};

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

  Sparse product() override {
    return {static_cast<int>(c_.rows),
            static_cast<int>(c_.cols),
            static_cast<int>(c_.columns.size()),
            c_.offsets.data(),
            c_.columns.data(),
            c_.values.data(),
            scalar_};
  }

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
std::unique_ptr<Solver> prepare(const Problem& problem, bool copy_values) {
  return with_type_of<std::unique_ptr<Solver>>(
      problem.a.scalar, [&](auto type) -> std::unique_ptr<Solver> {
        using T = decltype(type);
        switch (info(problem.operation).form) {
          case Form::times_vectors:
            return std::make_unique<Spmv<T, Space>>(problem, copy_values);
          case Form::product:
            return std::make_unique<MakesMatrix<T, Space, SpgemmPlan>>(problem);
          case Form::addition:
            return std::make_unique<MakesMatrix<T, Space, SpaddPlan>>(problem);
          default:
            if constexpr (std::is_same_v<T, double>) {
              return std::make_unique<VectorKernel<Space>>(problem);
            } else {
              throw std::runtime_error("the vector kernels are measured in double");
            }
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

}  // namespace

Library reprosparse_library() {
  std::vector<Scalar> built;
  for_built_scalars([&](auto /*type*/, Scalar name) { built.push_back(name); });
  std::vector<Operation> all;
  for (std::size_t k = 0; k < std::size(operations); ++k) {
    all.push_back(static_cast<Operation>(k));
  }
  return {"reprosparse",
          REPROSPARSE_VERSION,
          {{"reprosparse", all, [](const Problem& p) { return prepare<Exec>(p, false); }, built},
           {"reprosparse_copied",
            {Operation::spmv, Operation::spmv_t},
            [](const Problem& p) { return prepare<Exec>(p, true); },
            built}}};
}

std::uint64_t fingerprint_of(const Sparse& c) { return fingerprint_in<Exec>(c); }

std::uint64_t fingerprint_of(const Dense& y) { return fingerprint_in<Exec>(y); }

std::uint64_t fingerprint_on_host(const Problem& host) {
  const std::unique_ptr<Solver> solver = prepare<Witness>(host, false);
  solver->run();
  solver->publish();
  const OperationInfo& operation = info(host.operation);
  return operation.makes_matrix() ? fingerprint_in<Witness>(solver->product())
                                  : fingerprint_in<Witness>(operation.is_dense() ? host.z : host.y);
}

}  // namespace reprosparse::perf
