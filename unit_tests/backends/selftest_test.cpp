#include <algorithm>
#include <cmath>
#include <tuple>

#include "support/backend_test.hpp"
#include "support/hostile_modes.hpp"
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

/// A back end whose one-shot SpMV of doubles is a plain loop around `step(a, x, sum)`.
class CarelessBackend final : public MeteredBackend {
 public:
  using Step = double (*)(double, double, double);
  CarelessBackend(Space inner, Step step) : MeteredBackend(inner), step_(step) {}

  void spmv(Space /*space*/, const impl::SpmvCall& call) const override {
    const impl::Strided<double> x(call.x);
    const impl::Strided<double> y(call.y);
    for (Index i = 0; i < call.a.rows; ++i) {
      y(i, 0) = 0;
      for (Index k = call.a.offsets[i]; k < call.a.offsets[i + 1]; ++k) {
        y(i, 0) =
            step_(static_cast<const double*>(call.values)[k], x(call.a.columns[k], 0), y(i, 0));
      }
    }
  }

 private:
  Step step_;
};

double fused(double a, double x, double sum) { return std::fma(a, x, sum); }

double in_stored_order(double a, double x, double sum) { return sum + a * x; }

double under_hostile_modes(double a, double x, double sum) {
  const ScopedModes restore(FE_DFL_ENV);
  set_hostile_modes();
  const volatile double late = a;
  const volatile double result = sum + late * x;
  return result;
}

ON_EACH_BACKEND(SelftestControl);

TEST_P(SelftestControl, NamesTheKernelAndEntryThatBreakTheContract) {
  if (GetParam().backend.instruction_set.empty() || target.scalar != ScalarKind::real64) {
    GTEST_SKIP() << "needs double on a host";
  }
  const auto failure = [&](const std::string& name, CarelessBackend::Step step) {
    const CarelessBackend careless(space, step);
    const Checks checks = all_checks();
    const auto check =
        std::find_if(checks.begin(), checks.end(), [&](const Check& c) { return c.name == name; });
    return std::string(succeeds([&] { check->run({careless.space()}); }).message());
  };
  const std::string first = "one-shot SpMV (mode N, ordered): entry (0, 0) is ";
  EXPECT_EQ(failure("witness/nothing_is_fused", fused),
            first + "5.5511151231257827e-17, but should be 0");
  EXPECT_EQ(failure("witness/subnormals_are_kept", under_hostile_modes),
            first + "0, but should be 1.668805393880401e-308");
  EXPECT_EQ(failure("witness/rounding_is_to_nearest", under_hostile_modes),
            first + "1.0000000000000002, but should be 1");
  EXPECT_NE(failure("pinned/fingerprints", in_stored_order).find("SpMV: the fingerprint is"),
            std::string::npos);
}

}  // namespace
}  // namespace reprosparse::test
