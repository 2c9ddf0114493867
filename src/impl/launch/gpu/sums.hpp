// The contract's sums, by a lane group and by a team.
//
// A `Sum` says how terms and partial sums are added. In the ordered one, lane t of a group of W
// holds the running sums t, t + W, ... of the contract's eight. It joins its own first and then
// across lanes, which is the contract's tree for W = 1, 2, 4 and 8 alike.
#pragma once

#include <type_traits>

#include "impl/numerics/arithmetic.hpp"
#include "impl/numerics/exact.hpp"
#include "impl/runtime/operands.hpp"

namespace reprosparse::impl::gpu {

template <class Scalar>
struct OrderedSum {
  static constexpr bool ordered = true;
  using Result = Scalar;
  using Partial = Scalar;

  static REPROSPARSE_DEVICE void add(Partial& sum, Scalar term) { sum = impl::add(sum, term); }

  template <class Term>
  static REPROSPARSE_DEVICE Scalar finish(Partial sum, Index /*begin*/, Index /*end*/,
                                          const Term& /*term*/) {
    return sum;
  }
};

template <class Scalar>
struct ExactSum {
  static constexpr bool ordered = false;
  using Result = Scalar;
  using Partial = ExactPartial<Scalar>;

  static REPROSPARSE_DEVICE void add(Partial& sum, Scalar term) { sum.add(term); }
  static REPROSPARSE_DEVICE void add(Partial& sum, const Partial& other) { sum.merge(other); }

  /// Rounds the sum of `term(k)` for k in [begin, end), adding them again if it must.
  template <class Term>
  static REPROSPARSE_DEVICE Scalar finish(const Partial& sum, Index begin, Index end,
                                          const Term& term) {
    Scalar result{};
    return sum.round(result) ? result : long_sum<Scalar>(begin, end, term);
  }
};

/// Joins the running sums of `Width` lanes that are `Stride` apart, in each of them.
template <class Sum, int Width, int Stride = 1, class Group, int Own>
REPROSPARSE_DEVICE typename Sum::Partial join_sums(const Group& group,
                                                   typename Sum::Partial (&sums)[Own]) {
  REPROSPARSE_UNROLL
  for (int half = Own / 2; half > 0; half /= 2) {
    REPROSPARSE_UNROLL
    for (int j = 0; j < half; ++j) {
      Sum::add(sums[j], sums[j + half]);
    }
  }
  REPROSPARSE_UNROLL
  for (int distance = Width / 2; distance > 0; distance /= 2) {
    Sum::add(sums[0], group.shuffle_xor(sums[0], distance * Stride));
  }
  return sums[0];
}

/// Where terms come from. Loads from memory are issued a batch at a time, past the end too (on the
/// last term again), so that no branch stands between them.
enum class Source { scratch, memory };

/// The sum of `term(k)` for k below `count`, which is at most `chunk_terms`, in every lane.
template <class Sum, Source From, class Group, class Term>
REPROSPARSE_DEVICE typename Sum::Partial chunk_sum(const Group& group, int count,
                                                   const Term& term) {
  using Value = decltype(term(0));
  constexpr int width = Group::width;
  constexpr int own = Sum::ordered ? sum_lanes / width : 1;
  constexpr int from_scratch = Sum::ordered ? 4 : 2;
  constexpr int wanted = From == Source::memory ? 8 : from_scratch;
  constexpr int batch = larger(own, sizeof(Value) > 8 ? 2 : wanted);
  typename Sum::Partial sums[own] = {};
  REPROSPARSE_NO_UNROLL
  for (int first = group.lane(); first < count; first += batch * width) {
    [[maybe_unused]] Value terms[batch];
    if constexpr (From == Source::memory) {
      REPROSPARSE_UNROLL
      for (int j = 0; j < batch; ++j) {
        terms[j] = term(smaller(first + j * width, count - 1));
      }
    }
    REPROSPARSE_UNROLL
    for (int j = 0; j < batch; ++j) {
      if (const int k = first + j * width; k < count) {
        if constexpr (From == Source::memory) {
          Sum::add(sums[j % own], terms[j]);
        } else {
          Sum::add(sums[j % own], term(k));
        }
      }
    }
  }
  return join_sums<Sum, width>(group, sums);
}

/// Scratch for summing a row of any length with a whole team.
///
/// The groups sum up to 256 chunks side by side, and the first group sums those. Its first lane
/// feeds the result to the levels above, eight running sums each. A level that gets a single term
/// passes it on unchanged, so a fixed number of levels serves rows of up to 2^48 terms.
template <class Sum, int TeamSize>
struct TeamSum {
  using Partial = typename Sum::Partial;
  static constexpr int upper_levels = 4;
  static constexpr Index block_terms = Index{chunk_terms} * chunk_terms;

  Partial chunks[chunk_terms];
  Partial upper[upper_levels][sum_lanes];

  /// The sum of `term(k)` for k in [begin, end), in the team's first thread.
  template <class Team, class Term>
  REPROSPARSE_DEVICE Partial operator()(const Team& team, Index begin, Index end,
                                        const Term& term) {
    const auto group = team.template group<sum_lanes>();
    Partial sum{};
    for (Index block = 0; begin < end; ++block, begin += block_terms) {
      const auto terms = static_cast<int>(smaller(end - begin, Index{block_terms}));
      const int count = divide_up(terms, chunk_terms);
      for (int c = team.rank() / sum_lanes; c < count; c += TeamSize / sum_lanes) {
        const int first = c * chunk_terms;
        const Partial chunk =
            chunk_sum<Sum, Source::memory>(group, smaller(terms - first, int{chunk_terms}),
                                           [&](int k) { return term(begin + first + k); });
        if (group.lane() == 0) {
          chunks[c] = chunk;
        }
      }
      team.barrier();
      if (team.rank() < sum_lanes) {
        sum = chunk_sum<Sum, Source::scratch>(group, count, [&](int c) { return chunks[c]; });
        const bool last = end - begin <= block_terms;
        if (team.rank() == 0 && (block > 0 || !last)) {
          sum = feed_upper_levels(sum, block, last);
        }
      }
      team.barrier();
    }
    return sum;
  }

 private:
  REPROSPARSE_DEVICE Partial feed_upper_levels(Partial sum, Index position, bool last) {
    REPROSPARSE_NO_UNROLL
    for (auto& lanes : upper) {
      const auto place = static_cast<int>(position % chunk_terms);
      for (int lane = 0; place == 0 && lane < sum_lanes; ++lane) {
        lanes[lane] = Partial{};
      }
      Sum::add(lanes[place % sum_lanes], sum);
      if (!last && place != chunk_terms - 1) {
        break;
      }
      for (int half = sum_lanes / 2; half > 0; half /= 2) {
        for (int lane = 0; lane < half; ++lane) {
          Sum::add(lanes[lane], lanes[lane + half]);
        }
      }
      sum = lanes[0];
      position /= chunk_terms;
    }
    return sum;
  }
};

}  // namespace reprosparse::impl::gpu
