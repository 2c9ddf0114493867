// The tests that only the simulator can run. Those of backends/ run on it too.
#include "reprosparse/selftest_report.hpp"
#include "simulator/device.hpp"
#include "support/backend_test.hpp"

namespace reprosparse::test {

using simulator::Device;

std::vector<TestBackend> test_backends() {
  static const Device warps(32);
  static const Device wavefronts(64);
  return {{"simulator32", warps.space(), Load::simulated, {}},
          {"simulator64", wavefronts.space(), Load::simulated, {}}};
}

namespace {

using LaneSimulator = testing::TestWithParam<int>;

TEST_P(LaneSimulator, PassesTheSelftestWhichLaunchesEveryKernel) {
  const Device device(GetParam(), 2);
  ASSERT_FALSE(device.idle_kernels().empty());
  for (const SelftestCheck& check : detail::selftest(device.space()).checks) {
    EXPECT_EQ(check.failure, "") << check.name;
  }
  for (const std::string& kernel : device.idle_kernels()) {
    ADD_FAILURE() << "no check in src/selftest launches " << kernel;
  }
}

// The negative control: what independent thread scheduling does to an unguarded accumulator.
TEST_P(LaneSimulator, SeesWrongResultsWithoutTheAccumulatorsSyncs) {
  Inputs inputs(usual_scalar(), 1);
  const ResultProblem problem =
      product_with_rows(inputs, {std::vector<Index>(40, 100), 27, 6, 1'000'000});
  const Device sound(GetParam(), 3);
  const Device unguarded(GetParam(), 3, "add_in_order");
  EXPECT_NO_THROW(verify({sound.space(), usual_scalar()}, problem));
  EXPECT_THROW(verify({unguarded.space(), usual_scalar()}, problem), Mismatch);
}

INSTANTIATE_TEST_SUITE_P(, LaneSimulator, testing::Values(32, 64), [](const auto& lanes) {
  return "simulator" + std::to_string(lanes.param);
});

}  // namespace
}  // namespace reprosparse::test
