#include "support/backend_test.hpp"

#include <cstdlib>

#include "impl/launch/host/instruction_sets.hpp"
#include "reprosparse/error.hpp"

namespace reprosparse::test {

using testing::AssertionFailure;
using testing::AssertionResult;
using testing::AssertionSuccess;

std::vector<Setting> settings(bool every_type) {
  std::vector<Setting> all;
  for (const TestBackend& backend : test_backends()) {
    for (const ScalarKind scalar : built_scalars()) {
      if (scalar == usual_scalar() || (every_type && backend.load != Load::light)) {
        all.push_back({backend, scalar});
      }
    }
  }
  return all;
}

Target enter(const Setting& setting) {
  if (!setting.backend.instruction_set.empty()) {
    impl::host::use_instruction_set(setting.backend.instruction_set);
  }
  return {setting.backend.space, setting.scalar};
}

bool huge_tests_wanted() {
  const char* const wish = std::getenv("REPROSPARSE_HUGE_TESTS");
  return wish != nullptr && std::string(wish) == "1";
}

AssertionResult succeeds(const std::function<void()>& call) {
  try {
    call();
  } catch (const std::exception& error) {
    return AssertionFailure() << error.what();
  }
  return AssertionSuccess();
}

AssertionResult refuses(const std::function<void()>& call,
                        const std::vector<std::string>& phrases) {
  try {
    call();
  } catch (const Error& error) {
    const std::string message = error.what();
    for (const std::string& phrase : phrases) {
      if (message.find(phrase) == std::string::npos) {
        return AssertionFailure() << '"' << message << "\" lacks \"" << phrase << '"';
      }
    }
    return AssertionSuccess();
  }
  return AssertionFailure() << "nothing was thrown";
}

AssertionResult same_bits(const Vectors& got, const Vectors& expected) {
  return succeeds([&] { require_same("the result", got, expected); });
}

AssertionResult same_bits(const HostMatrix& got, const HostMatrix& expected) {
  return succeeds([&] { require_same("the result", got, expected); });
}

AssertionResult BackendTest::gives(const SpmvProblem& problem, const Vector& y) const {
  return succeeds([&] { verify(target, problem, Vectors{y}); });
}

HostMatrix BackendTest::random_matrix(Index rows, Index cols, Index longest) {
  return inputs.random_matrix(rows, cols, longest);
}

}  // namespace reprosparse::test
