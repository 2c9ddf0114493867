// How the program prints things.
#pragma once

#include <cstdint>
#include <string>

#include "cli/arrays.hpp"
#include "reprosparse/options.hpp"
#include "reprosparse/solver_options.hpp"

namespace reprosparse::cli {

/// "1 thread", "2 threads".
std::string counted(std::uint64_t count, const char* one, const char* many);
std::string hex_text(std::uint64_t fingerprint);
std::string milliseconds_text(double seconds);
const char* scalar_text(ScalarKind scalar);
const char* mode_text(Mode mode);
const char* summation_text(Summation summation);
const char* solver_text(Solver solver);
/// Sizes, entries and value type.
std::string describe(const detail::Matrix& a);
/// The back end, with its threads or its device.
std::string describe(Space space);

}  // namespace reprosparse::cli
