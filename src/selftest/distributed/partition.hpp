// Deals whole matrices and vectors to ranks, in the forms that Tpetra has them.
#pragma once

#include <vector>

#include "reprosparse/detail/ops/distributed.hpp"
#include "selftest/device_data.hpp"

namespace reprosparse::checking {

struct Partition {
  /// Of more than three, the third gets no rows.
  int ranks = 1;
  /// Nodes go to ranks at random, and lie in no order there.
  bool scatters = false;
  /// Each entry of a matrix lies on any rank.
  bool splits_rows = false;
};

/// Who owns the unknowns of a vector.
class Owners {
 public:
  Owners(const Partition& partition, Index size, Index per_node = 1);

  const std::vector<Index>& of(int rank) const { return own_[rank]; }
  detail::Overlap overlap(int rank, const std::vector<Index>& list) const;
  /// The own ones of these and then the others, by owner.
  std::vector<Index> in_map_order(int rank, std::vector<Index> numbers) const;
  Vectors share(int rank, const Vectors& whole) const;

 private:
  std::vector<std::vector<Index>> own_;
  std::vector<detail::Address> addresses_;
};

/// A rank's part of a matrix, with each row sorted by local column.
struct DealtMatrix {
  DealtMatrix(const Target& target, const Partition& partition, int rank, const HostMatrix& a,
              const Owners& rows, const Owners& columns);

  std::optional<DeviceMatrix> arrays;
  detail::RankOperand operand;
};

}  // namespace reprosparse::checking
