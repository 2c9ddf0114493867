#include "impl/ops/sweep/host/lines.hpp"

#include <algorithm>
#include <cstring>

namespace reprosparse::impl::host {
namespace {

bool have_one_stencil(const NarrowPattern& a, Index slot, Index other) {
  const std::int32_t apart = a.rows[other] - a.rows[slot];
  return std::equal(a.columns + a.offsets[slot], a.columns + a.offsets[slot + 1],
                    a.columns + a.offsets[other], a.columns + a.offsets[other + 1],
                    [&](std::int32_t own, std::int32_t others) { return others - own == apart; });
}

/// Whether a slot needs a row of these lines, other than the first `solved` of each.
bool needs_lines(const NarrowPattern& a, Index step, Index slot, const Lines& lines, Index solved) {
  for (Index k = a.offsets[slot]; k < a.offsets[slot + 1]; ++k) {
    for (int line = 0; line < lines.count; ++line) {
      const Index place = (a.columns[k] - a.rows[lines.firsts[line]]) * step;
      if (solved <= place && place < lines.rows) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

Lines find_lines(const NarrowPattern& a, const RowRuns& runs, Range slots) {
  const Index slot = slots.begin;
  const Index nearest = runs.step > 0 ? a.offsets[slot + 1] - 1 : a.offsets[slot];
  if (a.columns[nearest] != a.rows[slot] - runs.step) {
    return {};
  }
  const std::int8_t* const strides = runs.strides + slot;
  const auto* last = static_cast<const std::int8_t*>(std::memchr(strides, 0, slots.end - slot));
  Lines lines{{slot}, 1, last == nullptr ? slots.end - slot : last + 1 - strides};
  for (Index next = slot + lines.rows; lines.count < Lines::most && next < slots.end;) {
    const Index first = runs.strides[next] == 0 ? next + 1 : next;
    if (first + lines.rows > slots.end || !have_one_stencil(a, slot, first) ||
        std::memcmp(strides, runs.strides + first, lines.rows - 1) != 0 ||
        needs_lines(a, runs.step, first, lines, 1) ||
        (next < first && needs_lines(a, runs.step, next, lines, 0))) {
      break;
    }
    lines.firsts[lines.count++] = first;
    next = first + lines.rows;
  }
  return lines;
}

}  // namespace reprosparse::impl::host
