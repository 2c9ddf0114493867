#include "reprosparse/kokkos_kernels/runtime.hpp"

#include <array>
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "reprosparse/config.hpp"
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

struct Ledger {
  std::mutex mutex;
  /// Searched with no copy of the name.
  std::map<std::string, std::uint64_t, std::less<>> taken;
  Calls bypassed;
  std::set<std::string> warned;
};

/// Never destroyed, since an application's static objects may make calls as they go.
Ledger& ledger() {
  static auto* const only = new Ledger;
  return *only;
}

thread_local int open_bypasses = 0;

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_on(const char* name) { return !environment(name).empty() && environment(name) != "0"; }

Summation read_summation() {
  const std::string_view value = environment("REPROSPARSE_SUMMATION");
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
  if (!is_on("REPROSPARSE_VERBOSE")) {
    return;
  }
  std::string lines;
  const auto list = [&](const std::string& name, std::uint64_t calls) {
    lines += "\n  " + name + ": " + std::to_string(calls);
  };
  Calls taken = taken_calls();
  for (const auto& product : products) {
    if (const auto found = taken.extract(product.first)) {
      list(found.key(), found.mapped());
    }
  }
  for (const auto& [name, calls] : taken) {
    list(name, calls);
  }
  for (const auto& [name, calls] : bypassed_calls()) {
    list("bypassed " + name, calls);
  }
  std::string text = "ReproSparse " REPROSPARSE_VERSION " behind Kokkos Kernels";
  if (environment("REPROSPARSE_SUMMATION") == "exact") {
    text += ", exact summation";
  }
  text += lines.empty() ? ": no calls\n" : ":" + lines + "\n";
  // One write, so that the reports of MPI ranks do not interleave.
  std::fputs(text.c_str(), stderr);
}

void report_bypass(const char* name) {
  const std::lock_guard lock(ledger().mutex);
  ++ledger().bypassed[name];
  const bool is_strict = is_on("REPROSPARSE_STRICT");
  if (!is_strict && !ledger().warned.insert(name).second) {
    return;
  }
  const std::string cause = std::string(name) +
                            " is left to Kokkos Kernels, so its bits may vary. ReproSparse does "
                            "not cover the call, or not with these types or options";
  if (is_strict) {
    throw Error("REPROSPARSE_STRICT: " + cause);
  }
  std::fputs(("ReproSparse warning: " + cause + ".\n").c_str(), stderr);
}

}  // namespace

Calls taken_calls() {
  const std::lock_guard lock(ledger().mutex);
  return {ledger().taken.begin(), ledger().taken.end()};
}

Calls bypassed_calls() {
  const std::lock_guard lock(ledger().mutex);
  return ledger().bypassed;
}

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

void reset_counters() {
  const std::lock_guard lock(ledger().mutex);
  ledger().taken.clear();
  ledger().bypassed.clear();
}

namespace detail {

void count(const char* name) {
  const std::lock_guard lock(ledger().mutex);
  auto& taken = ledger().taken;
  const auto found = taken.find(std::string_view(name));
  ++(found != taken.end() ? found->second : taken[name]);
}

Bypass::Bypass(const char* name) {
  if (open_bypasses == 0) {
    report_bypass(name);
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
