// Validation and fingerprints.
#include "impl/checks/checked_pattern.hpp"
#include "impl/launch/gpu/launcher.hpp"
#include "impl/launch/launch.hpp"
#include "impl/ops/inspect/gpu/fingerprint.hpp"
#include "impl/ops/inspect/host/fingerprint.hpp"
#include "impl/ops/reorder/reorder.hpp"
#include "reprosparse/detail/core.hpp"

namespace reprosparse::impl {
namespace {

/// Over the blocks; the result is the first sum.
template <class Scalar>
struct FingerprintBlocks {
  static constexpr const char* label = "ReproSparse::fingerprint::blocks";
  GuidedRows rows;
  const Scalar* values;
  Index block_rows;
  Index block_cols;

  REPROSPARSE_INLINE void operator()(Index k, Totals& totals) const {
    const Index first_row = rows(k) * block_rows;
    const Index first_column = rows.pattern.columns[k] * block_cols;
    const Scalar* value = values + k * block_rows * block_cols;
    for (Index r = 0; r < block_rows; ++r) {
      for (Index c = 0; c < block_cols; ++c) {
        totals.sums[0] += entry_fingerprint(first_row + r, first_column + c, *value++);
      }
    }
  }
};

std::uint64_t fingerprint_blocks(Space space, const Factor& a, ScalarKind scalar, BlockSize block) {
  const IndexBuffer guide = row_guide(space, a.pattern);
  return visit_scalar(scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    const FingerprintBlocks<Scalar> blocks{
        {a.pattern, guide.view()}, static_cast<const Scalar*>(a.values), block.rows, block.cols};
    return reduce(space, a.pattern.nnz, blocks).sums[0];
  });
}

template <class Launcher>
std::uint64_t fingerprint_entries(const Launcher& launcher, const Factor& a, ScalarKind scalar) {
  return fingerprint_blocks(launcher.space, a, scalar, {});
}

template <class Gpu>
std::uint64_t fingerprint_entries(const gpu::Launcher<Gpu>& launcher, const Factor& a,
                                  ScalarKind scalar) {
  return a.pattern.cols <= largest_int32 ? gpu::fingerprint_tiles<Gpu>(launcher.space, a, scalar)
                                         : fingerprint_blocks(launcher.space, a, scalar, {});
}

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
  const impl::PatternStats stats = CheckedPattern::in_place(space, impl::name_of_blocks(a),
                                                            impl::matrix_of_blocks(a), Depth::hash)
                                       .stats();
  return {stats.hash, stats.sorted, stats.has_repeats};
}

std::uint64_t fingerprint(Space space, const Matrix& a) {
  const CheckedPattern checked(space, impl::name_of_blocks(a), impl::matrix_of_blocks(a),
                               impl::checks_every_call() ? Depth::columns : Depth::offsets,
                               Lifetime::call);
  const impl::Factor factor = checked.factor(a);
  if (factor.pattern.nnz == 0) {
    return 0;
  }
  if (impl::has_blocks(a)) {
    return impl::fingerprint_blocks(space, factor, a.scalar, impl::BlockSize::of(a));
  }
  return impl::with_launcher(space, [&](auto launcher) {
    using impl::fingerprint_entries;
    return fingerprint_entries(launcher, factor, a.scalar);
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
