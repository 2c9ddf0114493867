// The gradient of an SpMV in its matrix's values: a dense product, sampled on the pattern.
#include "reprosparse/detail/ops/gradient.hpp"

#include "impl/checks/checked_pattern.hpp"
#include "impl/launch/launch.hpp"
#include "impl/numerics/row_sum.hpp"
#include "impl/ops/reorder/reorder.hpp"

namespace reprosparse {
namespace impl {
namespace {

/// From here on, every lane of a GPU's group has a term.
constexpr Index least_shared_terms = sum_lanes;

/// A body of `for_each_entry`, and one of `sum_rows` whose rows are A's entries.
template <class Value>
struct SampleProducts {
  static constexpr const char* label = "ReproSparse::spmv_gradient";
  using Scalar = Value;

  GuidedRows rows;
  /// One factor has a row for each of A's rows, and the other for each of its columns.
  Strided<const Scalar> by_row;
  Strided<const Scalar> by_column;
  bool conjugates_by_row;
  Index vectors;
  Strided<Scalar> out;

  REPROSPARSE_INLINE auto terms_at(Index row, Index k) const {
    return [left = &by_row(row, 0), left_stride = by_row.col_stride,
            right = &by_column(rows.pattern.columns[k], 0), right_stride = by_column.col_stride,
            flips_left = conjugates_by_row](Index v) {
      return multiply(conjugate_if(flips_left, left[v * left_stride]),
                      conjugate_if(!flips_left, right[v * right_stride]));
    };
  }

  REPROSPARSE_INLINE void operator()(Index row, Index k) const {
    store(k, 0,
          vectors == 0 ? Scalar{}
                       : row_sum<Summation::ordered, Scalar>(0, vectors, terms_at(row, k)));
  }

  REPROSPARSE_INLINE Range entries(Index /*k*/) const { return {0, vectors}; }
  REPROSPARSE_INLINE auto terms(Index k, Index /*vector*/) const { return terms_at(rows(k), k); }
  REPROSPARSE_INLINE void store(Index k, Index /*vector*/, Scalar sum) const {
    out(k, 0) = canonical(sum);
  }
};

void check_gradient(const Matrix& a, const Dense& by_row, const Dense& by_column,
                    const Dense& out) {
  check_scalar("the gradient in y", by_row.scalar, by_column.scalar);
  check_scalar("the gradient in A", out.scalar, by_row.scalar);
  if (by_row.rows != a.rows || by_column.rows != a.cols || by_row.cols != by_column.cols ||
      out.rows != a.num_values || out.cols != 1) {
    fail("sizes do not match: A is ", shape_text(a.rows, a.cols), " with ", a.num_values,
         " values, the vectors are ", shape_text(by_row.rows, by_row.cols), " and ",
         shape_text(by_column.rows, by_column.cols), ", and the gradient in A is ",
         shape_text(out.rows, out.cols));
  }
  const Region written = region_of("the gradient in A", out);
  check_writable(written.name, out);
  check_apart(written, "A", a);
  check_apart(written, region_of("a vector", by_row));
  check_apart(written, region_of("a vector", by_column));
}

void sample_products(Space space, const Matrix& a, const Dense& by_row, const Dense& by_column,
                     bool conjugates_by_row, const Dense& out) {
  const CheckedPattern checked(space, "A", a, Depth::columns, Lifetime::call);
  check_gradient(a, by_row, by_column, out);
  const Pattern& pattern = checked.pattern();
  if (pattern.nnz == 0) {
    return;
  }
  const bool shares_terms = !space.backend->is_host() && by_row.cols >= least_shared_terms;
  const IndexBuffer guide = shares_terms ? row_guide(space, pattern) : IndexBuffer{};
  visit_scalar(out.scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    Strided<Scalar> covered(out);
    covered.data = &covered(checked.first_entry(), 0);
    const SampleProducts<Scalar> body{{pattern, guide.view()},
                                      Strided<const Scalar>(by_row),
                                      Strided<const Scalar>(by_column),
                                      conjugates_by_row,
                                      by_row.cols,
                                      covered};
    if (shares_terms) {
      sum_rows<Summation::ordered>(space, {pattern.nnz, pattern.nnz * by_row.cols}, body);
    } else {
      for_each_entry(space, pattern, body);
    }
  });
}

}  // namespace
}  // namespace impl

void detail::spmv_gradient(Space space, const Matrix& a, Mode mode, const Dense& x, const Dense& g,
                           const Dense& out) {
  const bool transposed = impl::transposes(mode);
  impl::sample_products(space, a, transposed ? x : g, transposed ? g : x,
                        transposed != impl::conjugates(mode), out);
}

}  // namespace reprosparse
