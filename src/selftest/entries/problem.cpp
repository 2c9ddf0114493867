#include "selftest/entries/problem.hpp"

#include <algorithm>

#include "selftest/reference.hpp"

namespace reprosparse::checking {

void verify_entry_kernels(const Target& target, HostMatrix a, const Vector& left,
                          const Vector& right, const Storage& storage) {
  const Reference r(target.scalar);
  const DeviceMatrix matrix(target, a, storage);
  const DeviceVectors row_factors(target, {left}, storage);
  const DeviceVectors column_factors(target, {right}, storage);
  Vector diagonal(std::min(length(a.rows), a.cols));
  const DeviceVectors d(target, {Vector(diagonal.size(), -7)}, storage);
  {
    const FloatEnvironment application(target.modes);
    detail::diagonal(target.space, matrix.raw(), d.raw());
    detail::scale_rows(target.space, row_factors.raw(), matrix.raw());
    detail::scale_columns(target.space, matrix.raw(), column_factors.raw());
  }
  for (Index i = 0; i < length(a.rows); ++i) {
    for (Entry& entry : a.rows[i]) {
      if (entry.column == i) {
        diagonal[i] = plain_nan(r.add(diagonal[i], entry.value));
      }
      entry.value = plain_nan(r.multiply(r.multiply(left[i], entry.value), right[entry.column]));
    }
  }
  require_same("the diagonal", d.download(), Vectors{diagonal});
  require_same("scaled rows and columns", matrix.download(), a);

  detail::sort_rows(target.space, matrix.raw());
  for (Row& row : a.rows) {
    std::stable_sort(row.begin(), row.end(),
                     [](const Entry& p, const Entry& q) { return p.column < q.column; });
  }
  require_same("sorted rows", matrix.download(), a);
}

}  // namespace reprosparse::checking
