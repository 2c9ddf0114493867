// The values of R * (A * P) in double, for the nodes of elasticity.
//
// A * P is the largest of these matrices, and each of its rows is read several times. So it is
// formed for a band of nodes at a time, which stays in the caches while the coarse rows add their
// terms from it. R's rows are sorted, so each entry gets its terms in the order of two whole
// products.
#pragma once

#include "impl/ops/spgemm/host/tuning.hpp"
#include "impl/runtime/backend.hpp"

namespace reprosparse::impl::host {

/// The patterns are those of the blocks, with sorted rows. The values lie as in CSR.
struct TripleProduct {
  /// Of P.
  BlockSize block;
  Factor r;
  Factor a;
  Factor p;
  /// Whether R and P are stored in float.
  bool has_single_transfers;
  /// It needs no values.
  Factor ap;
  Factor c;
};

/// The shapes of P's blocks: on the first level and on the others, in three dimensions and in two.
constexpr BlockSize banded_blocks[] = {{3, 6}, {6, 6}, {2, 3}, {3, 3}};

/// Whether `multiply_in_bands` takes these shapes and patterns.
bool can_multiply_in_bands(const TripleProduct& product);
/// A band has about `worker_bytes` of A * P for each worker, if the nodes' numbering allows.
void multiply_in_bands(Space space, TripleProduct product, Index worker_bytes = band_bytes);

/// A band's rows of A * P are formed, and then added to the coarse rows.
enum class BandStage { form, add };

/// A worker's share of one band. The values of A * P start with the band's.
struct BandTask {
  const TripleProduct& product;
  Range band;
  BandStage stage;
  /// Of A or of R, as the stage has it.
  Range rows;
  /// Scratch, with an element for each coarse node.
  std::int32_t* places;
};

}  // namespace reprosparse::impl::host
