// All that the solvers know of where the rows lie.
//
// The solvers are kernels on one rank's rows, with the operations below between them. A kernel's
// result depends only on global numbers, on the stored order of a row, and on sums and maxima of
// integers. So the bits are those of one device wherever the rows lie, if every matrix that `Ranks`
// returns has the values of one device and lists each row by rising global column.
#pragma once

#include <memory>

#include "impl/checks/checked_pattern.hpp"
#include "impl/launch/bodies.hpp"
#include "impl/ops/reorder/reorder.hpp"
#include "impl/ops/spgemm/smoother.hpp"
#include "impl/ops/spmv/call.hpp"

namespace reprosparse::impl {

/// A rank's share of a vector: whole nodes, each of some adjacent unknowns.
struct Unknowns {
  Index nodes = 0;
  int per_node = 1;
  /// On all ranks together.
  Index all_nodes = 0;
  /// The nodes' global numbers, which may have gaps. Absent if they are 0, 1, 2, ...
  IndexBuffer numbers = {};

  Index rows() const { return nodes * per_node; }
  Index all_rows() const { return all_nodes * per_node; }
};

/// The global number of each row of some `Unknowns`, for a kernel.
struct RowNumbers {
  Indices of_nodes;
  int per_node;

  explicit RowNumbers(const Unknowns& rows)
      : of_nodes(rows.numbers.view()), per_node(rows.per_node) {}

  REPROSPARSE_INLINE Index operator()(Index row) const {
    return of_nodes.data == nullptr ? row : of_nodes[row / per_node] * per_node + row % per_node;
  }
};

/// A matrix's columns are the rank's own unknowns, then the ghosts: whole nodes of other ranks.
class Ghosts {
 public:
  virtual ~Ghosts() = default;
  /// In an array with `bytes` for each column, copies the ghosts' from their owners.
  virtual void update(Space space, void* array, std::size_t bytes) const = 0;
};

/// What speeds up the products with one pattern.
class RankSpmv {
 public:
  virtual ~RankSpmv() = default;
  /// The call's vectors have the rank's own unknowns alone.
  virtual void apply(Space space, const SpmvCall& call) = 0;
  virtual std::size_t memory_bytes() const = 0;
};

/// A rank's rows of a matrix. Copies share the arrays.
struct RankMatrix : Factor {
  ScalarKind scalar = ScalarKind::real64;
  PatternStats stats = {};
  /// These are empty for arrays that belong to someone else.
  DerivedPattern pattern_storage = {};
  Buffer value_storage = {};
  /// Null on one device.
  std::shared_ptr<const Ghosts> ghosts = {};
  /// From `Ranks::plan`, if the matrix multiplies vectors.
  std::shared_ptr<RankSpmv> spmv = {};

  static RankMatrix allocate(Space space, const Shape& shape, ScalarKind scalar, Lifetime lifetime);

  RankMatrix with_values(const Buffer& others, ScalarKind kind) const {
    RankMatrix a = *this;
    a.values = others.memory.get();
    a.value_storage = others;
    a.scalar = kind;
    return a;
  }

  template <class T>
  void update_ghosts(Space space, T* array, Index per_column = 1) const {
    if (ghosts) {
      ghosts->update(space, array, sizeof(T) * per_column);
    }
  }

  /// y = alpha * A * x + beta * b, then any `update`.
  void multiply(Space space, double alpha, const Dense& x, double beta, const Dense& b,
                const Dense& y, const detail::ScaledUpdate& update = {}) const;

  std::size_t bytes() const {
    return pattern_storage.bytes() + value_storage.bytes + (spmv ? spmv->memory_bytes() : 0);
  }
};

/// R * (A * P), for patterns that stay.
class RankGalerkin {
 public:
  virtual ~RankGalerkin() = default;
  /// Every result has the pattern of the first, and new values. It is in A's precision. After the
  /// first call, R and P may be stored in single precision.
  virtual RankMatrix compute(Space space, const RankMatrix& r, const RankMatrix& a,
                             const RankMatrix& p) = 0;
  virtual std::size_t memory_bytes() const = 0;
};

/// All ranks make the same calls, in the same order. A rank may have no rows.
class Ranks {
 public:
  virtual ~Ranks() = default;

  virtual bool is_alone() const = 0;
  /// Throws if any rank has failed by now. It precedes a change that all must make, or none.
  virtual void checkpoint() {}
  /// Replaces integers in the device's memory by their sums over the ranks.
  virtual void add(Space space, std::int64_t* words, Index count) = 0;
  virtual Totals join(const Totals& own) = 0;
  /// The sum of the earlier ranks' counts.
  virtual Index count_before(Index count) = 0;
  /// Moves nodes to the first of each run of ranks, which then has at least so many rows, or all.
  /// They keep their order through all ranks in turn.
  virtual Unknowns gather(Space space, const Unknowns& unknowns, Index least_rows) = 0;

  /// For a matrix whose columns count the unknowns of `domain` through all ranks in turn.
  virtual RankMatrix with_ghosts(Space space, RankMatrix a, const Unknowns& domain) = 0;
  virtual RankMatrix adjoint(Space space, const RankMatrix& a, const Unknowns& rows,
                             Lifetime lifetime) = 0;
  /// A * B, for this call.
  virtual RankMatrix product(Space space, const RankMatrix& a, const RankMatrix& b) = 0;
  /// (I - omega * D^-1 * A) * B, for a plan.
  virtual RankMatrix smoothed(Space space, const Smoother& smoother, const RankMatrix& a,
                              const RankMatrix& b) = 0;
  /// A matrix with an entry for each pair of coupled nodes, for this call. It adds the
  /// `size_of_value` of A's entries along each row, and then those sums.
  virtual RankMatrix node_couplings(Space space, const RankMatrix& a, const Unknowns& rows);
  /// For so many unknowns a node in P's rows and in its columns, which is a hint.
  virtual std::unique_ptr<RankGalerkin> galerkin(BlockSize nodes) = 0;
  virtual std::shared_ptr<RankSpmv> plan(Space space, const RankMatrix& a) = 0;
};

/// `Ranks::node_couplings` for a matrix of whole blocks, with no ghosts yet.
RankMatrix block_couplings(Space space, const RankMatrix& a, const DerivedPattern& blocks,
                           BlockSize block);

/// One rank with all rows.
Ranks& one_device();

}  // namespace reprosparse::impl
