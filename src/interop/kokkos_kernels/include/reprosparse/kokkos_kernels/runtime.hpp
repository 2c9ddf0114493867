// The compiled part of the hooks: counting, and the environment's settings.
#pragma once

#include <cstdint>

#include "reprosparse/kokkos_kernels.hpp"
#include "reprosparse/options.hpp"

namespace reprosparse::kokkos_kernels::detail {

void count(std::uint64_t Counters::*counter);

/// What REPROSPARSE_SUMMATION asks for. Throws if its value is unknown.
Summation summation();

/// The mode for a BLAS letter. Throws if there is none.
Mode mode_of(const char* letter);

/// Arranges the report of REPROSPARSE_VERBOSE, so that a program with no calls says so too.
bool report_at_exit() noexcept;
inline const bool is_reporting = report_at_exit();

}  // namespace reprosparse::kokkos_kernels::detail
