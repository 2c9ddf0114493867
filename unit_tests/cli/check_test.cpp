// What the program cannot be made to do from outside: meet a faulty back end, or small limits.
#include <gmock/gmock.h>

#include <sstream>

#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "impl/host/backend.hpp"
#include "reprosparse/config.hpp"

namespace reprosparse::impl {
namespace {

using testing::HasSubstr;

/// A host back end, except that its SpMV plans always sum exactly.
class Faulty final : public host::HostBackend {
 public:
  explicit Faulty(const Backend& real) : real_(real) {}

  const char* name() const override { return "faulty"; }
  Buffer allocate(Space s, const char* label, std::size_t bytes, Lifetime life) const override {
    return real_.allocate(s, label, bytes, life);
  }
  void fence(Space /*space*/) const override {}
  int concurrency(Space /*space*/) const override { return 1; }
  void launch(Space /*space*/, const std::string& /*label*/, int workers,
              host::Job job) const override {
    for (int worker = 0; worker < workers; ++worker) {
      job(worker);
    }
  }
  std::unique_ptr<SpmvKernel> plan_spmv(Space /*space*/, const Pattern& /*a*/,
                                        const SpmvSetup& /*setup*/) const override {
    return std::make_unique<AlwaysExact>();
  }

 private:
  struct AlwaysExact final : SpmvKernel {
    void apply(Space space, const SpmvCall& call) override {
      SpmvCall exact = call;
      exact.summation = Summation::exact;
      space.backend->spmv(space, exact);
    }
    std::size_t memory_bytes() const override { return 0; }
  };

  const Backend& real_;
};

class Check : public testing::Test {
 protected:
  void SetUp() override {
    settings.a = "brick27:6";
    settings.single_precision = REPROSPARSE_HAS_DOUBLE == 0;
  }

  cli::Settings settings;
  const Space space = default_spaces().front();
  std::ostringstream out;
};

TEST_F(Check, FailsIfABackEndGivesOtherBits) {
  const Faulty faulty(*space.backend);
  EXPECT_FALSE(cli::check(settings, {space, {&faulty, space.instance, 0}}, out));
  EXPECT_THAT(out.str(), testing::ContainsRegex("faulty[^\n]*[0-9a-f]{16}!.*FAILED"));
}

TEST_F(Check, TakesTheFirstRowsIfThereAreTooManyProducts) {
  // The corner row has 8 entries, whose rows hold (2 + 3)^3 entries.
  EXPECT_TRUE(cli::check(settings, {space, space}, out, {130, 1000}));
  EXPECT_THAT(out.str(), HasSubstr("the first 1 row of A * A"));
}

TEST_F(Check, HalvesTheRowsIfTheResultIsTooBig) {
  // The square has 24^3 entries.
  EXPECT_TRUE(cli::check(settings, {space, space}, out, {1000000, 13823}));
  EXPECT_THAT(out.str(), HasSubstr("the first 108 rows of A * A"));
}

TEST(Progress, ShowsOnlyForALongReadAndClearsItsLine) {
  std::ostringstream terminal;
  cli::Progress(terminal, "a.mtx", std::chrono::hours(1)).show(1, 4);
  EXPECT_EQ(terminal.str(), "");
  cli::Progress(terminal, "a.mtx", {}).show(1, 4);
  EXPECT_EQ(terminal.str(), "\rreading a.mtx: 25%\r\033[K");
}

}  // namespace
}  // namespace reprosparse::impl
