// The contract's two sums of a row, for one thread.
#pragma once

#include <cstdint>

#include "impl/numerics/exact.hpp"
#include "reprosparse/options.hpp"

namespace reprosparse::impl {

/// One node of the ordered sum's tree, which takes up to `chunk_terms` terms one at a time.
template <class Scalar>
class ChunkSum {
 public:
  REPROSPARSE_INLINE void add(Scalar term) {
    Scalar& lane = lanes_[terms_++ % sum_lanes];
    lane = impl::add(lane, term);
  }
  REPROSPARSE_INLINE bool is_full() const { return terms_ == chunk_terms; }
  REPROSPARSE_INLINE Scalar sum() const { return join_lanes(lanes_); }

 private:
  Scalar lanes_[sum_lanes] = {};
  unsigned terms_ = 0;
};

/// Adds the sums of a row's chunks as they come.
template <class Scalar>
class ChunkTree {
 public:
  /// For the last chunk, it returns the row's sum.
  REPROSPARSE_INLINE Scalar add(Scalar sum, bool is_last) {
    for (ChunkSum<Scalar>& level : levels_) {
      level.add(sum);
      if (!is_last && !level.is_full()) {
        break;
      }
      sum = level.sum();
      level = {};
    }
    return sum;
  }

 private:
  /// A node passes a single term on unchanged, so five levels serve any row of up to 2^48 terms.
  ChunkSum<Scalar> levels_[5];
};

/// The ordered sum of `term(k)` for k in [begin, end), which is at most a chunk.
template <class Scalar, class Term>
REPROSPARSE_INLINE Scalar short_sum(std::int64_t begin, std::int64_t end, const Term& term) {
  Scalar lanes[sum_lanes] = {};
  for (; begin + sum_lanes <= end; begin += sum_lanes) {
    REPROSPARSE_UNROLL
    for (int lane = 0; lane < sum_lanes; ++lane) {
      lanes[lane] = add(lanes[lane], term(begin + lane));
    }
  }
  REPROSPARSE_UNROLL
  for (int lane = 0; lane < sum_lanes - 1; ++lane) {
    if (begin + lane < end) {
      lanes[lane] = add(lanes[lane], term(begin + lane));
    }
  }
  return join_lanes(lanes);
}

/// The sum of `term(k)` for k in [begin, end).
template <Summation How, class Scalar, class Term>
REPROSPARSE_INLINE Scalar row_sum(std::int64_t begin, std::int64_t end, const Term& term) {
  Scalar sum{};
  if constexpr (How == Summation::exact) {
    ExactPartial<Scalar> partial{};
    for (std::int64_t k = begin; k < end; ++k) {
      partial.add(term(k));
    }
    return partial.round(sum) ? sum : long_sum<Scalar>(begin, end, term);
  } else {
    if (end - begin <= chunk_terms) {
      return short_sum<Scalar>(begin, end, term);
    }
    ChunkTree<Scalar> tree;
    for (; begin < end; begin += chunk_terms) {
      sum = tree.add(short_sum<Scalar>(begin, smaller(begin + chunk_terms, end), term),
                     end - begin <= chunk_terms);
    }
    return sum;
  }
}

}  // namespace reprosparse::impl
