#include "reprosparse/tpetra/detail/combine.hpp"

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <type_traits>

#include "impl/numerics/arithmetic.hpp"
#include "impl/numerics/float_environment.hpp"

namespace reprosparse::tpetra::detail {
namespace {

/// Terms that one pass over y adds.
constexpr int pass_terms = 4;
/// Entries that a host thread takes at a time: y stays in its cache from pass to pass.
constexpr std::size_t host_block = 8192;

template <class Real>
KOKKOS_INLINE_FUNCTION Real plain(Real a) {
  return a;
}

template <class Real>
KOKKOS_INLINE_FUNCTION impl::Complex<Real> plain(Kokkos::complex<Real> a) {
  return {a.real(), a.imag()};
}

template <class Real>
KOKKOS_INLINE_FUNCTION Real typed(Real a) {
  return a;
}

template <class Real>
KOKKOS_INLINE_FUNCTION Kokkos::complex<Real> typed(impl::Complex<Real> a) {
  return {a.re, a.im};
}

/// Sets an entry of y to the sum of `count` terms.
template <class Scalar, int count>
struct Pass {
  Term<Scalar> terms[count];
  Scalar* y;

  KOKKOS_FUNCTION void operator()(std::size_t i) const {
    auto sum = impl::multiply(plain(terms[0].factor), plain(terms[0].x[i]));
    for (int k = 1; k < count; ++k) {
      sum = impl::add(sum, impl::multiply(plain(terms[k].factor), plain(terms[k].x[i])));
    }
    y[i] = typed(impl::canonical(sum));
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
  std::vector<Term<Scalar>> passes;
  for (const Term<Scalar>& term : terms) {
    if (impl::is_zero(plain(term.factor))) {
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
      const impl::FloatEnvironment environment;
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
  const impl::FloatEnvironment environment;
  auto product = impl::is_one(plain(a)) ? plain(b) : impl::multiply(plain(a), plain(b));
  asm volatile("" : "+m"(product));  // It is stored while the environment stands.
  return typed(product);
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
