// A GPU's one-shot SpAdd finds faults and disorder while it merges. It must miss none, wherever
// they lie in its tiles.
#include "impl/ops/spadd/gpu/merge_tiles.hpp"
#include "support/backend_test.hpp"

namespace reprosparse::test {
namespace {

ON_EACH_BACKEND(Spadd);

constexpr Index tile = impl::gpu::tile_steps;

/// One row with the columns 0, 1, 2, ...
HostMatrix full_row(Inputs& inputs, Index cols) { return {cols, {inputs.row(cols, 0, cols)}}; }

TEST_P(Spadd, OneDescentOrDuplicateIsFoundAtTheEdgeOfATile) {
  for (const Index k : {Index{1}, tile / 2 - 1, tile / 2, tile / 2 + 1, tile - 1}) {
    for (const Index drop : {1, 2}) {
      SpaddProblem problem{full_row(inputs, tile), full_row(inputs, tile)};
      (drop == 1 ? problem.a : problem.b).rows[0][k].column = std::max<Index>(k - drop, 0);
      EXPECT_TRUE(agrees(problem)) << "entry " << k;
    }
  }
}

TEST_P(Spadd, EqualColumnsMayStraddleTheEdgeOfATile) {
  for (const Index empty_rows : {0, 1}) {
    HostMatrix a = full_row(inputs, tile + 5);
    a.rows.insert(a.rows.begin(), empty_rows, {});
    EXPECT_TRUE(agrees(SpaddProblem{a, inputs.revalued(a)}));
  }
}

TEST_P(Spadd, TilesMayHoldNoEntries) {
  HostMatrix a{9, std::vector<Row>(3 * tile)};
  a.rows.front() = inputs.row(4, 0, 9);
  a.rows.back() = inputs.row(9, 0, 9);
  EXPECT_TRUE(agrees(SpaddProblem{a, inputs.revalued(a)}));
}

TEST_P(Spadd, SpareRoomIsNotMerged) {
  for (const Index lead : {0, 3}) {
    SpaddProblem problem{inputs.stencil(tile, {-1, 0, 1}), inputs.stencil(tile, {0, 2})};
    problem.storage.lead = lead;
    problem.storage.spare = 3 - lead;
    EXPECT_TRUE(agrees(problem));
  }
}

TEST_P(Spadd, AColumnOutOfRangeNamesItsMatrix) {
  SpaddProblem problem{inputs.stencil(tile, {-1, 0, 1}), inputs.stencil(tile, {0, 2})};
  problem.b.rows[tile - 1].back().column = tile;
  EXPECT_TRUE(refuses([&] { DeviceOperands(target, problem).plan(Lifetime::call); },
                      {"B: row " + std::to_string(tile - 1), "out of range"}));
}

}  // namespace
}  // namespace reprosparse::test
