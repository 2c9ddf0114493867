// Gauss-Seidel colour by colour. The rows, x and b are all put in the order of the colours, so that
// each colour is one launch on adjacent rows.
#pragma once

#include <functional>

#include "impl/ops/graph/graph.hpp"
#include "impl/ops/sweep/packed_rows.hpp"
#include "impl/ops/sweep/permuted_vectors.hpp"

namespace reprosparse::impl {

struct Sweeps {
  Sweep direction;
  int count;
  /// Absent if it is 1.
  std::optional<Number> omega;
};

class ColouredSweeps {
 public:
  ColouredSweeps(Space space, const Terms& terms, const ColourOrder& order,
                 const PackingOptions& options, int vectors, const GhostSlots& ghosts = {});

  void assign(Space space, const void* values) const { packed_.assign(space, values); }
  /// With ghosts, it takes one vector, whose ghosts start at 0. After each colour, `share` gets it
  /// in the order of the slots.
  void run(Space space, const void* values, const Dense& b, const Dense& x, const Sweeps& sweeps,
           const std::function<void(Index colour, void* x)>& share = {}) const;
  std::size_t bytes() const { return vectors_.bytes() + packed_.bytes(); }

 private:
  void relax(Space space, const SweepCall& call, Index colour) const;

  std::vector<Index> offsets_;
  Index mean_terms_;
  Index longest_row_;
  bool is_narrow_;
  PermutedVectors vectors_;
  PackedRows packed_;
};

}  // namespace reprosparse::impl
