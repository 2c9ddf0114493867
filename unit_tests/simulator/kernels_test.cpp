// The tests that only the simulator can run. Those of backends/ run on it too.
#include "reprosparse/selftest_report.hpp"
#include "simulator/device.hpp"
#include "support/backend_test.hpp"

namespace reprosparse::test {

using simulator::Device;

std::vector<TestBackend> test_backends() {
  static const Device device;
  return {{space_of(device).backend->name(), space_of(device), Load::simulated, {}}};
}

namespace {

TEST(LaneSimulator, PassesTheSelftestWhichLaunchesEveryKernel) {
  const Device device(2);
  ASSERT_FALSE(device.idle_kernels().empty());
  for (const SelftestCheck& check : detail::selftest(space_of(device)).checks) {
    EXPECT_EQ(check.failure, "") << check.name;
  }
  for (const std::string& kernel : device.idle_kernels()) {
    ADD_FAILURE() << "no check in src/selftest launches " << kernel;
  }
}

// The negative control: what independent thread scheduling does to an unguarded accumulator.
TEST(LaneSimulator, SeesWrongResultsWithoutTheAccumulatorsSyncs) {
  Inputs inputs(usual_scalar(), 1);
  const SpgemmProblem problem =
      product_with_rows(inputs, {std::vector<Index>(40, 100), 27, 6, 1'000'000});
  const Device sound(3);
  const Device unguarded(3, "add_in_order");
  EXPECT_NO_THROW(verify({space_of(sound), usual_scalar()}, problem));
  EXPECT_THROW(verify({space_of(unguarded), usual_scalar()}, problem), Mismatch);
}

}  // namespace
}  // namespace reprosparse::test
