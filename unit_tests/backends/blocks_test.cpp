// Block matrices: cases done by hand, and what is refused.
#include "reprosparse/detail/ops/blocks.hpp"

#include "impl/numerics/divisor.hpp"
#include "reprosparse/detail/ops/entries.hpp"
#include "selftest/blocks/problem.hpp"
#include "support/backend_test.hpp"

namespace reprosparse::test {
namespace {

ON_EACH_BACKEND(BlockMatrices);

Storage in_blocks(int rows, int cols) {
  Storage storage;
  storage.block_rows = rows;
  storage.block_cols = cols;
  return storage;
}

TEST(BlocksReference, FillsBlocksWithZerosAndAddsDuplicates) {
  const HostMatrix a{4, {{{3, 1}, {0, 2}, {3, 4}}, {{1, 8}}, {}, {{2, 16}}}};
  const HostMatrix expected{4,
                            {{{0, 2}, {1, 0}, {2, 0}, {3, 5}},
                             {{0, 0}, {1, 8}, {2, 0}, {3, 0}},
                             {{2, 0}, {3, 0}},
                             {{2, 16}, {3, 0}}}};
  EXPECT_TRUE(same_bits(reference_blocks(usual_scalar(), a, 2, 2), expected));
}

TEST(Divisor, AgreesWithDivisionUpToItsLimit) {
  for (const int value : {1, 2, 3, 5, 6, 7, 255, 65'537, 2'147'483'647}) {
    const Index last = std::numeric_limits<Index>::max() / value;
    for (const Index around :
         {Index{value}, Index{1} << 31, (last - 1) / value * value, last - 1}) {
      for (const Index number : {around - 1, around, around + 1}) {
        EXPECT_TRUE(number > last || impl::Divisor(value).quotient(number) == number / value)
            << number << " / " << value;
      }
    }
  }
}

// Row after row of A, the terms are big, 1, -big, 1: lanes 0 and 2 cancel first, and leave 2. Block
// after block, big would meet a 1 first, and absorb it.
TEST_P(BlockMatrices, TheCopiesOfABlockTakeTurnsInTheTranspose) {
  const double big = 0x1p60;
  SpmvProblem problem{{1, {{{0, big}, {0, 1}}, {{0, -big}, {0, 1}}}},
                      {{1, 1}},
                      {{0}},
                      1,
                      0,
                      {Mode::transpose},
                      in_blocks(2, 1)};
  EXPECT_TRUE(gives(problem, {2}));
}

TEST_P(BlockMatrices, MayBeAbsent) {
  for (const HostMatrix& a : {filled(0, 0, 0), filled(6, 0, 0), HostMatrix{4, {{}, {}, {}}}}) {
    EXPECT_TRUE(succeeds([&] { verify_conversions(target, a, in_blocks(3, 2)); }));
    for (const Mode mode : all_modes) {
      SpmvProblem problem = spmv_problem(inputs, a, {mode});
      problem.storage = in_blocks(3, 2);
      EXPECT_TRUE(agrees(problem));
    }
  }
}

TEST_P(BlockMatrices, ASizeThatDoesNotDivideTheMatrixIsRefused) {
  SpmvProblem problem = spmv_problem(inputs, filled(6, 6, 1));
  const DeviceMatrix csr(target, problem.a);
  problem.storage = in_blocks(3, 3);
  const DeviceSpmv in(target, problem);
  const auto all_refuse = [&](int rows, int cols, const std::string& phrase) {
    detail::SpmvOperands bad = in.operands;
    bad.a.block_rows = rows;
    bad.a.block_cols = cols;
    EXPECT_TRUE(refuses([&] { detail::spmv(space, bad, {}); }, {phrase}));
    EXPECT_TRUE(refuses([&] { detail::plan_spmv(space, bad.a, {}, {}); }, {phrase}));
    EXPECT_TRUE(refuses([&] { detail::validate(space, bad.a); }, {phrase}));
    EXPECT_TRUE(refuses([&] { detail::fingerprint(space, bad.a); }, {phrase}));
    EXPECT_TRUE(refuses([&] { detail::from_blocks(space, bad.a, csr.raw()); }, {phrase}));
    EXPECT_TRUE(refuses([&] { detail::to_blocks(space, csr.raw(), bad.a); }, {phrase}));
  };
  all_refuse(4, 3, "blocks of 4 x 3 do not divide a matrix of 6 x 6");
  all_refuse(3, 5, "blocks of 3 x 5 do not divide a matrix of 6 x 6");
  all_refuse(0, 3, "the block size is 0 x 3");
  all_refuse(3, -1, "the block size is 3 x -1");
  EXPECT_TRUE(same_bits(in.y.download(), problem.y));
}

TEST_P(BlockMatrices, BrokenArraysAreNamedInBlocks) {
  const DeviceMatrix a(target, filled(4, 4, 1), in_blocks(2, 2));
  detail::Matrix with_other_size = a.raw();
  with_other_size.block_rows = 1;
  EXPECT_TRUE(refuses([&] { detail::validate(space, with_other_size); },
                      {"A (in blocks) has 4 rows and 3 row offsets"}));
  detail::Matrix short_of_values = a.raw();
  --short_of_values.num_values;
  EXPECT_TRUE(refuses([&] { detail::plan_spmv(space, short_of_values, {}, {}); },
                      {"(in blocks)", "row 1 ends at offset 4", "hold 3"}));
  write_indices(space, a.raw().columns, {0, 1, 0, 3});
  EXPECT_TRUE(
      refuses([&] { detail::validate(space, a.raw()); }, {"(in blocks)", "row 1 has column 3"}));
}

TEST_P(BlockMatrices, APlanRefusesItsArraysWithAnotherBlockSize) {
  SpmvProblem problem = spmv_problem(inputs, filled(4, 6, 1));
  problem.storage = in_blocks(2, 3);
  const DeviceSpmv in(target, problem);
  const auto plan = detail::plan_spmv(space, in.a.raw(), {}, {});
  detail::SpmvOperands turned = in.operands;
  std::swap(turned.a.rows, turned.a.cols);
  std::swap(turned.a.block_rows, turned.a.block_cols);
  std::swap(turned.x, turned.y);
  EXPECT_TRUE(refuses([&] { plan->apply(space, turned); }, {"blocks of 3 x 2, not 2 x 3"}));
  plan->apply(space, in.operands);
  EXPECT_TRUE(same_bits(in.y.download(), reference_result(target.scalar, problem)));
}

TEST_P(BlockMatrices, BlockSizesThatDoNotMatchAreNamedAndThePlanStaysUsable) {
  const DeviceMatrix twos(target, filled(6, 6, 1), in_blocks(2, 2));
  const DeviceMatrix threes(target, filled(6, 6, 1), in_blocks(3, 3));
  const auto plan_of = [&](auto in, auto options) {
    return plan_result(space, in, options, {}, Lifetime::plan);
  };
  const detail::SpgemmOperands mixed{twos.raw(), threes.raw()};
  EXPECT_TRUE(refuses([&] { plan_of(mixed, SpgemmOptions{}); }, {"blocks of 2 x 2 by", "3 x 3"}));
  EXPECT_TRUE(refuses(
      [&] {
        plan_of(detail::SpaddOperands{mixed.a, mixed.b}, SpaddOptions{});
      },
      {"blocks of 2 x 2 and 3 x 3"}));

  const detail::SpgemmOperands in{twos.raw(), twos.raw()};
  const auto plan = plan_of(in, SpgemmOptions{});
  const DeviceMatrix c(target, 6, 6, plan->nnz(), in_blocks(2, 2));
  const DeviceMatrix plain(target, 6, 6, 36);
  const auto untouched = plain.bytes();
  EXPECT_TRUE(refuses([&] { plan->fill(space, in, plain.raw(), {}); },
                      {"the result has blocks of 1 x 1", "2 x 2"}));
  EXPECT_TRUE(refuses([&] { plan->fill(space, mixed, c.raw(), {}); }, {"B has blocks of 3 x 3"}));
  EXPECT_TRUE(plain.bytes() == untouched);
  plan->fill(space, in, c.raw(), {});
  EXPECT_TRUE(same_bits(c.download(), filled(6, 6, 6)));
}

TEST_P(BlockMatrices, AreNeverMisreadAsCsr) {
  const DeviceMatrix blocks(target, filled(4, 4, 1), in_blocks(2, 2));
  const detail::Matrix& a = blocks.raw();
  const DeviceVectors d(target, {Vector(4, 1)});
  std::vector<std::function<void()>> calls{
      [&] { detail::to_blocks(space, a, a); }, [&] { detail::diagonal(space, a, d.raw()); },
      [&] { detail::scale_rows(space, d.raw(), a); },
      [&] { detail::scale_columns(space, a, d.raw()); }, [&] { detail::sort_rows(space, a); }};
  for (const Lifetime lifetime : {Lifetime::call, Lifetime::plan}) {
    calls.emplace_back([this, a, lifetime] {
      plan_result(space, detail::JacobiOperands{a, a}, SpgemmOptions{}, {}, lifetime);
    });
  }
  for (std::size_t k = 0; k < calls.size(); ++k) {
    EXPECT_TRUE(refuses(calls[k], {"has blocks of 2 x 2", "to_csr"})) << "call " << k;
  }
}

}  // namespace
}  // namespace reprosparse::test
