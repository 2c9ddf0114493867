#include "reprosparse/kokkos_kernels/runtime.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "impl/runtime/ledger.hpp"
#include "reprosparse/error.hpp"

namespace reprosparse::kokkos_kernels {
namespace {

constexpr std::array<std::pair<const char*, std::uint64_t Counters::*>, 8> products{{
    {"spmv", &Counters::spmv},
    {"spmv_multivector", &Counters::spmv_multivector},
    {"spmv_plans", &Counters::spmv_plans},
    {"spgemm_symbolic", &Counters::spgemm_symbolic},
    {"spgemm_numeric", &Counters::spgemm_numeric},
    {"spgemm_repeated_numeric", &Counters::spgemm_repeated_numeric},
    {"spgemm_one_shot", &Counters::spgemm_one_shot},
    {"spgemm_jacobi", &Counters::spgemm_jacobi},
}};

/// Never destroyed, since an application's static objects may make calls as they go.
impl::Ledger& ledger() {
  static auto* const only = new impl::Ledger(
      " is left to Kokkos Kernels, so its bits may vary. ReproSparse does not cover the call, or "
      "not with these types or options");
  return *only;
}

thread_local int open_bypasses = 0;

Summation read_summation() {
  const std::string_view value = impl::environment("REPROSPARSE_SUMMATION");
  if (value.empty() || value == "ordered") {
    return Summation::ordered;
  }
  if (value == "exact") {
    return Summation::exact;
  }
  throw Error("REPROSPARSE_SUMMATION is '" + std::string(value) +
              "', but must be 'ordered' or 'exact'");
}

void report() {
  std::vector<const char*> first(products.size());
  std::transform(products.begin(), products.end(), first.begin(),
                 [](const auto& product) { return product.first; });
  const bool is_exact = impl::environment("REPROSPARSE_SUMMATION") == "exact";
  ledger().report(is_exact ? "behind Kokkos Kernels, exact summation" : "behind Kokkos Kernels",
                  first);
}

}  // namespace

Calls taken_calls() { return ledger().taken(); }
Calls bypassed_calls() { return ledger().bypassed(); }

Counters counters() {
  Counters result;
  Calls taken = taken_calls();
  for (const auto& [name, counter] : products) {
    result.*counter = taken[name];
  }
  for (const auto& bypassed : bypassed_calls()) {
    result.bypassed += bypassed.second;
  }
  return result;
}

void reset_counters() { ledger().reset(); }

namespace detail {

void count(const char* name) { ledger().count(name); }

Bypass::Bypass(const char* name) {
  if (open_bypasses == 0) {
    ledger().bypass(name);
  }
  ++open_bypasses;
}

Bypass::~Bypass() { --open_bypasses; }

Summation summation() {
  static const Summation chosen = read_summation();
  return chosen;
}

Mode spmv_mode(const char* letter) {
  switch (letter[0]) {
    case 'N':
      return Mode::normal;
    case 'C':
      return Mode::conjugate;
    case 'T':
      return Mode::transpose;
    case 'H':
      return Mode::conjugate_transpose;
    default:
      throw Error("KokkosSparse::spmv: the mode is '" + std::string(letter) +
                  "', but must be N, C, T or H");
  }
}

Mode gemv_mode(const char* letter) {
  switch (std::toupper(static_cast<unsigned char>(letter[0]))) {
    case 'N':
      return Mode::normal;
    case 'T':
      return Mode::transpose;
    case 'C':
    case 'H':
      return Mode::conjugate_transpose;
    default:
      throw Error("KokkosBlas::gemv: the mode is '" + std::string(letter) +
                  "', but must be N, T, C or H");
  }
}

bool report_at_exit() noexcept {
  static const bool registered = std::atexit(report) == 0;
  return registered;
}

}  // namespace detail
}  // namespace reprosparse::kokkos_kernels
