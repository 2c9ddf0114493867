// The fingerprint of a matrix, for one instruction set. Each entry is first given its row's share,
// so that the loops which mix them know no rows, and vectorise.
// clang-format off
#include "impl/ops/inspect/host/fingerprint.hpp"
#include "impl/launch/host/isa.hpp"
// clang-format on

namespace reprosparse::impl::host {
namespace {

template <class Scalar, class Column>
std::uint64_t sum_fingerprints(const Pattern a, const Column* columns, const Scalar* values,
                               Range entries) {
  constexpr Index block = 128;
  // The CPU cannot foresee where a row ends, so the next row overwrites the excess.
  constexpr Index chunk = 16;
  std::uint64_t shares[block + chunk];
  std::uint64_t sum = 0;
  Index row = a.row_of(entries.begin);
  for (Index first = entries.begin; first < entries.end; first += block) {
    const Index count = smaller(block, entries.end - first);
    for (Index begin = 0;; ++row) {
      const Index end = smaller(a.offsets[row + 1] - first, count);
      const std::uint64_t share = row_fingerprint(row);
      for (; begin < end; begin += chunk) {
        std::fill_n(shares + begin, chunk, share);
      }
      if (end == count) {
        break;
      }
      begin = end;
    }
    for (Index i = 0; i < count; i += cache_line_bytes / sizeof(Scalar)) {
      prefetch<ThisIsa>(values + first + i, prefetch_bytes);
      prefetch<ThisIsa>(columns + first + i, prefetch_bytes);
    }
    // Two short chains of multiplications overlap better than one long one: 1.1 times faster.
    for (Index i = 0; i < count; ++i) {
      shares[i] = place_fingerprint(shares[i], columns[first + i]);
    }
    for (Index i = 0; i < count; ++i) {
      sum += fingerprint_at(shares[i], values[first + i]);
    }
  }
  return sum;
}

struct PartOfType {
  const Factor& a;
  Range entries;

  template <class Scalar>
  std::uint64_t operator()(Scalar /*zero*/) const {
    const Indices columns = a.pattern.columns;
    const auto* const values = static_cast<const Scalar*>(a.values);
    return columns.wide
               ? sum_fingerprints(a.pattern, static_cast<const std::int64_t*>(columns.data), values,
                                  entries)
               : sum_fingerprints(a.pattern, static_cast<const std::int32_t*>(columns.data), values,
                                  entries);
  }
};

}  // namespace

template <InstructionSet Set>
std::uint64_t fingerprint_part(const Factor& a, ScalarKind scalar, Range entries) {
  return visit_scalar(scalar, PartOfType{a, entries});
}

template std::uint64_t fingerprint_part<ThisIsa::set>(const Factor&, ScalarKind, Range);

}  // namespace reprosparse::impl::host

REPROSPARSE_END_TARGET
