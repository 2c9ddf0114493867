// Checks and fingerprints of matrices and vectors. Those that take `exec` fence it.
#pragma once

#include <cstdint>

#include "reprosparse/detail/core.hpp"
#include "reprosparse/detail/unwrap.hpp"

namespace reprosparse {

/// Throws an `Error` that names the first row with bad offsets or a column out of range.
template <class Exec, class A>
void validate(const Exec& exec, const A& a) {
  const detail::ProfilingRegion region("ReproSparse::validate");
  detail::validate(detail::space_of(exec), detail::raw_matrix<Exec>(a));
}

/// The same, on the default instance of the execution space of A's values.
template <class A>
void validate(const A& a) {
  using Exec = typename decltype(detail::csr_of<A>::values)::execution_space;
  reprosparse::validate(detail::default_instance<Exec>(), a);
}

/// A hash of the positions and bits of a sparse matrix, a vector or a multivector.
template <class Exec, class Object>
std::uint64_t fingerprint(const Exec& exec, const Object& object) {
  const detail::ProfilingRegion region("ReproSparse::fingerprint");
  if constexpr (Kokkos::is_view<Object>::value) {
    return detail::fingerprint(detail::space_of(exec), detail::raw_dense<Exec>(object));
  } else {
    return detail::fingerprint(detail::space_of(exec), detail::raw_matrix<Exec>(object));
  }
}

/// One entry's share of a fingerprint, which is the wrapping sum of all shares.
template <class Scalar>
std::uint64_t fingerprint_entry(std::int64_t row, std::int64_t column, const Scalar& value) {
  return detail::fingerprint_entry(row, column, detail::scalar_kind<Scalar>(),
                                   detail::to_number(value));
}

}  // namespace reprosparse
