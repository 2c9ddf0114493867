#pragma once

#include <atomic>
#include <cstdint>

#include "impl/launch/host/launcher.hpp"

namespace reprosparse::impl::host {

/// The sum of `entry_fingerprint` over some entries of a CSR matrix.
template <InstructionSet Set>
std::uint64_t fingerprint_part(const Factor& a, ScalarKind scalar, Range entries);

inline std::uint64_t fingerprint_entries(const Launcher& launcher, const Factor& a,
                                         ScalarKind scalar) {
  const auto sum_of =
      with_instruction_set([](auto set) { return &fingerprint_part<set()>; }, Gathers::no);
  std::atomic<std::uint64_t> sum{0};
  Workers(launcher.space, a.pattern.nnz)
      .run_ranges("ReproSparse::fingerprint::matrix", a.pattern.nnz,
                  [&](Range entries, int /*worker*/) { sum += sum_of(a, scalar, entries); });
  return sum;
}

}  // namespace reprosparse::impl::host
