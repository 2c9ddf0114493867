// A test of the application's own arithmetic, under the flags of the file that includes it.
//
// Everything here has internal linkage, so that the linker cannot swap one file's copy for
// another's. It needs nothing from the compiled library.
#pragma once

#include <Kokkos_Core.hpp>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <type_traits>

#include "reprosparse/error.hpp"
#include "reprosparse/selftest_report.hpp"

namespace reprosparse {
namespace detail {
namespace {  // NOLINT(cert-dcl59-cpp,google-build-namespaces,misc-anonymous-namespace-in-header)

/// Operations whose IEEE results are known. They read memory, so that none is folded away.
template <class Real, class Memory>
struct Witness {
  enum Fault { fused, reordered, inexact, flushed, rounding, specials, fault_count };
  enum Input { one, wide, square, epsilon, least, five, minus_zero, nan, parts, input_count = 32 };
  /// Complex numbers, from `parts` on: enough for a vectorised loop.
  static constexpr int pairs = 8;

  Kokkos::View<const Real*, Memory> in;
  /// For each item, its complex products.
  Kokkos::View<Real*, Memory> products;
  Kokkos::View<int*, Memory> faults;

  KOKKOS_FUNCTION static bool same(Real a, Real b) {
    std::conditional_t<sizeof(Real) == 8, std::uint64_t, std::uint32_t> bits[2];
    __builtin_memcpy(&bits[0], &a, sizeof(a));
    __builtin_memcpy(&bits[1], &b, sizeof(b));
    return bits[0] == bits[1];
  }

  /// Passes a number through memory, so that the compiler forgets how it came about.
  KOKKOS_FUNCTION static Real opaque(Real a) {
    const volatile Real stored = a;
    return stored;
  }

  KOKKOS_FUNCTION static void multiply(const Real* a, const Real* b, Real* __restrict__ c) {
    for (int k = 0; k < 2 * pairs; k += 2) {
      c[k] = a[k] * b[k] - a[k + 1] * b[k + 1];
      c[k + 1] = a[k] * b[k + 1] + a[k + 1] * b[k];
    }
  }

  KOKKOS_FUNCTION void operator()(int item) const {
    int found = 0;
    const auto expect = [&](Fault fault, Real result, Real known) {
      found |= same(opaque(result), known) ? 0 : 1 << fault;
    };
    // The square of `wide` is `square` and a last term, which rounding drops.
    expect(fused, opaque(in(wide)) * opaque(in(wide)) - in(square), 0);
    Real* const product = &products(item * 2 * pairs);
    multiply(&in(parts), &in(parts + 2), product);
    expect(fused, *static_cast<volatile Real*>(product), 0);

    const Real tiny = opaque(in(epsilon) / 4);
    expect(reordered, (tiny + in(one)) - in(one), 0);
    expect(inexact, in(five) / 3, opaque(in(five)) / opaque(3));
    const auto odd = static_cast<Real>(2 * item + 1);
    expect(inexact, opaque(odd * (odd + 2)) / opaque(odd + 2), odd);
    expect(inexact, std::sqrt(opaque(odd * odd)), odd);

    expect(flushed, opaque(in(least) / 4) * 4, in(least));
    expect(rounding, in(one) + opaque(tiny), 1);
    expect(rounding, in(one)-opaque(tiny / 2), 1);
    expect(specials, in(minus_zero) + Real(0), 0);
    expect(specials, in(nan) == in(nan) ? 1 : 0, 0);  // NOLINT(misc-redundant-expression)
    faults(item) = found;
  }
};

template <class Real, class Exec>
void run_witnesses(const Exec& exec, const std::string& type, SelftestReport& report) {
  using Memory = typename Exec::memory_space;
  using Kernel = Witness<Real, Memory>;
  using Limits = std::numeric_limits<Real>;
  // Enough to reach every thread of a host; few enough that the products are exact in float.
  constexpr int items = 2000;
  constexpr Real small = Real(1) / (1 << (Limits::digits / 2 + 1));

  const Kokkos::View<Real*, Memory> in("ReproSparse::witness::in", Kernel::input_count);
  const auto host = Kokkos::create_mirror_view(in);
  Kokkos::deep_copy(host, 1 + small);
  host(Kernel::one) = 1;
  host(Kernel::square) = 1 + 2 * small;
  host(Kernel::epsilon) = Limits::epsilon();
  host(Kernel::least) = Limits::min();
  host(Kernel::five) = 5;
  host(Kernel::minus_zero) = -Kernel::opaque(0);
  host(Kernel::nan) = Limits::quiet_NaN();
  Kokkos::deep_copy(in, host);
  const Kernel kernel{
      in, Kokkos::View<Real*, Memory>("ReproSparse::witness::products", items * 2 * Kernel::pairs),
      Kokkos::View<int*, Memory>("ReproSparse::witness::faults", items)};
  Kokkos::fence();
  Kokkos::parallel_for("ReproSparse::witness", Kokkos::RangePolicy<Exec>(exec, 0, items), kernel);
  exec.fence();
  const auto faults = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), kernel.faults);
  int found = 0;
  for (int item = 0; item < items; ++item) {
    found |= faults(item);
  }

  const char* const flags = ": link ReproSparse::StrictMath to this file's target";
  const std::string checks[Kernel::fault_count][2] = {
      {"nothing_is_fused", std::string("a product is fused with a sum") + flags},
      {"nothing_is_reordered", std::string("sums are reordered, or kept in more bits") + flags},
      {"quotients_and_roots_are_rounded_once",
       std::string("a quotient or a square root is approximate") + flags},
      {"subnormals_are_kept",
       "subnormals are flushed: by a compiler flag, by linking with -Ofast or -ffast-math, or by "
       "a library that has set this mode"},
      {"rounding_is_to_nearest", "a thread has another rounding mode than to nearest"},
      {"nan_and_minus_zero_are_kept", std::string("NaN or -0 is assumed not to occur") + flags}};
  for (int fault = 0; fault < Kernel::fault_count; ++fault) {
    report.checks.push_back({"witness/" + checks[fault][0] + "/" + Exec::name() + "/" + type,
                             (found >> fault & 1) != 0 ? checks[fault][1] : ""});
  }
}

}  // namespace
}  // namespace detail

/// Checks that code in the calling file rounds as IEEE 754 says, in float and double: on `exec`,
/// and on the host if that is a device. Failures are reported, not thrown.
template <class Exec>
static SelftestReport witness(const Exec& exec) {
  using Host = Kokkos::DefaultHostExecutionSpace;
  if (!Kokkos::is_initialized()) {
    throw Error("Kokkos is not initialised: call witness between its initialize and finalize");
  }
  SelftestReport report;
  detail::run_witnesses<float>(exec, "float", report);
  detail::run_witnesses<double>(exec, "double", report);
  if constexpr (!std::is_same_v<typename Exec::memory_space, Kokkos::HostSpace>) {
    detail::run_witnesses<float>(Host(), "float", report);
    detail::run_witnesses<double>(Host(), "double", report);
  }
  return report;
}

}  // namespace reprosparse
