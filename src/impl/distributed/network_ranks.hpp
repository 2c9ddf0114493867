// `Ranks` over a network. Every matrix's `ghosts` is a `ColumnMap`.
#pragma once

#include "impl/distributed/row_product.hpp"

namespace reprosparse::impl {

class NetworkRanks final : public Ranks {
 public:
  explicit NetworkRanks(NetworkPointer network) : network_(std::move(network)) {}

  bool is_alone() const override { return network_->size() == 1; }
  void checkpoint() override { network_->checkpoint(); }
  void add(Space space, std::int64_t* words, Index count) override;
  Totals join(const Totals& own) override;
  Index count_before(Index count) override;
  Unknowns gather(Space space, const Unknowns& unknowns, Index least_rows) override;
  RankMatrix with_ghosts(Space space, RankMatrix a, const Unknowns& domain) override;
  RankMatrix adjoint(Space space, const RankMatrix& a, const Unknowns& rows,
                     Lifetime lifetime) override;
  RankMatrix product(Space space, const RankMatrix& a, const RankMatrix& b) override;
  RankMatrix smoothed(Space space, const Smoother& smoother, const RankMatrix& a,
                      const RankMatrix& b) override;
  RankMatrix node_couplings(Space space, const RankMatrix& a, const Unknowns& rows) override;
  std::unique_ptr<RankGalerkin> galerkin(BlockSize nodes) override;
  std::shared_ptr<RankSpmv> plan(Space space, const RankMatrix& a) override;

 private:
  NetworkPointer network_;
};

/// A matrix with this pattern and no values.
RankMatrix matrix_on(Space space, const RankPattern& a, ScalarKind scalar);

}  // namespace reprosparse::impl
