#include "reprosparse/kokkos_kernels/runtime.hpp"

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#include "reprosparse/config.hpp"
#include "reprosparse/error.hpp"

namespace reprosparse::kokkos_kernels {
namespace {

struct Tally {
  std::uint64_t Counters::*counter;
  const char* name;
  std::atomic<std::uint64_t> calls{0};
};

std::array<Tally, sizeof(Counters) / sizeof(std::uint64_t)> tallies{{
    {&Counters::spmv, "spmv"},
    {&Counters::spmv_multivector, "spmv_multivector"},
    {&Counters::spmv_plans, "spmv_plans"},
    {&Counters::spgemm_symbolic, "spgemm_symbolic"},
    {&Counters::spgemm_numeric, "spgemm_numeric"},
    {&Counters::spgemm_repeated_numeric, "spgemm_repeated_numeric"},
    {&Counters::spgemm_one_shot, "spgemm_one_shot"},
    {&Counters::spgemm_jacobi, "spgemm_jacobi"},
    {&Counters::bypassed, "bypassed"},
}};

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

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
  const std::string_view verbose = environment("REPROSPARSE_VERBOSE");
  if (verbose.empty() || verbose == "0") {
    return;
  }
  std::string text = "ReproSparse " REPROSPARSE_VERSION " behind Kokkos Kernels";
  if (environment("REPROSPARSE_SUMMATION") == "exact") {
    text += ", exact summation";
  }
  std::string calls;
  for (const Tally& tally : tallies) {
    if (tally.calls != 0) {
      calls += std::string("\n  ") + tally.name + ": " + std::to_string(tally.calls);
    }
  }
  text += calls.empty() ? ": no calls\n" : ":" + calls + "\n";
  // One write, so that the reports of MPI ranks do not interleave.
  std::fputs(text.c_str(), stderr);
}

}  // namespace

Counters counters() {
  Counters result;
  for (const Tally& tally : tallies) {
    result.*tally.counter = tally.calls;
  }
  return result;
}

void reset_counters() {
  for (Tally& tally : tallies) {
    tally.calls = 0;
  }
}

namespace detail {

void count(std::uint64_t Counters::*counter) {
  for (Tally& tally : tallies) {
    if (tally.counter == counter) {
      tally.calls.fetch_add(1, std::memory_order_relaxed);
      return;
    }
  }
}

Summation summation() {
  static const Summation chosen = read_summation();
  return chosen;
}

Mode mode_of(const char* letter) {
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

bool report_at_exit() noexcept {
  static const bool registered = std::atexit(report) == 0;
  return registered;
}

}  // namespace detail
}  // namespace reprosparse::kokkos_kernels
