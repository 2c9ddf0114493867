// What depends on the global numbers of a vector's rows.
#include "impl/distributed/items.hpp"
#include "impl/launch/launch.hpp"
#include "impl/solvers/vectors.hpp"
#include "reprosparse/detail/ops/distributed.hpp"

namespace reprosparse::impl {
namespace {

template <class Scalar>
struct FingerprintNumberedRows {
  static constexpr const char* label = "ReproSparse::distributed::fingerprint";
  Dense x;
  Indices numbers;

  REPROSPARSE_INLINE void operator()(Index row, Totals& totals) const {
    for (Index column = 0; column < x.cols; ++column) {
      totals.sums[0] += entry_fingerprint(numbers[row], column, Strided<Scalar>(x)(row, column));
    }
  }
};

template <class Scalar>
struct DrawByNumber {
  static constexpr const char* label = "ReproSparse::distributed::random";
  Dense x;
  Indices numbers;
  Index first_draw;

  REPROSPARSE_INLINE void operator()(Index row) const {
    for (Index column = 0; column < x.cols; ++column) {
      // 24 bits, so that nothing is rounded in any type.
      const auto bits =
          static_cast<int>(entry_fingerprint(numbers[row], first_draw + column, Scalar{}) >> 40);
      Strided<Scalar>{x}(row, column) =
          from_double<Scalar>(multiply(static_cast<double>(bits - (1 << 23)), 0x1p-23));
    }
  }
};

}  // namespace
}  // namespace reprosparse::impl

namespace reprosparse::detail {

std::uint64_t fingerprint_share(Space space, const Dense& x,
                                const std::vector<std::int64_t>& numbers) {
  const impl::IndexBuffer rows = impl::on_device(space, numbers, Lifetime::call);
  return impl::visit_scalar(x.scalar, [&](auto zero) {
    return impl::reduce(space, x.rows,
                        impl::FingerprintNumberedRows<decltype(zero)>{x, rows.view()})
        .sums[0];
  });
}

void fill_randomly(Space space, const Dense& x, const std::vector<std::int64_t>& numbers,
                   std::int64_t first_draw) {
  const impl::IndexBuffer rows = impl::on_device(space, numbers, Lifetime::call);
  impl::visit_scalar(x.scalar, [&](auto zero) {
    impl::for_each(space, x.rows, impl::DrawByNumber<decltype(zero)>{x, rows.view(), first_draw});
  });
}

}  // namespace reprosparse::detail
