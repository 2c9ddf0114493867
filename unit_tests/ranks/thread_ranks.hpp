// `Ranks` as threads of one process, for doubles on a host. It is written for plainness: whatever a
// rank needs, it looks up in the others' memory.
#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <vector>

#include "impl/solvers/ranks.hpp"

namespace reprosparse::test {

using impl::Index;
using impl::Space;

/// Columns by rising global number.
using GlobalRow = std::vector<std::pair<Index, double>>;

/// What the ranks share.
struct Meeting {
  explicit Meeting(int ranks) : offers(ranks) {}
  void wait_for_all();

  std::vector<const void*> offers;
  std::mutex mutex;
  std::condition_variable arrival;
  Index arrivals = 0;
};

class ThreadRanks final : public impl::Ranks {
 public:
  ThreadRanks(Meeting& meeting, int rank) : meeting_(meeting), rank_(rank) {}

  /// Calls `read(rank, offer)` with each rank's offer in turn.
  template <class Offer, class Read>
  void exchange(const Offer& offer, const Read& read) const {
    meeting_.offers[rank_] = &offer;
    meeting_.wait_for_all();
    for (std::size_t rank = 0; rank < meeting_.offers.size(); ++rank) {
      read(static_cast<int>(rank), *static_cast<const Offer*>(meeting_.offers[rank]));
    }
    meeting_.wait_for_all();
  }

  /// `own` has the global numbers of this rank's columns.
  impl::RankMatrix matrix(Space space, const std::vector<GlobalRow>& rows,
                          const std::vector<Index>& own) const;

  bool is_alone() const override { return false; }
  void add(Space space, std::int64_t* words, Index count) override;
  impl::Totals join(const impl::Totals& own) override;
  Index count_before(Index count) override;
  impl::RankMatrix with_ghosts(Space space, impl::RankMatrix a,
                               const impl::Unknowns& domain) override;
  impl::RankMatrix adjoint(Space space, const impl::RankMatrix& a, const impl::Unknowns& rows,
                           impl::Lifetime lifetime) override;
  impl::RankMatrix product(Space space, const impl::RankMatrix& a,
                           const impl::RankMatrix& b) override;
  impl::RankMatrix smoothed(Space space, const impl::Smoother& smoother, const impl::RankMatrix& a,
                            const impl::RankMatrix& b) override;
  std::unique_ptr<impl::RankGalerkin> galerkin(impl::BlockSize nodes) override;
  std::shared_ptr<impl::RankSpmv> plan(Space space, const impl::RankMatrix& a) override;

 private:
  /// B's row for each of A's columns, with global numbers for its own.
  impl::RankMatrix right_factor(Space space, const impl::RankMatrix& a,
                                const impl::RankMatrix& b) const;

  Meeting& meeting_;
  int rank_;
};

std::vector<Index> numbers_of(const impl::Unknowns& unknowns);

}  // namespace reprosparse::test
