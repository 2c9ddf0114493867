// Cuts the rows of an uneven product into tasks of about equally many products, and picks the rows
// that are too long to be one task.
#pragma once

#include <vector>

#include "impl/ops/spgemm/host/tiles.hpp"

namespace reprosparse::impl::host {

/// For estimates, which must not overflow.
inline Index capped_product(Index a, Index b) {
  constexpr Index cap = Index{1} << 56;
  return b > 0 && a > cap / b ? cap : a * b;
}

struct Schedule {
  /// An estimate, unless the product is uneven.
  Index products = 0;
  /// Whether A's entries pick rows all over a B that is too large for the cache.
  bool is_scattered = false;
  /// Whether A's rows are long, and pick each row of such a B only a few times.
  bool is_restriction = false;
  /// If B's rows are short and near at hand, a length that most of them stay within. Otherwise 0.
  Index listed_b_length = 0;
  /// Whether `tasks` is used. If not, rows with equally many entries are equal work.
  bool is_uneven = false;
  /// All rows but the long ones.
  std::vector<Range> tasks;
  /// A bound on the entries of those in A.
  Index longest_whole_row = 0;
  std::vector<LongRow> pieced_rows;
  std::vector<LongRow> expanded_rows;
};

Schedule schedule_product(Space space, const Pattern& a, const Pattern& b,
                          const SpgemmSetup& setup);

}  // namespace reprosparse::impl::host
