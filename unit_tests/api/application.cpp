// An application that is built with careless flags, and that flushes subnormals and rounds upward
// on all its threads. It must still get the contract's bits. It does no arithmetic of its own.
#include <iostream>
#include <string>

#include "api/views.hpp"
#include "reprosparse/reprosparse.hpp"
#include "reprosparse/selftest.hpp"
#include "selftest/multigrid/problem.hpp"
#include "selftest/reductions/problem.hpp"
#include "selftest/spmv/problem.hpp"
#include "support/hostile_modes.hpp"

namespace reprosparse::test {
namespace {

using namespace checking;

void spoil_every_thread() {
  set_hostile_modes();
  using Host = Kokkos::DefaultHostExecutionSpace;
  Kokkos::parallel_for(Kokkos::RangePolicy<Host>(0, 1000), [](int) { set_hostile_modes(); });
}

void check_operations(Values values) {
  const FloatEnvironment default_modes;
  const Exec exec;
  constexpr ScalarKind kind = detail::scalar_kind<Usual>();
  const Reference reference(kind);
  Inputs inputs(kind, 1, values);
  const HostMatrix host_a = inputs.matrix(inputs.lengths(3000, 0, 12), 3000, Columns::repeated);
  const Vectors host_x = inputs.vectors(3000, 1);
  const Value host_alpha = Inputs(kind, 2).value();
  const auto a = csr_of<Usual>(host_a);
  const auto x = vector_view<Usual>(host_x[0]);
  const auto alpha = scalar_from<Usual>(host_alpha);
  const auto check = [&](const char* what, const auto& expected, const auto& compute) {
    const std::uint64_t bits = reference.fingerprint(expected);
    const FloatEnvironment application(default_modes.before());
    require_same_fingerprint(what, compute(), bits);
  };

  for (const Summation summation : {Summation::ordered, Summation::exact}) {
    const SpmvOptions options{Mode::normal, summation};
    const auto y = vector_view<Usual>(host_x[0]);
    check(
        "SpMV",
        reference_result(reference.scalar(),
                         SpmvProblem{host_a, host_x, host_x, host_alpha, host_alpha, options, {}}),
        [&] {
          spmv(exec, alpha, a, x, alpha, y, options);
          return fingerprint(exec, y);
        });
  }
  check("the Jacobi product",
        JacobiProblem{host_a, host_a, host_alpha, host_x[0]}.reference(reference),
        [&] { return fingerprint(exec, jacobi(exec, alpha, x, a, a)); });
  check("dot", Vectors{{reference_dot(reference.scalar(), host_x[0], host_x[0])}},
        [&] { return fingerprint_entry(0, 0, reprosparse::dot(exec, x, x)); });
}

bool passes(bool with_selftest) {
  spoil_every_thread();
  for (const Values values : {Values::plain, Values::spread, Values::special}) {
    check_operations(values);
  }
  if (std::fegetround() != FE_UPWARD) {
    throw Error("the library did not restore the rounding mode");
  }
  const SelftestReport report = with_selftest ? selftest(Exec()) : SelftestReport{};
  for (const SelftestCheck& check : report.checks) {
    if (!check.failure.empty()) {
      std::cerr << check.name << ": " << check.failure << '\n';
    }
  }
  return report.passed();
}

}  // namespace
}  // namespace reprosparse::test

int main(int argc, char** argv) {
  try {
    const bool with_selftest = argc > 1 && std::string(argv[1]) == "selftest";
    const Kokkos::ScopeGuard kokkos(argc, argv);
    return reprosparse::test::passes(with_selftest) ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
