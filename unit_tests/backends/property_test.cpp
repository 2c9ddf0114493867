// Random shapes, row lengths, values and storage, against the reference. A failure names its seed.
#include "selftest/entries/problem.hpp"
#include "selftest/gradient/problem.hpp"
#include "support/draw.hpp"
#include "support/hostile_modes.hpp"

namespace reprosparse::test {
namespace {

ON_EACH_BACKEND_AND_TYPE(Property);

TEST_P(Property, SpmvHasTheReferencesBits) {
  for (int seed = 0; seed < trials(load(), 90); ++seed) {
    ASSERT_TRUE(agrees(Draw(target.scalar, seed).spmv(seed % 10 == 0 ? 17 : 11)))
        << "seed " << seed;
  }
}

TEST_P(Property, BlocksMixedPrecisionAndFusedStepsHaveTheReferencesBits) {
  for (int seed = 0; seed < trials(load(), 120); ++seed) {
    const bool is_large = seed % 8 == 7 && load() == Load::heavy && !space.backend->is_host();
    ASSERT_TRUE(agrees(Draw(target.scalar, seed).block_spmv(is_large ? 20 : 13)))
        << "seed " << seed;
  }
}

TEST_P(Property, ConversionsOfBlocksHaveTheReferencesBits) {
  for (int seed = 0; seed < trials(load(), 30); ++seed) {
    Draw draw(target.scalar, seed);
    Storage storage = draw.storage();
    storage.block_rows = static_cast<int>(1 + draw.size(3));
    storage.block_cols = static_cast<int>(1 + draw.size(3));
    const Index rows = draw.size(6) * storage.block_rows;
    const Index cols = draw.size(8) * storage.block_cols;
    const HostMatrix a = draw.matrix(rows, cols, draw.size(11));
    ASSERT_TRUE(succeeds([&] { verify_conversions(target, a, storage); })) << "seed " << seed;
  }
}

TEST_P(Property, ProductsWithSeveralUnknownsANodeHaveTheReferencesBits) {
  for (int seed = 0; seed < trials(load(), 40); ++seed) {
    Draw draw(target.scalar, seed);
    Inputs drawn(target.scalar, seed, static_cast<Values>(seed % 3));
    const Index nodes = 1 + draw.size(6);
    const Index coarse = 1 + draw.size(5);
    const std::vector<Index> sizes = drawn.lengths(nodes, 1 + seed % 3, 3 + seed % 5);
    const HostMatrix a = drawn.with_unknowns(
        drawn.random_matrix(nodes, nodes, 1 + nodes / 8, static_cast<Columns>(drawn.below(3))),
        sizes, sizes);
    const HostMatrix p =
        drawn.with_unknowns(drawn.matrix(drawn.lengths(nodes, 0, 1 + coarse / 3), coarse), sizes,
                            drawn.lengths(coarse, 3, 6));
    JacobiProblem smoothing = jacobi_problem(drawn, a, p);
    smoothing.storage = draw.storage();
    ASSERT_TRUE(seed % 2 == 0 ? agrees(smoothing)
                              : agrees(GalerkinProblem{
                                    p, a, p, {Mode::transpose, Mode::normal, {}}, draw.storage()}))
        << "seed " << seed;
  }
}

TEST_P(Property, OperationsOnBlocksHaveTheBitsOfTheExpandedMatrices) {
  for (int seed = 0; seed < trials(load(), 40); ++seed) {
    Draw draw(target.scalar, seed);
    Inputs drawn(target.scalar, seed, static_cast<Values>(seed % 3));
    const auto side = [&] { return static_cast<int>(1 + drawn.below(7)); };
    const auto mode = [&] { return static_cast<Mode>(drawn.below(4)); };
    const BlockShapes shapes{side(), side(), side(), 1 + draw.size(4),
                             static_cast<Columns>(drawn.below(3))};
    const SpgemmOptions modes{mode(), mode(), {}};
    ASSERT_TRUE(succeeds([&] {
      verify_block_operations(target, drawn, shapes, modes, draw.storage());
    })) << "seed "
        << seed;
  }
}

// A GPU cuts a row of C into windows, and takes A's blocks a wave at a time.
TEST_P(Property, LongRowsOfBlocksAndWideBlocksHaveTheBitsOfTheExpandedMatrices) {
  for (const auto& [height, inner, width, longest] :
       {std::array{4, 3, 6, 70}, {2, 2, 3, 70}, {3, 6, 2, 70}, {2, 1, 70, 4}, {1, 3, 150, 3}}) {
    const Index nodes = Index{3} * longest;
    const HostMatrix a = inputs.matrix({longest, 0, 1, longest / 2}, nodes, Columns::repeated);
    const HostMatrix b = inputs.random_matrix(nodes, nodes, longest / 2, Columns::sorted);
    SpgemmProblem problem{with_blocks(inputs, a, height, inner),
                          with_blocks(inputs, b, inner, width)};
    problem.storage.block_rows = height;
    problem.storage.block_cols = width;
    problem.storage.operand_blocks =
        std::array{BlockSize{height, inner}, BlockSize{inner, width}, BlockSize{}};
    EXPECT_TRUE(agrees(problem)) << height << " x " << inner << " x " << width;
  }
}

TEST_P(Property, MatrixResultsHaveTheReferencesBits) {
  for (int seed = 0; seed < trials(load(), 180); ++seed) {
    ASSERT_TRUE(Draw(target.scalar, seed).result([&](const auto& p) { return agrees(p); }))
        << "seed " << seed;
  }
}

TEST_P(Property, LongRowsHaveTheReferencesBits) {
  for (int seed = 0; seed < trials(load(), 20); ++seed) {
    ASSERT_TRUE(agrees(Draw(target.scalar, seed).long_rows())) << "seed " << seed;
  }
}

TEST_P(Property, SumsOfMatricesHaveTheReferencesBits) {
  for (int seed = 0; seed < trials(load(), 120); ++seed) {
    ASSERT_TRUE(agrees(Draw(target.scalar, seed).spadd())) << "seed " << seed;
  }
}

TEST_P(Property, KernelsOnEntriesHaveTheReferencesBits) {
  for (int seed = 0; seed < trials(load(), 45); ++seed) {
    Draw draw(target.scalar, seed);
    const Index rows = draw.size(9);
    const Index cols = draw.size(11);
    const HostMatrix a = draw.matrix(rows, cols, draw.size(13));
    const Vector left = draw.inputs.vector(rows);
    const Vector right = draw.inputs.vector(cols);
    ASSERT_TRUE(succeeds([&] { verify_entry_kernels(target, a, left, right, draw.storage()); }))
        << "seed " << seed;
  }
}

TEST_P(Property, VectorKernelsHaveTheReferencesBits) {
  for (int seed = 0; seed < trials(load(), 60); ++seed) {
    Draw draw(target.scalar, seed);
    const UpdateProblem update = draw.update();
    ASSERT_TRUE(agrees(update)) << "seed " << seed;
    ASSERT_TRUE(agrees(draw.gemv())) << "seed " << seed;
    ASSERT_TRUE(succeeds([&] { verify_reductions(target, update.x, update.d, update.storage); }))
        << "seed " << seed;
  }
}

TEST_P(Property, TheCallersFlushingAndRoundingModesChangeNoBit) {
  target.modes = hostile_modes();
  for (int seed = 500; seed < 500 + trials(load(), 45); ++seed) {
    Draw draw(target.scalar, seed);
    ASSERT_TRUE(agrees(draw.spmv(12))) << "seed " << seed;
    ASSERT_TRUE(agrees(Draw(target.scalar, seed).block_spmv(10))) << "seed " << seed;
    ASSERT_TRUE(draw.result([&](const auto& p) { return agrees(p); })) << "seed " << seed;
    ASSERT_TRUE(agrees(draw.update())) << "seed " << seed;
    ASSERT_TRUE(agrees(draw.gemv())) << "seed " << seed;
    ASSERT_TRUE(agrees(draw.spadd())) << "seed " << seed;
    const Vector x = draw.inputs.vector(draw.size(8));
    ASSERT_TRUE(succeeds([&] { verify_reductions(target, {x}, {inputs.vector(length(x))}); }));
  }
}

TEST_P(Property, GradientsHaveTheReferencesBits) {
  for (int seed = 0; seed < trials(load(), 40); ++seed) {
    const SpmvProblem problem = Draw(target.scalar, seed).spmv(10);
    ASSERT_TRUE(succeeds([&] {
      verify_gradient(target, problem.a, problem.options.mode, problem.x, problem.y,
                      problem.storage);
    })) << "seed "
        << seed;
  }
}

TEST_P(Property, FingerprintsAreTheReferences) {
  const Reference reference(target.scalar);
  for (int seed = 0; seed < trials(load(), 30); ++seed) {
    const SpmvProblem problem = Draw(target.scalar, seed).spmv(13);
    const DeviceSpmv in(target, problem);
    EXPECT_EQ(detail::fingerprint(space, in.a.raw()), reference.fingerprint(problem.a));
    EXPECT_EQ(detail::fingerprint(space, in.x.raw()), reference.fingerprint(problem.x));
  }
}

TEST_P(Property, RowsOfAnyLengthsHaveTheReferencesFingerprint) {
  std::vector<Index> lengths = around_powers_of_two(1, 2048);
  lengths.resize(lengths.size() + 300);
  for (int seed = 0; seed < trials(load(), 5); ++seed) {
    inputs.shuffle(lengths);
    HostMatrix a = inputs.matrix(lengths, seed == 3 ? Index{1} << 40 : 1000, Columns::repeated);
    a.rows.insert(a.rows.begin() + inputs.below(300), seed < 2 ? 20'000 : 0, Row{});
    Storage storage;
    storage.wide_columns = seed % 2 == 1;
    EXPECT_EQ(detail::fingerprint(space, DeviceMatrix(target, a, storage).raw()),
              Reference(target.scalar).fingerprint(a));
  }
}

}  // namespace
}  // namespace reprosparse::test
