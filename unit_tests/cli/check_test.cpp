// What the program cannot be made to do from outside: meet a faulty back end, or small limits.
#include <gmock/gmock.h>

#include <sstream>

#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "reprosparse/config.hpp"
#include "support/metered_backend.hpp"

namespace reprosparse::impl {
namespace {

using testing::HasSubstr;

/// A back end that changes one bit of each large array that it is given.
class Faulty final : public test::MeteredBackend {
 public:
  using MeteredBackend::MeteredBackend;

  const char* name() const override { return "faulty"; }
  void upload(Space space, void* to, const void* from, std::size_t bytes) const override {
    std::vector<char> changed(static_cast<const char*>(from),
                              static_cast<const char*>(from) + bytes);
    changed[bytes / 8 * 4] ^= bytes > 2000 ? 1 : 0;
    MeteredBackend::upload(space, to, changed.data(), bytes);
  }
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
  const Faulty faulty(space);
  EXPECT_FALSE(cli::check(settings, {space, faulty.space()}, out));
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
  cli::Progress(terminal, "reading a.mtx", std::chrono::hours(1)).show(1, 4);
  EXPECT_EQ(terminal.str(), "");
  cli::Progress(terminal, "reading a.mtx", {}).show(1, 4);
  EXPECT_EQ(terminal.str(), "\rreading a.mtx: 25%\r\033[K");
}

}  // namespace
}  // namespace reprosparse::impl
