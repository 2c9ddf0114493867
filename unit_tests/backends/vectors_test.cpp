// The vector kernels: their errors, their promise not to allocate or wait, and operands that are
// too large for one workspace.
#include "reprosparse/detail/ops/entries.hpp"
#include "selftest/vectors/problem.hpp"
#include "support/backend_test.hpp"
#include "support/metered_backend.hpp"

namespace reprosparse::test {
namespace {

using detail::EntryTerm;
using detail::Reduction;

ON_EACH_BACKEND(VectorKernels);

/// A dense 4 x 3 matrix, and two columns each of x and y for mode N.
struct Operands {
  Operands(const Target& target, Inputs& inputs)
      : host_y(inputs.vectors(4, 2)),
        a(target, inputs.vectors(4, 3)),
        x(target, inputs.vectors(3, 2)),
        y(target, host_y),
        other(target, inputs.vectors(4, 2)),
        pair(target, inputs.vectors(2, 1)),
        factors{{}, true, pair.raw()} {}

  detail::UpdateOperands update() const {
    return {EntryTerm::d_times_x, factors, other.raw(), other.raw(), factors, y.raw(), y.raw()};
  }
  detail::GemvOperands gemv() const { return {factors, a.raw(), x.raw(), factors, y.raw()}; }

  Vectors host_y;
  DeviceVectors a;
  DeviceVectors x;
  DeviceVectors y;
  DeviceVectors other;
  DeviceVectors pair;
  detail::Coefficient factors;
};

ScalarKind another(ScalarKind scalar) {
  return is_single(scalar) ? ScalarKind::real64 : ScalarKind::real32;
}

TEST_P(VectorKernels, ABadUpdateIsRefusedAndYIsUntouched) {
  const Operands in(target, inputs);
  const auto expect_refusal = [&](const std::vector<std::string>& phrases, const auto& spoil) {
    detail::UpdateOperands bad = in.update();
    spoil(bad);
    EXPECT_TRUE(refuses([&] { detail::update(space, bad); }, phrases));
  };
  expect_refusal({"x is 3 x 2", "y is 4 x 2"}, [](auto& bad) { bad.x.rows = 3; });
  expect_refusal({"x is 4 x 1", "y is 4 x 2"}, [](auto& bad) { bad.x.cols = 1; });
  expect_refusal({"d is 4 x 3"}, [&](auto& bad) { bad.d = in.a.raw(); });
  expect_refusal({"x has values of type"}, [](auto& bad) { bad.x.scalar = another(bad.x.scalar); });
  expect_refusal({"alpha has 3 values", "2 columns"}, [](auto& bad) { bad.alpha.values.rows = 3; });
  expect_refusal({"y overlaps beta"}, [](auto& bad) { bad.beta.values.data = bad.z.data; });
  expect_refusal({"y overlaps x"}, [](auto& bad) {
    bad.x = bad.z;
    bad.x.col_stride = 1;
  });
  expect_refusal({"z overlaps itself"}, [](auto& bad) { bad.z.col_stride = 0; });
  EXPECT_TRUE(same_bits(in.y.download(), in.host_y));
}

TEST_P(VectorKernels, ABadGemvIsRefusedAndYIsUntouched) {
  const Operands in(target, inputs);
  const auto expect_refusal = [&](const std::vector<std::string>& phrases, const auto& spoil) {
    detail::GemvOperands bad = in.gemv();
    spoil(bad);
    EXPECT_TRUE(refuses([&] { detail::gemv(space, bad, Mode::normal, nullptr); }, phrases));
  };
  expect_refusal({"A is 4 x 3", "x is 2 x 2"}, [](auto& bad) { bad.x.rows = 2; });
  expect_refusal({"y overlaps x"}, [](auto& bad) { bad.x.data = bad.y.data; });
  expect_refusal({"y overlaps A"}, [](auto& bad) { bad.y.data = bad.a.data; });
  expect_refusal({"y overlaps alpha"}, [](auto& bad) { bad.alpha.values.data = bad.y.data; });
  EXPECT_TRUE(refuses([&] { detail::gemv(space, in.gemv(), Mode::transpose, nullptr); },
                      {"A transposed is 3 x 4"}));
  const MeteredBackend other(space);
  const detail::Scratch foreign = detail::allocate_scratch(other.space());
  const detail::Scratch empty;
  EXPECT_TRUE(refuses([&] { detail::gemv(space, in.gemv(), Mode::normal, &foreign); },
                      {"workspace", "back end"}));
  EXPECT_TRUE(refuses([&] { detail::gemv(space, in.gemv(), Mode::normal, &empty); },
                      {"workspace is empty"}));
  EXPECT_TRUE(same_bits(in.y.download(), in.host_y));
}

TEST_P(VectorKernels, BadRoomForResultsIsRefused) {
  const Operands in(target, inputs);
  const detail::Scratch scratch = detail::allocate_scratch(space);
  const auto sum_into = [&](const detail::Dense& results) {
    detail::reduce(space, Reduction::sum, in.y.raw(), in.y.raw(), {results, true}, &scratch);
  };
  detail::Dense inside = in.pair.raw();
  inside.data = in.y.raw().data;
  EXPECT_TRUE(refuses([&] { sum_into(inside); }, {"results overlaps x"}));
  EXPECT_TRUE(refuses([&] { sum_into(in.x.raw()); }, {"2 columns", "room for 3"}));
  EXPECT_TRUE(same_bits(in.y.download(), in.host_y));
}

TEST_P(VectorKernels, ADiagonalOfTheWrongLengthIsRefused) {
  const DeviceMatrix a(target, filled(2, 3, 1));
  const DeviceVectors d(target, {Vector(4, 2)});
  const auto before = a.bytes();
  EXPECT_TRUE(refuses([&] { detail::diagonal(space, a.raw(), d.raw()); }, {"2 x 1, not 4 x 1"}));
  EXPECT_TRUE(refuses([&] { detail::scale_rows(space, d.raw(), a.raw()); }, {"must be 2 x 1"}));
  EXPECT_TRUE(refuses([&] { detail::scale_columns(space, a.raw(), d.raw()); }, {"must be 3 x 1"}));
  const detail::Dense inside{a.raw().values, 2, 1, 1, 0, target.scalar};
  EXPECT_TRUE(refuses([&] { detail::scale_rows(space, inside, a.raw()); }, {"d overlaps A"}));
  EXPECT_EQ(a.bytes(), before);
  EXPECT_TRUE(same_bits(d.download(), {Vector(4, 2)}));
}

TEST_P(VectorKernels, WithAWorkspaceNoneAllocatesOrWaits) {
  const MeteredBackend metered(space);
  target.space = metered.space();
  const Operands in(target, inputs);
  const DeviceVectors wide(target, inputs.vectors(4, 600));
  const DeviceVectors tall(target, inputs.vectors(600, 2));
  const detail::Scratch scratch = detail::allocate_scratch(target.space);
  const Meter before = metered.meter();
  detail::update(target.space, in.update());
  detail::gemv(target.space, {in.factors, wide.raw(), tall.raw(), in.factors, in.y.raw()},
               Mode::normal, &scratch);
  detail::gemv(target.space, {in.factors, in.a.raw(), in.y.raw(), in.factors, in.x.raw()},
               Mode::transpose, &scratch);
  for (const Reduction kind :
       {Reduction::dot, Reduction::sum, Reduction::norm1, Reduction::norm2, Reduction::norm_inf}) {
    detail::Dense results = in.pair.raw();
    results.scalar = kind > Reduction::sum ? impl::real_kind(results.scalar) : results.scalar;
    detail::reduce(target.space, kind, tall.raw(), tall.raw(), {results, true}, &scratch);
  }
  EXPECT_EQ(metered.meter().allocations, before.allocations);
  EXPECT_EQ(metered.meter().waits, before.waits);
}

TEST_P(VectorKernels, OperandsMayOutgrowTheWorkspace) {
  if (load() < Load::normal) {
    GTEST_SKIP() << "it has millions of entries";
  }
  const auto gemv = [&](Mode mode, Index rows, Index cols, Layout layout) {
    const bool flips = impl::transposes(mode);
    return GemvProblem{mode,
                       {},
                       inputs.vectors(rows, cols),
                       inputs.vectors(flips ? rows : cols, 1),
                       inputs.vectors(flips ? cols : rows, 1),
                       {false, false, false, layout}};
  };
  EXPECT_TRUE(agrees(gemv(Mode::transpose, 260, 7500, Layout::right)));
  const Vectors x = inputs.vectors(3, 4000);
  EXPECT_TRUE(succeeds([&] { verify_reductions(target, x, {inputs.vector(3)}); }));
  if (load() == Load::heavy && huge_tests_wanted()) {
    EXPECT_TRUE(agrees(gemv(Mode::normal, 270'000, 257, Layout::left)));
  }
}

}  // namespace
}  // namespace reprosparse::test
