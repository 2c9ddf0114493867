// Validation and fingerprints.
#include "impl/backend.hpp"
#include "impl/core/checks.hpp"
#include "impl/core/survey.hpp"

namespace reprosparse::detail {

void validate(Space space, const Matrix& a) { impl::survey(space, "A", a, Lifetime::call); }

std::uint64_t fingerprint(Space space, const Matrix& a) {
  impl::check_sizes("A", a);
  if (a.num_values == 0) {
    return 0;
  }
  const impl::FingerprintMatrix tally{a.scalar, impl::pattern_of(a), a.values};
  return space.backend->total(space, a.num_values, tally).sums[0];
}

std::uint64_t fingerprint(Space space, const Dense& x) {
  if (x.rows == 0) {
    return 0;
  }
  return space.backend->total(space, x.rows, impl::FingerprintDense{x.scalar, x}).sums[0];
}

std::uint64_t fingerprint_entry(std::int64_t row, std::int64_t column, ScalarKind scalar,
                                const Number& value) {
  return impl::visit_scalar(scalar, [&](auto zero) {
    return impl::entry_fingerprint(row, column, impl::bit_cast<decltype(zero)>(value));
  });
}

}  // namespace reprosparse::detail
