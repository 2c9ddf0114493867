// The reductions and entry-wise calls of KokkosBlas.
#pragma once

#include <type_traits>

#include "reprosparse/kokkos_kernels/compiled.hpp"
#include "reprosparse/kokkos_kernels/dispatch.hpp"
#include "reprosparse/kokkos_kernels/operands.hpp"
#include "reprosparse/vectors.hpp"

namespace reprosparse::kokkos_kernels::detail {

namespace calls {
struct abs;
struct axpby;
struct dot;
struct mult;
struct nrm1;
struct nrm2;
struct nrminf;
struct reciprocal;
struct scal;
struct sum;
struct swap;
struct update;
}  // namespace calls

template <class Exec, class... Vectors>
constexpr bool takes_vectors = takes_types<Exec, int, int, element_of<Vectors>...>;

template <class Exec, class... Vectors>
using IfVectors = std::enable_if_t<takes_vectors<Exec, Vectors...>>;

/// For a reduction whose results have the type `Result`.
template <class Result, class Exec, class R, class... Vectors>
using IfReduction =
    std::enable_if_t<takes_vectors<Exec, Vectors...> && std::is_same_v<element_of<R>, Result>>;

template <class X>
using norm_of = core::real_of<element_of<X>>;

/// A number, or a View with one for each column.
template <class Scalar, class Factor>
constexpr bool takes_coefficient() {
  if constexpr (Kokkos::is_view_v<Factor>) {
    return std::is_same_v<element_of<Factor>, Scalar> ||
           std::is_same_v<element_of<Factor>, core::real_of<Scalar>>;
  } else {
    return std::is_constructible_v<Scalar, Factor>;
  }
}

template <class Exec, class X, class Y, class... Factors>
using IfScaled = std::enable_if_t<takes_vectors<Exec, X, Y> &&
                                  (takes_coefficient<element_of<Y>, Factors>() && ...)>;

/// Kokkos Kernels lets a View of coefficients be longer than needed, and takes an empty one for 0.
template <class Exec, class Y, class Factor>
core::Coefficient coefficient_for(const Y& y, const Factor& factor) {
  core::Coefficient found = core::coefficient<Exec, Y>(factor);
  found.values.rows = Kokkos::min<std::int64_t>(found.values.rows, y.extent(1));
  return found.is_on_device && found.values.rows == 0 ? core::Coefficient{} : found;
}

template <class Exec, class R, class X>
core::Results results_for(const R& results, const X& /*x*/) {
  constexpr core::ScalarKind kind = std::is_same_v<element_of<R>, element_of<X>>
                                        ? core::scalar_kind<element_of<X>>()
                                        : core::real_kind<element_of<X>>();
  return {core::raw_scalars(results, kind),
          Kokkos::SpaceAccessibility<Exec, typename R::memory_space>::accessible};
}

template <class Exec, class R, class X, class Y>
void reduce_columns(const char* name, core::Reduction kind, const Exec& exec, const R& results,
                    const X& x, const Y& y) {
  const core::ProfilingRegion region("ReproSparse::", name);
  reduce(space_of(exec), kind, raw_dense<Exec>(x), raw_dense<Exec>(y),
         results_for<Exec>(results, x));
  count(name);
}

template <class Exec, class R, class X, class Y>
IfReduction<element_of<X>, Exec, R, X, Y> take(Call<calls::dot>, const Exec& exec, const R& results,
                                               const X& x, const Y& y) {
  reduce_columns("dot", core::Reduction::dot, exec, results, x, y);
}

template <class Exec, class R, class X>
IfReduction<element_of<X>, Exec, R, X> take(Call<calls::sum>, const Exec& exec, const R& results,
                                            const X& x) {
  reduce_columns("sum", core::Reduction::sum, exec, results, x, x);
}

template <class Exec, class R, class X>
IfReduction<norm_of<X>, Exec, R, X> take(Call<calls::nrm1>, const Exec& exec, const R& results,
                                         const X& x) {
  reduce_columns("nrm1", core::Reduction::norm1, exec, results, x, x);
}

template <class Exec, class R, class X>
IfReduction<norm_of<X>, Exec, R, X> take(Call<calls::nrminf>, const Exec& exec, const R& results,
                                         const X& x) {
  reduce_columns("nrminf", core::Reduction::norm_inf, exec, results, x, x);
}

template <class Exec, class R, class X>
IfReduction<norm_of<X>, Exec, R, X> take(Call<calls::nrm2>, const Exec& exec, const R& results,
                                         const X& x, bool takes_root) {
  if (takes_root) {
    return reduce_columns("nrm2", core::Reduction::norm2, exec, results, x, x);
  }
  const core::ProfilingRegion region("ReproSparse::nrm2_squared");
  squared_norms(space_of(exec), raw_dense<Exec>(x), results_for<Exec>(results, x));
  count("nrm2_squared");
}

template <class Exec, class Alpha, class X, class Beta, class Y>
void combine(const char* name, const Exec& exec, const Alpha& alpha, const X& x, const Beta& beta,
             const Y& y) {
  const core::ProfilingRegion region("ReproSparse::", name);
  const Dense out = raw_dense<Exec>(y);
  core::update(space_of(exec), {core::EntryTerm::x,
                                coefficient_for<Exec>(y, alpha),
                                raw_dense<Exec>(x),
                                {},
                                coefficient_for<Exec>(y, beta),
                                out,
                                out});
  count(name);
}

template <class Exec, class Alpha, class X, class Beta, class Y>
IfScaled<Exec, X, Y, Alpha, Beta> take(Call<calls::axpby>, const Exec& exec, const Alpha& alpha,
                                       const X& x, const Beta& beta, const Y& y) {
  combine("axpby", exec, alpha, x, beta, y);
}

template <class Exec, class Y, class Alpha, class X>
IfScaled<Exec, X, Y, Alpha> take(Call<calls::scal>, const Exec& exec, const Y& y,
                                 const Alpha& alpha, const X& x) {
  combine("scal", exec, alpha, x, 0, y);
}

template <class Exec, class X, class Y, class Z>
IfVectors<Exec, X, Y, Z> take(Call<calls::update>, const Exec& exec, const element_of<X>& alpha,
                              const X& x, const element_of<Y>& beta, const Y& y,
                              const element_of<Z>& gamma, const Z& z) {
  const core::ProfilingRegion region("ReproSparse::update");
  update(space_of(exec), to_number(alpha), raw_dense<Exec>(x), to_number(beta), raw_dense<Exec>(y),
         to_number(gamma), raw_dense<Exec>(z));
  count("update");
}

template <class Exec, class Y, class D, class X>
IfVectors<Exec, Y, D, X> take(Call<calls::mult>, const Exec& exec, const element_of<Y>& beta,
                              const Y& y, const element_of<D>& alpha, const D& d, const X& x) {
  reprosparse::multiply_entries(exec, alpha, d, x, beta, y);
  count("mult");
}

template <class Exec, class Y, class X>
IfVectors<Exec, Y, X> take(Call<calls::reciprocal>, const Exec& exec, const Y& y, const X& x) {
  reprosparse::reciprocal(exec, x, y);
  count("reciprocal");
}

template <class... Arguments>
Harmless take(Call<calls::swap>, const Arguments&... arguments);

template <class Exec, class Y, class X>
std::enable_if_t<std::is_floating_point_v<element_of<X>>, Harmless> take(Call<calls::abs>,
                                                                         const Exec& exec,
                                                                         const Y& y, const X& x);

template <class Argument>
constexpr bool is_integer() {
  if constexpr (Kokkos::is_view_v<Argument>) {
    return std::is_integral_v<element_of<Argument>>;
  } else {
    return std::is_integral_v<Argument>;
  }
}

template <class Name>
constexpr bool is_exact_on_integers =
    std::disjunction_v<std::is_same<Name, calls::abs>, std::is_same<Name, calls::axpby>,
                       std::is_same<Name, calls::dot>, std::is_same<Name, calls::mult>,
                       std::is_same<Name, calls::nrm1>, std::is_same<Name, calls::nrm2>,
                       std::is_same<Name, calls::nrminf>, std::is_same<Name, calls::scal>,
                       std::is_same<Name, calls::sum>, std::is_same<Name, calls::update>>;

template <class Name, class Exec, class... Arguments>
std::enable_if_t<is_exact_on_integers<Name> && (is_integer<Arguments>() && ...), Harmless> take(
    Call<Name>, const Exec& exec, const Arguments&... arguments);

}  // namespace reprosparse::kokkos_kernels::detail
