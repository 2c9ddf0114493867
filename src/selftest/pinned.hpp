// Fingerprints that no build, machine or version may change. They catch what a comparison with the
// reference cannot: a toolchain that breaks the reference and the kernels alike.
#pragma once

#include <cstdint>

#include "selftest/problems.hpp"

namespace reprosparse::checking {

struct PinnedSpmv {
  const char* kernel;
  SpmvProblem problem;
  std::uint64_t fingerprint;
};

struct Pinned {
  std::vector<PinnedSpmv> spmv;
  ResultProblem square;
  std::uint64_t square_fingerprint = 0;
};

Pinned pinned(ScalarKind scalar);

}  // namespace reprosparse::checking
