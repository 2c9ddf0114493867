// Checks that this build, on this machine, keeps the numerical contract.
#pragma once

#include "reprosparse/detail/spaces.hpp"
#include "reprosparse/selftest_report.hpp"

namespace reprosparse {

/// Runs every kernel of `exec`'s back end, for every value type built, against a serial reference
/// and pinned fingerprints. It takes seconds. Failures are reported, not thrown.
template <class Exec>
SelftestReport selftest(const Exec& exec) {
  const detail::ProfilingRegion region("ReproSparse::selftest");
  return detail::selftest(detail::space_of(exec));
}

}  // namespace reprosparse
