// Runs the program as a user does, in a folder of its own.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>

#include "io/scratch.hpp"
#include "reprosparse/config.hpp"
#include "reprosparse_program.h"
#include "support/data.hpp"

namespace reprosparse::test {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

constexpr const char* real_array = "%%MatrixMarket matrix array real general\n";
constexpr const char* complex_array = "%%MatrixMarket matrix array complex general\n";
constexpr const char* coordinate = "%%MatrixMarket matrix coordinate real general\n";

class Program : public Scratch {
 protected:
  void SetUp() override {
    Scratch::SetUp();
    if (REPROSPARSE_HAS_DOUBLE == 0) {
      GTEST_SKIP() << "skipped: REPROSPARSE_SCALARS leaves double out";
    }
    save("a", coordinate, "2 3 3\n1 1 1\n1 3 2\n2 2 3\n");
  }

  void save(const std::string& name, const std::string& banner, const std::string& rest) const {
    file(banner + rest, name);
  }

  /// `before` is shell text that goes before the program's name.
  Outcome run(const std::string& arguments, const std::string& before = "") const {
    return shell("cd '" + folder() + "' && unset KOKKOS_NUM_THREADS REPROSPARSE_SUMMATION; " +
                 before + " '" REPROSPARSE_PROGRAM "' " + arguments + " 2>stderr");
  }

  std::string output(const std::string& arguments, const std::string& before = "") const {
    const Outcome outcome = run(arguments, before);
    EXPECT_EQ(outcome.status, 0) << arguments << ": " << contents(path("stderr"));
    return outcome.output;
  }

  /// The file that a product writes, without its banner.
  std::string result(const std::string& arguments, const std::string& before = "") const {
    output(arguments + " -o result", before);
    const std::string text = contents(path("result"));
    return text.substr(text.find('\n') + 1);
  }

  std::string fingerprint(const std::string& arguments, const std::string& before = "") const {
    const std::string text = output(arguments, before);
    EXPECT_THAT(text, ContainsRegex("\ntime: [0-9.]+ ms.*\nfingerprint: [0-9a-f]{16}\n$"));
    return text.substr(text.rfind(' ') + 1, 16);
  }

  /// The one line of a failure.
  std::string error(const std::string& arguments, const std::string& before = "") const {
    const Outcome outcome = run(arguments, before);
    std::string message = contents(path("stderr"));
    EXPECT_EQ(outcome.status, 1) << arguments;
    EXPECT_EQ(outcome.output, "") << arguments;
    EXPECT_EQ(std::count(message.begin(), message.end(), '\n'), 1) << message;
    return message;
  }

  std::string difference(const std::string& arguments) const {
    const Outcome outcome = run("diff " + arguments);
    EXPECT_EQ(outcome.status, 1);
    return outcome.output;
  }
};

}  // namespace reprosparse::test
