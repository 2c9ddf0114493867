// Prints the witness's verdict under the flags that this file is built with.
#include <cfenv>
#include <cstdio>
#include <reprosparse/witness.hpp>
#include <string_view>

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const Kokkos::ScopeGuard guard(argc, argv);
  if (argc > 1 && std::string_view(argv[1]) == "upward") {
    std::fesetround(FE_UPWARD);
  }
  const auto report = reprosparse::witness(Kokkos::DefaultExecutionSpace());
  for (const reprosparse::SelftestCheck& check : report.checks) {
    if (!check.failure.empty()) {
      std::printf("%s: %s\n", check.name.c_str(), check.failure.c_str());
    }
  }
  std::printf("%zu checks, %s\n", report.checks.size(), report.passed() ? "passed" : "FAILED");
  return report.passed() ? 0 : 1;
}
