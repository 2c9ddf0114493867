// The compiled side of the Tpetra adapter: operations on matrices whose rows lie on several ranks.
// Their bits are those of one device, for the matrix with each row in global column order.
//
// Unless it says otherwise, a function is collective and runs within `Network::together`.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "reprosparse/detail/network.hpp"
#include "reprosparse/detail/ops/solvers.hpp"

namespace reprosparse::detail {

using NetworkPointer = std::shared_ptr<Network>;

/// An unknown: its global number from 0, the rank that owns it, and its position there.
struct Address {
  std::int64_t number;
  int owner;
  int place;
};

/// The global numbers of a rank's own unknowns. Plans keep them.
using SharedNumbers = std::shared_ptr<const std::vector<std::int64_t>>;

/// A rank's list of unknowns, like a column map, beside those that it owns, like a domain map.
struct Overlap {
  SharedNumbers own;
  /// The list starts with so many of those, in their order. The `rest` follow, and may repeat.
  std::int64_t leading = 0;
  std::vector<Address> rest = {};
};

/// A rank's valid part of a matrix, whose indices are positions in two lists. Offsets start at 0.
struct RankOperand {
  Matrix local;
  Overlap rows;
  Overlap columns;
};

/// Products of one pattern with vectors. It keeps no values.
class RankOperatorState {
 public:
  virtual ~RankOperatorState() = default;
  /// Not collective. One vector has another plan than several.
  virtual bool has_transpose(std::int64_t vectors) const = 0;
  virtual void plan_transpose(Space space, const Matrix& a, std::int64_t vectors) = 0;
  /// Makes room for so many vectors. It is not collective.
  virtual void reserve(Space space, bool transposed, std::int64_t vectors) = 0;
  /// After `reserve`, and outside `together`. `a` has the planned arrays of indices. x and y hold
  /// the own unknowns, and may overlap.
  virtual void apply(Space space, Mode mode, const Number& alpha, const Matrix& a, const Dense& x,
                     const Number& beta, const Dense& y) = 0;
};

std::unique_ptr<RankOperatorState> plan_rank_operator(Space space, const NetworkPointer& network,
                                                      const RankOperand& a, Summation summation);

/// Gives a result its arrays. They have these numbers of rows and entries.
using AllocateResult = std::function<Matrix(std::int64_t rows, std::int64_t entries)>;

/// A result's columns are the own unknowns, then its `ghosts`. Each row lists them in that order.
class RankProductState {
 public:
  virtual ~RankProductState() = default;
  virtual const std::vector<Address>& ghosts() const = 0;
  /// For a plan of `Lifetime::plan`: new values, from operands with the first ones' indices.
  virtual void refresh(Space space, const std::vector<Matrix>& operands, void* values) = 0;
};

struct RankFactor {
  RankOperand operand;
  Mode mode = Mode::normal;
};

/// Computes A * B, or R * (A * P) from three factors. Under its mode, each factor owns the rows
/// that the one before it owns as columns.
std::unique_ptr<RankProductState> multiply_over_ranks(Space space, const NetworkPointer& network,
                                                      const std::vector<RankFactor>& factors,
                                                      std::optional<std::size_t> memory_budget,
                                                      Lifetime lifetime,
                                                      const AllocateResult& allocate);

struct RankElements {
  Overlap unknowns;
  /// For each element in turn, `width` positions in the list of unknowns. Negative ones are left
  /// out.
  std::vector<std::int32_t> positions;
  std::int64_t width = 0;
};

/// Exact sums of the elements' contributions, which are contiguous and in row-major order.
class RankAssemblyState {
 public:
  virtual ~RankAssemblyState() = default;
  /// Writes the matrix's indices, laid out as a product's, and returns its ghosts.
  virtual std::vector<Address> write_pattern(Space space, const AllocateResult& allocate) = 0;
  /// After `write_pattern`. A row with no contribution gets `diagonal`.
  virtual void sum_matrix(Space space, const void* contributions, const Number& diagonal,
                          void* values) = 0;
  virtual void sum_vectors(Space space, const void* contributions, const Dense& out) = 0;
};

std::unique_ptr<RankAssemblyState> plan_rank_assembly(Space space, const NetworkPointer& network,
                                                      const RankElements& elements,
                                                      ScalarKind scalar);

/// It keeps a copy of A's values.
class RankPreconditionerState {
 public:
  virtual ~RankPreconditionerState() = default;
  /// Outside `together`. b and x are apart, and their columns are contiguous.
  virtual void apply(Space space, const Dense& b, const Dense& x) = 0;
  virtual void update_values(Space space, const Matrix& a) = 0;
  /// Not collective. The sizes are those of all ranks together.
  virtual const std::vector<LevelSize>& levels() const = 0;
};

/// A's rows and columns own the same unknowns. The set-up's arrays have the rank's own rows.
std::unique_ptr<RankPreconditionerState> plan_rank_preconditioner(Space space,
                                                                  const NetworkPointer& network,
                                                                  const RankOperand& a,
                                                                  const PreconditionerSetup& setup);

/// y = f(x), for one contiguous column of own unknowns. It runs outside `together`.
using RankMap = std::function<void(const Dense& x, const Dense& y)>;

struct RankSystem {
  RankMap a;
  /// Empty if there is none.
  RankMap preconditioner;
  Dense b;
  Dense x;
  /// x is not read.
  bool from_zero = false;
  /// As `Overlap::own`. Only `SolveOptions::fingerprints` needs them.
  std::vector<std::int64_t> numbers = {};
};

/// Each column is solved on its own.
std::vector<SolveResult> solve_over_ranks(Space space, const NetworkPointer& network,
                                          const RankSystem& system, SolveOptions options);

// These two are not collective. `numbers` has a global number for each row of x, on the host.

/// This rank's share of x's fingerprint.
std::uint64_t fingerprint_share(Space space, const Dense& x,
                                const std::vector<std::int64_t>& numbers);
/// Real numbers in [-1, 1). Column j depends only on the global numbers and on `first_draw + j`.
void fill_randomly(Space space, const Dense& x, const std::vector<std::int64_t>& numbers,
                   std::int64_t first_draw);

}  // namespace reprosparse::detail
