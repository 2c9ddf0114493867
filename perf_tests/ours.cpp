#include "ours.hpp"

#include <Kokkos_Core.hpp>
#include <memory>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "reprosparse/config.hpp"
#include "reprosparse/inspect.hpp"
#include "reprosparse/reductions.hpp"
#include "reprosparse/spgemm.hpp"
#include "reprosparse/spmv.hpp"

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

template <class T, class Space = Exec>
CsrMatrix<T, Space> wrap(const Sparse& a) {
  return {a.rows, a.cols, Kokkos::View<int*, Space>(a.offsets, a.rows + 1),
          Kokkos::View<int*, Space>(a.columns, a.nnz),
          Kokkos::View<T*, Space>(static_cast<T*>(a.values), a.nnz)};
}

template <class T, class Space = Exec>
Kokkos::View<T*, Space> wrap_vector(const Dense& x) {
  return Kokkos::View<T*, Space>(static_cast<T*>(x.data), x.rows);
}

template <class T>
using Multivector = Kokkos::View<T**, Kokkos::LayoutStride, Exec>;

template <class T>
Multivector<T> wrap_multivector(const Dense& x) {
  const Kokkos::LayoutStride layout(x.rows, x.row_major ? x.cols : 1, x.cols,
                                    x.row_major ? 1 : x.rows);
  return Multivector<T>(static_cast<T*>(x.data), layout);
}

template <class T>
class Spmv : public Solver {
 public:
  Spmv(const Problem& problem, bool copy_values)
      : planned_(problem.operation != Operation::spmv_oneshot),
        a_(wrap<T>(problem.a)),
        x_(wrap_multivector<T>(problem.x)),
        y_(wrap_multivector<T>(problem.y)) {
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
  Exec exec_;
  bool planned_;
  CsrMatrix<T, Exec> a_;
  Multivector<T> x_;
  Multivector<T> y_;
  SpmvPlan plan_;
};

template <class T>
class Spgemm : public Solver {
 public:
  explicit Spgemm(const Problem& problem)
      : planned_(problem.operation == Operation::spgemm_reuse),
        scalar_(problem.a.scalar),
        a_(wrap<T>(problem.a)),
        b_(wrap<T>(problem.b)) {
    if (planned_) {
      plan_ = SpgemmPlan(exec_, a_, b_);
      c_ = plan_.numeric<CsrMatrix<T, Exec>>(exec_, a_, b_);
      // The first repetition records what the later ones replay.
      plan_.numeric(exec_, a_, b_, c_);
    }
  }

  void run() override {
    if (planned_) {
      plan_.numeric(exec_, a_, b_, c_);
    } else {
      c_ = reprosparse::spgemm<CsrMatrix<T, Exec>>(exec_, a_, b_);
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
  Exec exec_;
  bool planned_;
  Scalar scalar_;
  CsrMatrix<T, Exec> a_;
  CsrMatrix<T, Exec> b_;
  CsrMatrix<T, Exec> c_;
  SpgemmPlan plan_;
};

#if REPROSPARSE_HAS_DOUBLE
class Dot : public Solver {
 public:
  explicit Dot(const Problem& problem)
      : x_(wrap_vector<double>(problem.x)), y_(wrap_vector<double>(problem.y)) {}

  void run() override { result_ = reprosparse::dot(exec_, x_, y_); }
  double dot() const override { return result_; }

 private:
  Exec exec_;
  Kokkos::View<double*, Exec> x_;
  Kokkos::View<double*, Exec> y_;
  double result_ = 0;
};
#endif

template <template <class> class Type, class... Settings>
auto typed_solver(Settings... settings) {
  return [=](const Problem& problem) {
    return with_type_of<std::unique_ptr<Solver>>(problem.a.scalar, [&](auto type) {
      return std::make_unique<Type<decltype(type)>>(problem, settings...);
    });
  };
}

}  // namespace

Library reprosparse_library() {
  std::vector<Scalar> built;
  for_built_scalars([&](auto /*type*/, Scalar name) { built.push_back(name); });
  Library library{"reprosparse", REPROSPARSE_VERSION, {}};
  library.variants = {
      {"reprosparse",
       {Operation::spmv, Operation::spmv_t, Operation::spmv_oneshot, Operation::spmv_exact,
        Operation::spmm},
       typed_solver<Spmv>(false),
       built},
      {"reprosparse_copied", {Operation::spmv, Operation::spmv_t}, typed_solver<Spmv>(true), built},
      {"reprosparse", {Operation::spgemm, Operation::spgemm_reuse}, typed_solver<Spgemm>(), built}};
#if REPROSPARSE_HAS_DOUBLE
  library.variants.push_back({"reprosparse", {Operation::dot}, solver<Dot>()});
#endif
  return library;
}

std::uint64_t fingerprint_of(const Sparse& c) {
  return with_type_of<std::uint64_t>(c.scalar, [&](auto type) {
    return reprosparse::fingerprint(Exec(), wrap<decltype(type)>(c));
  });
}

std::uint64_t fingerprint_of(const Dense& y) {
  return with_type_of<std::uint64_t>(y.scalar, [&](auto type) {
    return reprosparse::fingerprint(Exec(), wrap_multivector<decltype(type)>(y));
  });
}

std::uint64_t exact_fingerprint_on_host(const Problem& host) {
  return with_type_of<std::uint64_t>(host.x.scalar, [&](auto type) {
    using T = decltype(type);
    const auto x = wrap_vector<T, Witness>(host.x);
    if (host.operation == Operation::dot) {
      return fingerprint_entry(0, 0,
                               reprosparse::dot(Witness(), x, wrap_vector<T, Witness>(host.y)));
    }
    const Kokkos::View<T*, Witness> y("ReproSparse::perf::exact", host.a.rows);
    SpmvOptions options;
    options.summation = Summation::exact;
    reprosparse::spmv(Witness(), wrap<T, Witness>(host.a), x, y, options);
    return reprosparse::fingerprint(Witness(), y);
  });
}

}  // namespace reprosparse::perf
