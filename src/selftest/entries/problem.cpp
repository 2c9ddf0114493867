#include "selftest/entries/problem.hpp"

#include <algorithm>

namespace reprosparse::checking {

Vector reference_diagonal(const Reference& r, const HostMatrix& a) {
  Vector diagonal(std::min(length(a.rows), a.cols));
  for (Index i = 0; i < length(diagonal); ++i) {
    for (const Entry& entry : a.rows[i]) {
      if (entry.column == i) {
        diagonal[i] = plain_nan(r.add(diagonal[i], entry.value));
      }
    }
  }
  return diagonal;
}

HostMatrix reference_scaled(const Reference& r, const Vector& left, HostMatrix a,
                            const Vector& right) {
  for (Index i = 0; i < length(a.rows); ++i) {
    for (Entry& entry : a.rows[i]) {
      entry.value = plain_nan(r.multiply(r.multiply(left[i], entry.value), right[entry.column]));
    }
  }
  return a;
}

HostMatrix reference_sorted(HostMatrix a) {
  for (Row& row : a.rows) {
    std::stable_sort(row.begin(), row.end(),
                     [](const Entry& p, const Entry& q) { return p.column < q.column; });
  }
  return a;
}

void verify_entry_kernels(const Target& target, const HostMatrix& a, const Vector& left,
                          const Vector& right, const Storage& storage) {
  const Reference r(target.scalar);
  const DeviceMatrix matrix(target, a, storage);
  const DeviceVectors row_factors(target, {left}, storage);
  const DeviceVectors column_factors(target, {right}, storage);
  const DeviceVectors d(target, {Vector(std::min(length(a.rows), a.cols), -7)}, storage);
  {
    const FloatEnvironment application(target.modes);
    detail::diagonal(target.space, matrix.raw(), d.raw());
    detail::scale_rows(target.space, row_factors.raw(), matrix.raw());
    detail::scale_columns(target.space, matrix.raw(), column_factors.raw());
  }
  const HostMatrix scaled = reference_scaled(r, left, a, right);
  require_same("the diagonal", d.download(), Vectors{reference_diagonal(r, a)});
  require_same("scaled rows and columns", matrix.download(), scaled);
  detail::sort_rows(target.space, matrix.raw());
  require_same("sorted rows", matrix.download(), reference_sorted(scaled));
}

}  // namespace reprosparse::checking
