// The harness's arrays as Kokkos Views, for the sources that call ReproSparse.
#pragma once

#include <Kokkos_Core.hpp>
#include <memory>
#include <stdexcept>
#include <type_traits>

#include "contender.hpp"
#include "reprosparse/config.hpp"
#include "reprosparse/reprosparse.hpp"

namespace reprosparse::perf {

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

/// How one of our variants multiplies a matrix by vectors.
enum class SpmvVariant { plain, copied, unfused };

/// For the default execution space, or with `on_witness` for `Witness`.
std::unique_ptr<Solver> prepare_spmv(const Problem& problem, SpmvVariant variant, bool on_witness);

std::unique_ptr<Solver> prepare_sweep(const Problem& problem, bool copies_values, bool on_witness);
std::unique_ptr<Solver> prepare_system(const Problem& problem, bool on_witness);

}  // namespace reprosparse::perf
