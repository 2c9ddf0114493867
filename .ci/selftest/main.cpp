#include <Kokkos_Core.hpp>
#include <iostream>
#include <reprosparse/selftest.hpp>

#include "impl/runtime/backend.hpp"

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard guard(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  const reprosparse::SelftestReport report = reprosparse::selftest(exec);
  for (const reprosparse::SelftestCheck& check : report.checks) {
    if (!check.failure.empty()) {
      std::cout << check.name << ": " << check.failure << '\n';
    }
  }
  const reprosparse::detail::Space space = reprosparse::detail::space_of(exec);
  std::cout << space.backend->name() << ", " << space.backend->info(space).device << ": "
            << report.checks.size() << " checks\n";
  return report.passed() ? 0 : 1;
}
