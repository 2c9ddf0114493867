#include <algorithm>
#include <tuple>

#include "support/backend_test.hpp"
#include "support/metered_backend.hpp"

namespace reprosparse::checking {

std::ostream& operator<<(std::ostream& out, const Check& check) { return out << check.name; }

}  // namespace reprosparse::checking

namespace reprosparse::test {
namespace {

using Selftest = testing::TestWithParam<std::tuple<Setting, Check>>;

TEST_P(Selftest, Passes) {
  const Target target = enter(std::get<Setting>(GetParam()));
  EXPECT_TRUE(succeeds([&] { std::get<Check>(GetParam()).run(target); }));
}

std::string test_name(const testing::TestParamInfo<Selftest::ParamType>& info) {
  std::string name = std::get<Check>(info.param).name + "_" +
                     testing::PrintToString(std::get<Setting>(info.param));
  std::replace(name.begin(), name.end(), '/', '_');
  return name;
}

std::vector<Selftest::ParamType> cases() {
  const Checks checks = all_checks();
  std::vector<Selftest::ParamType> all;
  for (const Setting& setting : settings(true)) {
    for (const Check& check : checks) {
      if (check.covers(setting.scalar)) {
        all.emplace_back(setting, check);
      }
    }
  }
  return all;
}

INSTANTIATE_TEST_SUITE_P(, Selftest, testing::ValuesIn(cases()), test_name);

/// A back end on which the results of a check come back with one bit changed.
class LossyBackend final : public MeteredBackend {
 public:
  using MeteredBackend::MeteredBackend;

  void download(Space space, void* to, const void* from, std::size_t bytes) const override {
    MeteredBackend::download(space, to, from, bytes);
    if (bytes > 1000) {
      *static_cast<unsigned char*>(to) ^= 1U;
    }
  }
};

ON_EACH_BACKEND(SelftestControl);

TEST_P(SelftestControl, NamesTheKernelAndEntryThatBreakTheContract) {
  if (target.scalar != ScalarKind::real64) {
    GTEST_SKIP() << "needs double";
  }
  const auto failure = [&](const std::string& name) {
    const LossyBackend lossy(space);
    const Checks checks = all_checks();
    const auto check =
        std::find_if(checks.begin(), checks.end(), [&](const Check& c) { return c.name == name; });
    return std::string(succeeds([&] { check->run({lossy.space()}); }).message());
  };
  EXPECT_EQ(failure("witness/rounding_is_to_nearest"),
            "one-shot SpMV (mode N, ordered): entry (0, 0) is 1.0000000000000002, but should be 1");
  EXPECT_EQ(failure("witness/nothing_is_fused").find("a fused multiply-add cannot be ruled out"),
            0U);
}

}  // namespace
}  // namespace reprosparse::test
