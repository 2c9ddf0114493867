#include <algorithm>
#include <tuple>

#include "support/backend_test.hpp"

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

}  // namespace
}  // namespace reprosparse::test
