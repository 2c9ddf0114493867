// The diagonal, and scaling by one.
#include "reprosparse/detail/ops/entries.hpp"

#include "impl/checks/checked_pattern.hpp"
#include "impl/launch/launch.hpp"

namespace reprosparse {
namespace impl {
namespace {

template <class Scalar>
struct ReadDiagonal {
  static constexpr const char* label = "ReproSparse::diagonal";
  Factor a;
  bool is_sorted;
  Strided<Scalar> d;

  REPROSPARSE_INLINE void operator()(Index row) const {
    const Pattern& p = a.pattern;
    Range entries = p.nnz == 0 ? Range{} : Range{p.offsets[row], p.offsets[row + 1]};
    if (is_sorted) {
      entries.begin = p.columns.lower_bound(entries.begin, entries.end, row);
    }
    Scalar sum{};
    for (Index k = entries.begin; k < entries.end && !(is_sorted && p.columns[k] > row); ++k) {
      if (p.columns[k] == row) {
        sum = add(sum, static_cast<const Scalar*>(a.values)[k]);
      }
    }
    d(row, 0) = canonical(sum);
  }
};

/// By row for `for_each_entry`, and by column for `for_each`.
template <class Scalar>
struct ScaleEntries {
  static constexpr const char* label = "ReproSparse::scale_entries";
  Factor a;
  Strided<const Scalar> d;

  REPROSPARSE_INLINE void operator()(Index factor, Index k) const {
    Scalar& value = static_cast<Scalar*>(a.values)[k];
    value = canonical(multiply(d(factor, 0), value));
  }
  REPROSPARSE_INLINE void operator()(Index k) const { (*this)(a.pattern.columns[k], k); }
};

CheckedPattern check_operands(Space space, const Matrix& a, const Dense& d, Index length) {
  CheckedPattern checked(space, "A", a, Depth::columns, Lifetime::call);
  check_scalar("d", d.scalar, a.scalar);
  if (d.rows != length || d.cols != 1) {
    fail("sizes do not match: A is ", shape_text(a.rows, a.cols), ", so d must be ",
         shape_text(length, 1), ", not ", shape_text(d.rows, d.cols));
  }
  check_apart(region_of("d", d), "A", a);
  return checked;
}

void scale_entries(Space space, const Matrix& a, const Dense& d, bool by_row) {
  const CheckedPattern checked = check_operands(space, a, d, by_row ? a.rows : a.cols);
  check_own_arrays("A", a);
  visit_scalar(a.scalar, [&](auto zero) {
    const ScaleEntries<decltype(zero)> body{checked.factor(a), Strided<const decltype(zero)>(d)};
    by_row ? for_each_entry(space, checked.pattern(), body)
           : for_each(space, checked.pattern().nnz, body);
  });
}

}  // namespace
}  // namespace impl

void detail::diagonal(Space space, const Matrix& a, const Dense& d) {
  const impl::CheckedPattern checked =
      impl::check_operands(space, a, d, impl::smaller(a.rows, a.cols));
  impl::check_writable("d", d);
  impl::visit_scalar(a.scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    impl::for_each(space, d.rows,
                   impl::ReadDiagonal<Scalar>{checked.factor(a), checked.stats().sorted,
                                              impl::Strided<Scalar>(d)},
                   checked.pattern().nnz);
  });
}

void detail::scale_rows(Space space, const Dense& d, const Matrix& a) {
  impl::scale_entries(space, a, d, true);
}

void detail::scale_columns(Space space, const Matrix& a, const Dense& d) {
  impl::scale_entries(space, a, d, false);
}

}  // namespace reprosparse
