// Remembers which recent matrices have short rows. Being wrong changes no bit, so a matrix is known
// by its addresses and sizes alone.
#include <algorithm>
#include <array>
#include <mutex>

#include "impl/checks/known_pattern.hpp"
#include "reprosparse/kokkos_kernels/compiled.hpp"

namespace reprosparse::kokkos_kernels::detail {
namespace {

/// Below this, any kernel's time is all latency.
constexpr std::int64_t least_entries = std::int64_t{1} << 17;
/// From here on, the tiles of a CSR matrix make up for their two further launches.
constexpr std::int64_t most_entries = std::int64_t{1} << 23;
constexpr std::int64_t longest_short_row = 512;

enum class Rows { unknown, are_short, are_long };

struct Seen {
  Matrix arrays;
  Rows rows = Rows::unknown;
};

Rows measured(Space space, const Matrix& a) {
  try {
    const auto checked =
        impl::CheckedPattern::in_place(space, "A", impl::matrix_of_blocks(a), impl::Depth::offsets);
    return checked.stats().longest_row * a.block_cols <= longest_short_row ? Rows::are_short
                                                                           : Rows::are_long;
  } catch (const Error&) {
    return Rows::are_long;
  }
}

}  // namespace

bool expects_short_rows(Space space, const Matrix& a) {
  if (space.backend->is_host() || a.num_values < least_entries ||
      (a.num_values > most_entries && !impl::has_blocks(a))) {
    return false;
  }
  static std::mutex mutex;
  static std::array<Seen, 64> recent;
  static std::size_t oldest = 0;
  const std::lock_guard lock(mutex);
  auto* const found = std::find_if(recent.begin(), recent.end(), [&](const Seen& seen) {
    return impl::same_pattern_arrays(seen.arrays, a);
  });
  if (found == recent.end()) {
    recent[oldest++ % recent.size()] = {a};
    return false;
  }
  if (found->rows == Rows::unknown && !space.backend->is_captured(space)) {
    found->rows = measured(space, a);
  }
  return found->rows == Rows::are_short;
}

}  // namespace reprosparse::kokkos_kernels::detail
