// Validation and fingerprints.
#include "impl/backend.hpp"
#include "impl/core/checks.hpp"
#include "impl/core/survey.hpp"

namespace reprosparse::detail {

using impl::CheckedPattern;
using impl::Depth;

void validate(Space space, const Matrix& a) {
  CheckedPattern::in_place(space, "A", a, Depth::columns);
}

PatternSummary summarise(Space space, const Matrix& a) {
  const impl::Survey facts = CheckedPattern::in_place(space, "A", a, Depth::hash).facts();
  return {facts.hash, facts.sorted};
}

std::uint64_t fingerprint(Space space, const Matrix& a) {
  const CheckedPattern checked(
      space, "A", a, impl::checks_every_call() ? Depth::columns : Depth::offsets, Lifetime::call);
  const auto [pattern, values] = checked.factor(a);
  if (pattern.nnz == 0) {
    return 0;
  }
  return space.backend
      ->total(space, pattern.nnz, impl::FingerprintMatrix{a.scalar, pattern, values})
      .sums[0];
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
