// Fixtures that run a test on every back end of the test program.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <ostream>
#include <string>
#include <vector>

#include "selftest/checks.hpp"
#include "selftest/operations.hpp"
#include "selftest/reductions/problem.hpp"
#include "selftest/spmv/problem.hpp"

namespace reprosparse::test {

using namespace checking;

/// How much work a back end gets. Tests with billions of products run where they take seconds.
enum class Load {
  simulated,  ///< Small cases only.
  light,      ///< Repeats another back end at another thread count, for one value type.
  normal,
  heavy  ///< A GPU, or the host at its fastest.
};

struct TestBackend {
  std::string name;
  Space space;
  Load load = Load::normal;
  /// Empty unless it is a host.
  std::string instruction_set;
};

/// Defined by built_backends.cpp, or by the simulator.
std::vector<TestBackend> test_backends();

struct Setting {
  TestBackend backend;
  ScalarKind scalar = ScalarKind::real64;

  friend std::ostream& operator<<(std::ostream& out, const Setting& setting) {
    return out << setting.backend.name << "_" << name_of(setting.scalar);
  }
};

std::vector<Setting> settings(bool every_type);
/// Switches to the setting's instruction set.
Target enter(const Setting& setting);
/// Whether REPROSPARSE_HUGE_TESTS=1 asks for the tests that take minutes or tens of gigabytes.
bool huge_tests_wanted();

inline bool has_portable_kernels(detail::Space space) {
  return !space.backend->is_host() && space.backend->info(space).lanes == 0;
}

testing::AssertionResult succeeds(const std::function<void()>& call);
/// Whether `call` throws an `Error` whose message has all the phrases.
testing::AssertionResult refuses(const std::function<void()>& call,
                                 const std::vector<std::string>& phrases);
testing::AssertionResult same_bits(const Vectors& got, const Vectors& expected);
testing::AssertionResult same_bits(const HostMatrix& got, const HostMatrix& expected);

constexpr Mode all_modes[] = {Mode::normal, Mode::conjugate, Mode::transpose,
                              Mode::conjugate_transpose};
constexpr Summation all_summations[] = {Summation::ordered, Summation::exact};
constexpr Layout all_layouts[] = {Layout::left, Layout::right, Layout::padded_left,
                                  Layout::padded_right, Layout::strided};

class BackendTest : public testing::TestWithParam<Setting> {
 protected:
  /// Whether every way to run the problem gives the reference's bits.
  template <class Problem>
  testing::AssertionResult agrees(const Problem& problem) const {
    return succeeds([&] { verify(target, problem); });
  }
  /// Whether every way to run the problem gives these bits.
  testing::AssertionResult gives(const SpmvProblem& problem, const Vector& y) const;
  template <class Problem>
  testing::AssertionResult gives(const Problem& problem, const HostMatrix& c) const {
    return succeeds([&] { verify(target, problem, c); });
  }

  static Load load() { return GetParam().backend.load; }
  /// Up to `longest` entries a row, unsorted and with duplicates.
  HostMatrix random_matrix(Index rows, Index cols, Index longest);
  /// Calls `visit` with a small problem for each operation that makes a matrix.
  template <class Visit>
  void for_each_small_problem(const Visit& visit) {
    HostMatrix a = random_matrix(20, 20, 9);
    HostMatrix p = random_matrix(20, 12, 4);
    a.rows.front() = inputs.row(3, 0, a.cols);
    p.rows.front() = inputs.row(3, 0, p.cols);
    for_each_operation(inputs, a, p, visit);
  }

  Target target = enter(GetParam());
  Space space = target.space;
  Inputs inputs{target.scalar, 100};
};

}  // namespace reprosparse::test

// NOLINTBEGIN(bugprone-macro-parentheses): a name that is being declared takes none
#define REPROSPARSE_SUITE(Suite, Fixture, every_type)                        \
  using Suite = Fixture;                                                     \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(settings(every_type)), \
                           testing::PrintToStringParamName())
// NOLINTEND(bugprone-macro-parentheses)

/// Declares a suite whose tests run on each back end, for one value type or for each.
#define ON_EACH_BACKEND(Suite) REPROSPARSE_SUITE(Suite, BackendTest, false)
#define ON_EACH_BACKEND_AND_TYPE(Suite) REPROSPARSE_SUITE(Suite, BackendTest, true)
