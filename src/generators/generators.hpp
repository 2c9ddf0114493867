// Test matrices by name, like "brick27:40". A name and a seed fix every bit of a matrix, on any
// platform and with any number of OpenMP threads. Values are uniform in (-1, 1), unless the
// matrix is that of a differential operator.
#pragma once

#include <cstdint>
#include <string>

#include "generators/matrix.hpp"

namespace reprosparse::generators {

constexpr std::uint64_t default_seed = 1;

/// Whether `text` is a generator's name, alone or before a colon. The sizes may still be wrong.
bool is_generator(const std::string& text);

/// One line for each generator, with its sizes, for a help text.
std::string usage();

/// Throws `reprosparse::Error` for an unknown name, bad sizes, or 2^31 or more rows or entries.
Matrix generate(const std::string& name, std::uint64_t seed = default_seed);

/// `copies` of a matrix along the diagonal, with its values. Each lacks a different 1% of the rows
/// and of the columns, rounded down, so that none repeats another. If the matrix is square, a copy
/// lacks the same rows as columns.
Matrix tile(const Matrix& block, std::int64_t copies);

/// The number of scalar products in A * B.
std::int64_t count_products(const Matrix& a, const Matrix& b);

/// x[j] = (mix(j) >> 11) * 2^-52 - 1, where `mix` is the SplitMix64 step.
Array<double> default_vector(std::int64_t size);

}  // namespace reprosparse::generators
