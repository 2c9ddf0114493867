#include "reprosparse/tpetra/detail/combine.hpp"

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cfenv>
#include <type_traits>

namespace reprosparse::tpetra::detail {
namespace {

/// Terms that one pass over y adds.
constexpr int pass_terms = 4;
/// Entries that a host thread takes at a time: y stays in its cache from pass to pass.
constexpr std::size_t host_block = 8192;

/// Rounds to nearest and keeps subnormals on this thread, whatever the application has set.
class DefaultRounding {
 public:
  DefaultRounding() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultRounding(const DefaultRounding&) = delete;
  DefaultRounding& operator=(const DefaultRounding&) = delete;
  ~DefaultRounding() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
};

/// A product that is not fused with the sum that follows. Elsewhere -ffp-contract=off sees to it.
template <class Real>
KOKKOS_INLINE_FUNCTION Real times(Real a, Real b) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<Real, float>) {
    return __fmul_rn(a, b);
  } else {
    return __dmul_rn(a, b);
  }
#else
  return a * b;
#endif
}

template <class Real>
KOKKOS_INLINE_FUNCTION Kokkos::complex<Real> times(Kokkos::complex<Real> a,
                                                   Kokkos::complex<Real> b) {
  // Volatile, since GCC's vectoriser fuses this pattern even under -ffp-contract=off.
  const volatile Real p[] = {times(a.real(), b.real()), times(a.imag(), b.imag()),
                             times(a.real(), b.imag()), times(a.imag(), b.real())};
  return {p[0] - p[1], p[2] + p[3]};
}

/// Which of two NaNs a sum passes on is up to the instruction, so all are stored as one.
template <class Real>
KOKKOS_INLINE_FUNCTION Real one_nan(Real a) {
  return Kokkos::isnan(a) ? Kokkos::Experimental::quiet_NaN_v<Real> : a;
}

template <class Real>
KOKKOS_INLINE_FUNCTION Kokkos::complex<Real> one_nan(Kokkos::complex<Real> a) {
  return {one_nan(a.real()), one_nan(a.imag())};
}

/// Sets an entry of y to the sum of `count` terms.
template <class Scalar, int count>
struct Pass {
  Term<Scalar> terms[count];
  Scalar* y;

  KOKKOS_FUNCTION void operator()(std::size_t i) const {
    Scalar sum = times(terms[0].factor, terms[0].x[i]);
    for (int k = 1; k < count; ++k) {
      sum += times(terms[k].factor, terms[k].x[i]);
    }
    y[i] = one_nan(sum);
  }
};

/// Calls `run(pass)` for the `Pass` of the `size` given terms.
template <int count = pass_terms, class Scalar, class Run>
void with_pass(const Term<Scalar>* terms, int size, Scalar* y, const Run& run) {
  if (size == count) {
    Pass<Scalar, count> pass{{}, y};
    std::copy_n(terms, count, pass.terms);
    run(pass);
  } else if constexpr (count > 1) {
    with_pass<count - 1>(terms, size, y, run);
  }
}

template <class Scalar, class Run>
void for_each_pass(const std::vector<Term<Scalar>>& terms, Scalar* y, const Run& run) {
  for (std::size_t first = 0; first < terms.size(); first += pass_terms) {
    const auto size = static_cast<int>(std::min<std::size_t>(pass_terms, terms.size() - first));
    with_pass(terms.data() + first, size, y, run);
  }
}

/// The terms that count, in groups of `pass_terms`. Each later group starts with the sum so far.
template <class Scalar>
std::vector<Term<Scalar>> in_passes(const std::vector<Term<Scalar>>& terms, const Scalar* y) {
  const DefaultRounding rounding;
  std::vector<Term<Scalar>> passes;
  for (const Term<Scalar>& term : terms) {
    if (term.factor == Scalar(0)) {
      continue;
    }
    if (!passes.empty() && passes.size() % pass_terms == 0) {
      passes.push_back({Scalar(1), y});
    }
    passes.push_back(term);
  }
  return passes;
}

}  // namespace

template <class Exec, class Scalar>
void VectorUpdates<Exec, Scalar>::combine(const Exec& exec, std::size_t size,
                                          const std::vector<Term<Scalar>>& terms, Scalar* y) {
  using Range = Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::size_t>>;
  const char* const label = "ReproSparse::tpetra::combine";
  const std::vector<Term<Scalar>> passes = in_passes(terms, y);
  if (passes.empty()) {
    Kokkos::deep_copy(exec, Kokkos::View<Scalar*, Exec>(y, size), Scalar(0));
  } else if constexpr (std::is_same_v<typename Exec::memory_space, Kokkos::HostSpace>) {
    const std::size_t blocks = (size + host_block - 1) / host_block;
    Kokkos::parallel_for(label, Range(exec, 0, blocks), [&](std::size_t block) {
      const DefaultRounding rounding;
      const std::size_t end = std::min(size, (block + 1) * host_block);
      for_each_pass(passes, y, [&](const auto pass) {
        for (std::size_t i = block * host_block; i < end; ++i) {
          pass(i);
        }
      });
    });
  } else {
    for_each_pass(passes, y, [&](const auto& pass) {
      Kokkos::parallel_for(label, Range(exec, 0, size), pass);
    });
  }
}

template <class Exec, class Scalar>
Scalar VectorUpdates<Exec, Scalar>::scaled(const Scalar& a, const Scalar& b) {
  const DefaultRounding rounding;
  return a == Scalar(1) ? b : times(a, b);
}

#define REPROSPARSE_INSTANTIATE(Exec)                          \
  template struct VectorUpdates<Exec, float>;                  \
  template struct VectorUpdates<Exec, double>;                 \
  template struct VectorUpdates<Exec, Kokkos::complex<float>>; \
  template struct VectorUpdates<Exec, Kokkos::complex<double>>;

#ifdef KOKKOS_ENABLE_SERIAL
REPROSPARSE_INSTANTIATE(Kokkos::Serial)
#endif
#ifdef KOKKOS_ENABLE_OPENMP
REPROSPARSE_INSTANTIATE(Kokkos::OpenMP)
#endif
#ifdef KOKKOS_ENABLE_CUDA
REPROSPARSE_INSTANTIATE(Kokkos::Cuda)
#endif
#ifdef KOKKOS_ENABLE_HIP
REPROSPARSE_INSTANTIATE(Kokkos::HIP)
#endif

}  // namespace reprosparse::tpetra::detail
