#include "impl/ops/assembly/coordinates.hpp"

#include "impl/launch/launch.hpp"

namespace reprosparse::impl {
namespace {

struct ScanCoordinates {
  static constexpr const char* label = "ReproSparse::scan_coordinates";
  enum Sum { hash, skipped };
  enum Maximum { bad_row_from_end, bad_column_from_end };
  Shape coo;
  Indices rows;
  Indices columns;
  Depth depth;
  bool skips_negative_rows;
  bool skips_negative_columns;

  REPROSPARSE_INLINE void operator()(Index k, Totals& totals) const {
    const Index row = rows[k];
    const Index column = columns[k];
    if ((row < 0 && skips_negative_rows) || (column < 0 && skips_negative_columns)) {
      ++totals.sums[skipped];
    } else if (row < 0 || row >= coo.rows) {
      totals.raise(bad_row_from_end, coo.nnz - k);
    } else if (column < 0 || column >= coo.cols) {
      totals.raise(bad_column_from_end, coo.nnz - k);
    } else if (depth == Depth::hash) {
      totals.sums[hash] += hash_share(2 * k, column) + hash_share(2 * k + 1, row);
    }
  }
};

[[noreturn]] void fail_coordinate(Index entry, const char* kind, Index index, Index bound,
                                  bool is_unsigned) {
  const char* hint = index == bound ? one_based_hint : "";
  if (index < 0 && !is_unsigned) {
    hint = "; AssemblyOptions::skip_negative_indices leaves such entries out";
  }
  fail("A: entry ", entry, " has ", kind, " ", index, ", out of range for a matrix of ", bound, " ",
       kind, "s", hint);
}

}  // namespace

Coordinates::Coordinates(Space space, const detail::Triplets& a, bool skips_negatives,
                         Lifetime lifetime, Depth depth)
    : a_(a), skips_negatives_(skips_negatives), depth_(depth) {
  const Index count = a.columns.size;
  check_shape("A", a.rows, a.cols);
  if (a.row_indices.size != count || a.values.rows != count) {
    fail("A has ", a.row_indices.size, " row indices, ", count, " column indices and ",
         a.values.rows, " values");
  }
  wide_rows_ = widened(space, a.row_indices, a.rows - 1, lifetime);
  wide_columns_ = widened(space, a.columns, a.cols - 1, lifetime);
  const Totals totals = reduce(space, count,
                               ScanCoordinates{shape(), rows(), columns(), depth,
                                               skips_negatives && !a.row_indices.is_unsigned,
                                               skips_negatives && !a.columns.is_unsigned});
  if (const auto bad = static_cast<Index>(totals.maxima[ScanCoordinates::bad_row_from_end])) {
    fail_coordinate(count - bad, "row", read(space, rows(), count - bad), a.rows,
                    a.row_indices.is_unsigned);
  }
  if (const auto bad = static_cast<Index>(totals.maxima[ScanCoordinates::bad_column_from_end])) {
    fail_coordinate(count - bad, "column", read(space, columns(), count - bad), a.cols,
                    a.columns.is_unsigned);
  }
  hash_ = totals.sums[ScanCoordinates::hash];
  skipped_ = static_cast<Index>(totals.sums[ScanCoordinates::skipped]);
}

void Coordinates::check(Space space, const detail::Triplets& a) const {
  check_scalar("A", a.values.scalar, a_.values.scalar);
  const bool has_planned_arrays =
      a.rows == a_.rows && a.cols == a_.cols && a.values.rows == a_.values.rows &&
      same_array(a.row_indices, a_.row_indices) && same_array(a.columns, a_.columns);
  if (!has_planned_arrays || (depth_ == Depth::hash && checks_every_call())) {
    const Coordinates found(space, a, skips_negatives_, Lifetime::call, Depth::hash);
    check_planned("A", found.shape(), shape(), found.hash_ == hash_, has_planned_arrays);
  }
}

}  // namespace reprosparse::impl
