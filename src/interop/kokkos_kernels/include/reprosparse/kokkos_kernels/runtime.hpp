// Counting and reporting, and the environment's settings.
#pragma once

#include "reprosparse/kokkos_kernels.hpp"
#include "reprosparse/options.hpp"

namespace reprosparse::kokkos_kernels::detail {

/// Counts a call that ReproSparse ran.
void count(const char* name);

/// Lives while Kokkos Kernels runs a call whose bits may vary. It counts the call and warns of the
/// first, or throws under REPROSPARSE_STRICT. The calls that this one makes are not reported again.
class Bypass {
 public:
  explicit Bypass(const char* name);
  ~Bypass();
  Bypass(const Bypass&) = delete;
  Bypass& operator=(const Bypass&) = delete;
};

/// What REPROSPARSE_SUMMATION asks for. Throws if its value is unknown.
Summation summation();

/// The mode for a letter of `spmv` or of `gemv`. They throw if there is none.
Mode spmv_mode(const char* letter);
Mode gemv_mode(const char* letter);

/// Arranges the report of REPROSPARSE_VERBOSE, so that a program with no calls says so too.
bool report_at_exit() noexcept;
inline const bool is_reporting = report_at_exit();

}  // namespace reprosparse::kokkos_kernels::detail
