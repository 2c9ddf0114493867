// SpMV's mixed precision, fused steps and plan options.
#include "selftest/blocks/problem.hpp"
#include "selftest/spmv/shapes.hpp"
#include "support/backend_test.hpp"
#include "support/metered_backend.hpp"

namespace reprosparse::test {
namespace {

ON_EACH_BACKEND(SpmvSteps);

TEST_P(SpmvSteps, GiveTheResultsOfACaseDoneByHand) {
  SpmvProblem problem{{2, {{{0, 1}, {1, 2}}, {{1, 4}}}}, {{1, 2}}, {{7, 7}}, -1, 1, {}, {}};
  problem.b = {{10, 20}};
  EXPECT_TRUE(gives(problem, {5, 12}));
  problem.d = {{2, 0.5}};
  problem.z = problem.x;
  problem.update_alpha = 3;
  problem.update_beta = -1;
  EXPECT_TRUE(gives(problem, {29, 16}));
}

TEST_P(SpmvSteps, AFloatMatrixIsWidenedBeforeItMultiplies) {
  if (is_single(target.scalar)) {
    GTEST_SKIP() << "no type of double precision was built";
  }
  SpmvProblem problem{{1, {{{0, 1 + 0x1p-20 + 0x1p-40}}}}, {{1 + 0x1p-30}}, {{0}}, 1, 0, {}, {}};
  problem.is_mixed = true;
  EXPECT_TRUE(gives(problem, {1 + 0x1p-20 + 0x1p-30 + 0x1p-50}));
}

TEST_P(SpmvSteps, MayWriteOverAnInputOfTheirOwnRow) {
  const HostMatrix pattern = inputs.stencil(300, {-9, -1, 0, 1, 9});
  for (const int size : {1, 3}) {
    SpmvProblem problem = spmv_problem(inputs, with_blocks(inputs, pattern, size, size));
    problem.storage.block_rows = problem.storage.block_cols = size;
    add_fused_step(inputs, problem, Fused::scaled_update);
    for (std::size_t input = 0; input < 3; ++input) {
      DeviceSpmv in(target, problem);
      in.operands.y = in.fused_inputs[input].raw();
      detail::plan_spmv(space, in.a.raw(), {}, {})->apply(space, in.operands);
      EXPECT_TRUE(
          same_bits(in.fused_inputs[input].download(), reference_result(target.scalar, problem)));
    }
  }
}

TEST_P(SpmvSteps, AGuardedPlanSeesAnyOneChangedIndexAndWritesNothing) {
  for (int round = 0; round < 24; ++round) {
    SpmvProblem problem = spmv_problem(
        inputs,
        inputs.matrix(inputs.lengths(600, 1, round % 3 == 0 ? 300 : 9), 400, Columns::sorted),
        {Mode::transpose}, 1 + round % 5 / 4);
    problem.options.summation = round % 5 == 2 ? Summation::exact : Summation::ordered;
    problem.alpha = round % 7 == 0 ? 0 : 2;
    problem.beta = round % 2 == 0 ? 0 : 3;
    problem.storage.wide_columns = problem.storage.wide_offsets = round % 8 >= 4;
    const DeviceSpmv in(target, problem);
    const auto plan = detail::plan_guarded_spmv(space, in.a.raw(), problem.options);
    ASSERT_TRUE(plan->try_apply(space, in.operands));
    const Vectors before = in.y.download();
    EXPECT_TRUE(same_bits(before, reference_result(target.scalar, problem)));

    const bool moves_a_row = round % 4 == 3;
    const detail::IndexArray& array = moves_a_row ? in.a.raw().offsets : in.a.raw().columns;
    std::vector<Index> indices = read_indices(space, array);
    Index& index = indices[1 + inputs.below(array.size - 2)];
    index = moves_a_row ? index - 1 : (index + 1) % 400;
    write_indices(space, array, indices);
    in.a.spoil_values();
    EXPECT_FALSE(plan->try_apply(space, in.operands)) << round;
    EXPECT_TRUE(same_bits(in.y.download(), before)) << round;
  }
}

TEST_P(SpmvSteps, AGuardedPlanRepeatsItselfOnBandsWithGapsAndLongColumns) {
  for (int round = 0; round < 12; ++round) {
    HostMatrix a{round % 2 == 0 ? 1000 : 9000, {}};
    const Index band = 12 + inputs.below(40);
    Index first = inputs.below(300);
    for (Index row = 0; row < 500; ++row) {
      first = (first + (inputs.below(100) == 0 ? inputs.below(200) : 1)) % (a.cols - band);
      a.rows.push_back(inputs.row(inputs.below(20), first, band, Columns::repeated));
    }
    // A column of exactly a chunk, or of one term more.
    for (Index row = 0; round % 3 == 0 && row < 256 + round / 6; ++row) {
      a.rows[row].push_back({a.cols - 1, inputs.value()});
    }
    SpmvProblem problem = spmv_problem(inputs, std::move(a), {Mode::conjugate_transpose});
    const DeviceSpmv in(target, problem);
    const auto plan = detail::plan_guarded_spmv(space, in.a.raw(), problem.options);
    for (int call = 0; call < 2; ++call) {
      problem.a = inputs.revalued(problem.a);
      in.a.set_values(problem.a);
      ASSERT_TRUE(plan->try_apply(space, in.operands));
      EXPECT_TRUE(same_bits(in.y.download(), reference_result(target.scalar, problem))) << round;
    }
    // A ring of columns would not tell this one from the planned one.
    std::vector<Index> columns = read_indices(space, in.a.raw().columns);
    Index& column = columns[inputs.below(length(columns))];
    column += column < 1024 ? 1024 : -1024;
    if (column < problem.a.cols) {
      write_indices(space, in.a.raw().columns, columns);
      EXPECT_FALSE(plan->try_apply(space, in.operands)) << round;
    }
  }
}

TEST_P(SpmvSteps, TakeTheDotOfYWithItselfAndNeitherAllocateNorWait) {
  const SpmvProblem problem = spmv_problem(inputs, inputs.stencil(900, {-9, -1, 0, 1, 9}));
  const Vector y = reference_result(target.scalar, problem)[0];
  DeviceSpmv in(target, problem);
  const DeviceVectors result(target, {{0}});
  const MeteredBackend metered(space);
  const detail::Scratch scratch = detail::allocate_scratch(metered.space());
  in.operands.dot = {in.y.raw(), result.raw(), &scratch};
  const auto plan = detail::plan_spmv(metered.space(), in.a.raw(), {}, {});
  const Meter before = metered.meter();
  plan->apply(metered.space(), in.operands);
  EXPECT_EQ(metered.meter().allocations, before.allocations);
  EXPECT_EQ(metered.meter().waits, before.waits);
  EXPECT_TRUE(same_bits(result.download(), {{reference_dot(target.scalar, y, y)}}));
}

TEST_P(SpmvSteps, RefuseBadOperandsAndLeaveYAlone) {
  SpmvProblem problem = spmv_problem(inputs, random_matrix(5, 4, 3));
  add_fused_step(inputs, problem, Fused::scaled_update);
  add_fused_step(inputs, problem, Fused::dot);
  DeviceSpmv in(target, problem);
  const DeviceVectors result(target, {{0}});
  const detail::Scratch scratch = detail::allocate_scratch(space);
  const detail::Scratch empty;
  in.operands.dot = {in.operands.dot->w, result.raw(), &scratch};
  const auto plan = detail::plan_spmv(space, in.a.raw(), {}, {});
  const auto expect_refusal = [&](const std::string& phrase, const auto& spoil) {
    detail::SpmvOperands bad = in.operands;
    spoil(bad);
    EXPECT_TRUE(refuses([&] { plan->apply(space, bad); }, {phrase}));
  };
  void* const inside_y = static_cast<char*>(in.y.raw().data) + impl::size_of(target.scalar);
  const ScalarKind other = is_single(target.scalar) ? ScalarKind::real64 : ScalarKind::real32;
  expect_refusal("b is 4 x 1 and y is 5 x 1", [](auto& bad) { bad.b->rows = 4; });
  expect_refusal("d is 5 x 2", [](auto& bad) { bad.update->d.cols = 2; });
  expect_refusal("z is 0 x 1", [](auto& bad) { bad.update->z.rows = 0; });
  expect_refusal("w is 4 x 1", [](auto& bad) { bad.dot->w.rows = 4; });
  expect_refusal("room for 0 results", [](auto& bad) { bad.dot->results.rows = 0; });
  expect_refusal("b has values of type", [&](auto& bad) { bad.b->scalar = other; });
  expect_refusal("y has values of type", [&](auto& bad) { bad.y.scalar = other; });
  expect_refusal("y overlaps b", [&](auto& bad) { bad.b->data = inside_y; });
  expect_refusal("y overlaps z", [&](auto& bad) { bad.update->z.data = inside_y; });
  expect_refusal("y overlaps w", [&](auto& bad) { bad.dot->w.data = inside_y; });
  expect_refusal("results overlaps y", [&](auto& bad) { bad.dot->results.data = inside_y; });
  expect_refusal("results overlaps x", [](auto& bad) { bad.dot->results.data = bad.x.data; });
  expect_refusal("results overlaps A", [](auto& bad) { bad.dot->results.data = bad.a.values; });
  expect_refusal("the workspace is empty", [&](auto& bad) { bad.dot->scratch = &empty; });
  EXPECT_TRUE(same_bits(in.y.download(), problem.y));
}

ON_EACH_BACKEND(SpmvPlans);

TEST_P(SpmvPlans, CompressValuesOnlyWhileThatLosesNothing) {
  if (is_single(target.scalar)) {
    GTEST_SKIP() << "no type of double precision was built";
  }
  SpmvOptions options{Mode::transpose, Summation::ordered, true};
  SpmvProblem problem = spmv_problem(inputs, filled(80, 70, 0.5), options);
  const DeviceSpmv in(target, problem);
  const std::size_t full = detail::plan_spmv(space, in.a.raw(), {}, options)->memory_bytes();
  options.compress_values = true;
  const auto plan = detail::plan_spmv(space, in.a.raw(), {}, options);
  for (const double last : {0x1p-149, 0x1p-150}) {
    problem.a.rows.back().back().value = last;
    in.a.set_values(problem.a);
    plan->update_values(space, in.a.raw());
    plan->apply(space, in.operands);
    EXPECT_TRUE(same_bits(in.y.download(), reference_result(target.scalar, problem)));
    EXPECT_EQ(full - plan->memory_bytes(),
              last == 0x1p-149 ? 5600 * impl::size_of(target.scalar) / 2 : 0);
  }
}

TEST_P(SpmvPlans, ReadOneValueOnlyWhileAllEntriesHaveItsBits) {
  SpmvOptions options{Mode::normal, Summation::ordered, true};
  options.compress_values = true;
  SpmvProblem problem = spmv_problem(inputs, spmv_shapes::skewed_one_value(inputs), options);
  const DeviceSpmv in(target, problem);
  const auto plan = detail::plan_spmv(space, in.a.raw(), {}, options);
  // The last entry lies beyond the values that a plan looks at first.
  Value& last = problem.a.rows[length(problem.a.rows) - 2].back().value;
  for (const Value value : {last, Value(3), last}) {
    last = value;
    in.a.set_values(problem.a);
    plan->update_values(space, in.a.raw());
    plan->apply(space, in.operands);
    EXPECT_TRUE(same_bits(in.y.download(), reference_result(target.scalar, problem)));
  }
}

std::size_t csr_bytes(const detail::Matrix& a) {
  return impl::bytes_of(a.offsets) + a.num_values * (4 + impl::size_of(a.scalar));
}

TEST_P(SpmvPlans, TakeAtMostAQuarterOfTheMatrixWithTheSameBits) {
  std::vector<Index> with_a_long_row = inputs.lengths(400, 0, 3);
  with_a_long_row[7] = 300;
  for (const HostMatrix& a :
       {inputs.stencil(91'000, {-1, 0, 1}), inputs.matrix(inputs.lengths(200'000, 1, 2), 3000),
        inputs.matrix(with_a_long_row, 400)}) {
    for (const ScalarKind scalar : built_scalars()) {
      const DeviceMatrix stored({space, scalar}, a);
      EXPECT_LE(4 * detail::plan_spmv(space, stored.raw(), {}, {})->memory_bytes(),
                csr_bytes(stored.raw()));
    }
    EXPECT_TRUE(agrees(spmv_problem(inputs, a)));
  }
}

TEST_P(SpmvPlans, ShortenAsManyColumnsAsThatQuarterHolds) {
  if (has_portable_kernels(space)) {
    GTEST_SKIP() << "the portable kernels keep no pattern";
  }
  // With floats, two bytes for every column would be too many.
  const HostMatrix a = inputs.matrix(inputs.lengths(4000, 60, 80), 3000);
  for (const ScalarKind scalar : built_scalars()) {
    const DeviceMatrix stored({space, scalar}, a);
    const std::size_t bytes = detail::plan_spmv(space, stored.raw(), {}, {})->memory_bytes();
    EXPECT_GT(bytes, stored.raw().num_values * 3 / 2);
    EXPECT_LE(4 * bytes, csr_bytes(stored.raw()));
  }
}

TEST_P(SpmvPlans, KeepRowsThatShareTheirColumnsInFewBytes) {
  const HostMatrix pattern = inputs.matrix(inputs.lengths(2100, 10, 20), 900'000);
  const DeviceMatrix a(target, with_blocks(inputs, pattern, 3, 3));
  if (has_portable_kernels(space)) {
    GTEST_SKIP() << "the portable kernels keep no pattern";
  }
  const std::size_t bytes = detail::plan_spmv(space, a.raw(), {}, {})->memory_bytes();
  EXPECT_GT(bytes, a.raw().num_values * 4 / 9);
  EXPECT_LT(bytes, a.raw().num_values * 2 / 3);
}

TEST_P(SpmvPlans, KeepHotColumnsOnlyWhereTheyPayWithTheSameBits) {
  const impl::BackendInfo device = space.backend->info(space);
  if (device.most_scratch_bytes < 160 << 10 || impl::size_of(target.scalar) > sizeof(double)) {
    GTEST_SKIP() << "it takes a GPU with 160 KiB of scratch, and values of up to 8 bytes";
  }
  const auto bytes = [&](const HostMatrix& a) {
    const DeviceMatrix stored(target, a);
    return detail::plan_spmv(space, stored.raw(), {}, {})->memory_bytes();
  };
  HostMatrix a = spmv_shapes::power_law_for(inputs, device.units);
  const std::size_t with_table = bytes(a);
  SpmvProblem problem = spmv_problem(inputs, a);
  add_fused_step(inputs, problem, Fused::residual);
  EXPECT_TRUE(agrees(problem));
  for (Row& row : a.rows) {
    for (Entry& entry : row) {
      entry.value = 0.375;
    }
  }
  EXPECT_TRUE(
      agrees(spmv_problem(inputs, a, {Mode::normal, Summation::ordered, false, 1, 0, true})));
  for (Row& row : a.rows) {
    for (Entry& entry : row) {
      entry.column = inputs.below(a.cols);
    }
  }
  EXPECT_EQ(with_table - bytes(a), sizeof(int) << impl::gpu::tuning::hot_slot_bits);
}

TEST_P(SpmvPlans, StageWhatOutgrowsTheCacheWithTheSameBits) {
  const auto cache = static_cast<Index>(space.backend->info(space).cache_bytes / sizeof(double));
  if (cache == 0 || target.scalar != ScalarKind::real64) {
    GTEST_SKIP() << "only a GPU stages, and this test needs double";
  }
  const Index cols = cache * 11 / 20;
  const HostMatrix a = inputs.matrix(inputs.lengths(cols / 8, 12, 22), cols, Columns::repeated);
  const DeviceMatrix stored(target, a);
  const auto bytes = [&](Mode mode, std::size_t budget) {
    return detail::plan_spmv(space, stored.raw(), {}, {mode, Summation::ordered, false, 1, budget})
        ->memory_bytes();
  };
  const std::size_t entries = stored.raw().num_values;
  EXPECT_EQ(bytes(Mode::normal, 4 * entries), bytes(Mode::normal, 0));
  EXPECT_GT(bytes(Mode::normal, 12 * entries), 4 * entries);
  EXPECT_GT(bytes(Mode::transpose, 0), 20 * entries);
  const MeteredBackend metered(space);
  detail::plan_spmv(metered.space(), stored.raw(), {}, {Mode::transpose});
  const std::vector<std::string> labels = metered.meter().labels;
  metered.meter().refuse =
      metered.meter().allocations +
      static_cast<int>(std::find(labels.begin(), labels.end(), "ReproSparse::spmv::lists") -
                       labels.begin());
  EXPECT_LT(detail::plan_spmv(metered.space(), stored.raw(), {}, {Mode::transpose})->memory_bytes(),
            12 * entries);
  for (const Mode mode : {Mode::normal, Mode::transpose}) {
    EXPECT_TRUE(
        agrees(spmv_problem(inputs, a, {mode, Summation::ordered, false, 1, 12 * entries})));
  }
}

}  // namespace
}  // namespace reprosparse::test
