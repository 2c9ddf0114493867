// Validation and fingerprints.
#include "impl/checks/checked_pattern.hpp"
#include "impl/launch/launch.hpp"
#include "reprosparse/detail/core.hpp"

namespace reprosparse::impl {
namespace {

/// Over the entries or blocks; the result is the first sum.
template <class Scalar>
struct FingerprintMatrix {
  static constexpr const char* label = "ReproSparse::fingerprint::matrix";
  Factor a;
  Index block_rows;
  Index block_cols;

  REPROSPARSE_INLINE void operator()(Index k, Totals& totals) const {
    const Index first_row = a.pattern.row_of(k) * block_rows;
    const Index first_column = a.pattern.columns[k] * block_cols;
    const Scalar* value = static_cast<const Scalar*>(a.values) + k * block_rows * block_cols;
    for (Index r = 0; r < block_rows; ++r) {
      for (Index c = 0; c < block_cols; ++c) {
        totals.sums[0] += entry_fingerprint(first_row + r, first_column + c, *value++);
      }
    }
  }
};

/// Over the rows; the result is the first sum.
template <class Scalar>
struct FingerprintDense {
  static constexpr const char* label = "ReproSparse::fingerprint::dense";
  Dense x;

  REPROSPARSE_INLINE void operator()(Index row, Totals& totals) const {
    for (Index column = 0; column < x.cols; ++column) {
      totals.sums[0] += entry_fingerprint(row, column, Strided<Scalar>(x)(row, column));
    }
  }
};

}  // namespace
}  // namespace reprosparse::impl

namespace reprosparse::detail {

using impl::CheckedPattern;
using impl::Depth;

void validate(Space space, const Matrix& a) {
  CheckedPattern::in_place(space, impl::name_of_blocks(a), impl::matrix_of_blocks(a),
                           Depth::columns);
}

PatternSummary summarise(Space space, const Matrix& a) {
  const impl::PatternStats stats = CheckedPattern::in_place(space, "A", a, Depth::hash).stats();
  return {stats.hash, stats.sorted};
}

std::uint64_t fingerprint(Space space, const Matrix& a) {
  const CheckedPattern checked(space, impl::name_of_blocks(a), impl::matrix_of_blocks(a),
                               impl::checks_every_call() ? Depth::columns : Depth::offsets,
                               Lifetime::call);
  return impl::visit_scalar(a.scalar, [&](auto zero) {
    const impl::FingerprintMatrix<decltype(zero)> body{checked.factor(a), a.block_rows,
                                                       a.block_cols};
    return impl::reduce(space, checked.pattern().nnz, body).sums[0];
  });
}

std::uint64_t fingerprint(Space space, const Dense& x) {
  return impl::visit_scalar(x.scalar, [&](auto zero) {
    return impl::reduce(space, x.rows, impl::FingerprintDense<decltype(zero)>{x}).sums[0];
  });
}

std::uint64_t fingerprint_entry(std::int64_t row, std::int64_t column, ScalarKind scalar,
                                const Number& value) {
  return impl::visit_scalar(scalar, [&](auto zero) {
    return impl::entry_fingerprint(row, column, impl::bit_cast<decltype(zero)>(value));
  });
}

}  // namespace reprosparse::detail
