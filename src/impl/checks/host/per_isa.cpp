// The loops of a pattern's scan, for one instruction set.
// clang-format off
#include "impl/checks/host/scan_part.hpp"
#include "impl/launch/host/isa.hpp"
#include "impl/checks/host/column_scan.hpp"
#include "impl/checks/host/row_scan.hpp"
// clang-format on

namespace reprosparse::impl::host {
namespace {

struct PartOfWidths {
  const ScanPattern& scan;
  Range rows;
  Range entries;
  Totals& totals;

  template <class Offset, class Column>
  bool operator()(const Offset* offsets, const Column* columns) const {
    if (!scan_offsets<ThisIsa>(offsets, rows, scan.pattern.nnz, totals)) {
      return false;
    }
    if (scan.depth == Depth::offsets) {
      return true;
    }
    const Index first = scan.entries().begin;
    const auto scan_columns = scan.depth == Depth::hash ? ColumnScan<ThisIsa, Column, true>::run
                                                        : ColumnScan<ThisIsa, Column, false>::run;
    const bool is_inside =
        scan_columns(columns, scan.last_column<Column>(), first, entries, totals);
    if (scan.depth == Depth::hash) {
      totals.sums[ScanPattern::hash] +=
          hash_rows<ThisIsa>(offsets, rows, static_cast<Offset>(first));
    }
    scan_row_starts<ThisIsa>(offsets, columns, first, rows, totals);
    return is_inside;
  }
};

}  // namespace

template <InstructionSet Set>
bool scan_part(const ScanPattern& scan, Range rows, Range entries, Totals& totals) {
  return scan.with_arrays(PartOfWidths{scan, rows, entries, totals});
}

template bool scan_part<ThisIsa::set>(const ScanPattern&, Range, Range, Totals&);

}  // namespace reprosparse::impl::host

REPROSPARSE_END_TARGET
