#include <atomic>

#include "impl/checks/host/scan_part.hpp"

namespace reprosparse::impl::host {
namespace {

/// An offset is checked in a fraction of the time that an entry is multiplied, and so is a column.
constexpr Index offsets_per_work = 8;
constexpr Index columns_per_work = 4;
/// A part has equal shares of the rows and of the entries. In most matrices those belong together,
/// so the rows find their columns in the cache.
constexpr Index part_size = 16384;

}  // namespace

Totals scan_pattern(const Launcher& launcher, const ScanPattern& scan) {
  Totals all{};
  scan.record_ends(all);
  const Index rows = scan.pattern.rows;
  const Index first = scan.entries().begin;
  const Index entries = scan.depth == Depth::offsets ? 0 : scan.entries().end - first;
  const Workers workers(launcher.space, scan.depth == Depth::offsets
                                            ? rows / offsets_per_work
                                            : larger(rows, entries / columns_per_work));
  const Index parts = larger<Index>(workers.count(), (rows + entries) / part_size);
  const auto scan_one =
      with_instruction_set([](auto set) { return &scan_part<set()>; }, Gathers::no);
  const auto start_of = [&](Index strip) {
    return first + smaller(strip * strip_entries, entries);
  };
  std::atomic<bool> is_sound{true};
  workers.run_ranges(ScanPattern::label, parts, [&](Range own, int /*worker*/) {
    Totals totals{};
    for (Index part = own.begin; part < own.end; ++part) {
      const Range strips = share_of(divide_up<Index>(entries, strip_entries), parts, part);
      if (!scan_one(scan, share_of(rows, parts, part),
                    {start_of(strips.begin), start_of(strips.end)}, totals)) {
        is_sound = false;
      }
    }
    join_atomically(all, totals);
  });
  // The slower scan finds the first fault.
  return is_sound ? all : scan_strips(launcher, scan);
}

}  // namespace reprosparse::impl::host
