#include "selftest/target.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <iomanip>
#include <sstream>

#include "reprosparse/config.hpp"

namespace reprosparse::checking {
namespace {

std::array<std::uint64_t, 2> bits(Value a) {
  std::array<std::uint64_t, 2> words{};
  std::memcpy(words.data(), &a, sizeof a);
  return words;
}

std::string hex(std::uint64_t word) {
  std::ostringstream text;
  text << std::hex << std::setfill('0') << std::setw(16) << word;
  return text.str();
}

std::string describe(double part) {
  std::ostringstream text;
  if (std::isnan(part)) {
    text << "NaN(" << hex(bits(part)[0]) << ")";
  } else {
    text << std::setprecision(17) << part;
  }
  return text.str();
}

std::string describe(Value a) {
  return bits(a)[1] == 0 ? describe(a.re) : "(" + describe(a.re) + ", " + describe(a.im) + ")";
}

[[noreturn]] void fail(const std::string& kernel, const std::string& what, const std::string& got,
                       const std::string& expected) {
  throw Mismatch(kernel + ": " + what + " is " + got + ", but should be " + expected);
}

void require_count(const std::string& kernel, const char* what, Index got, Index expected) {
  if (got != expected) {
    fail(kernel, what, std::to_string(got), std::to_string(expected));
  }
}

void require_value(const std::string& kernel, Index row, Index column, Value got, Value expected) {
  if (bits(got) != bits(expected)) {
    fail(kernel, "entry (" + std::to_string(row) + ", " + std::to_string(column) + ")",
         describe(got), describe(expected));
  }
}

void require_row(const std::string& kernel, Index i, const Row& got, const Row& expected) {
  for (Index k = 0; k < std::min(length(got), length(expected)); ++k) {
    if (got[k].column != expected[k].column) {
      fail(kernel, "the column of entry " + std::to_string(k) + " of row " + std::to_string(i),
           std::to_string(got[k].column), std::to_string(expected[k].column));
    }
    require_value(kernel, i, got[k].column, got[k].value, expected[k].value);
  }
  if (got.size() != expected.size()) {
    fail(kernel, "the length of row " + std::to_string(i), std::to_string(got.size()),
         std::to_string(expected.size()));
  }
}

}  // namespace

void require_same(const std::string& kernel, const Vectors& got, const Vectors& expected) {
  require_count(kernel, "the number of vectors", length(got), length(expected));
  for (Index v = 0; v < length(got); ++v) {
    require_count(kernel, "the length", length(got[v]), length(expected[v]));
    for (Index i = 0; i < length(got[v]); ++i) {
      require_value(kernel, i, v, got[v][i], expected[v][i]);
    }
  }
}

void require_same(const std::string& kernel, const HostMatrix& got, const HostMatrix& expected) {
  require_count(kernel, "the number of rows", length(got.rows), length(expected.rows));
  require_count(kernel, "the number of columns", got.cols, expected.cols);
  for (Index i = 0; i < length(got.rows); ++i) {
    require_row(kernel, i, got.rows[i], expected.rows[i]);
  }
}

void require_same_fingerprint(const std::string& kernel, std::uint64_t got,
                              std::uint64_t expected) {
  if (got != expected) {
    fail(kernel, "the fingerprint", hex(got), hex(expected));
  }
}

std::vector<ScalarKind> built_scalars() {
  constexpr std::array<int, 4> built{REPROSPARSE_HAS_FLOAT, REPROSPARSE_HAS_DOUBLE,
                                     REPROSPARSE_HAS_COMPLEX_FLOAT, REPROSPARSE_HAS_COMPLEX_DOUBLE};
  std::vector<ScalarKind> scalars;
  for (std::size_t k = 0; k < built.size(); ++k) {
    if (built[k] == 1) {
      scalars.push_back(static_cast<ScalarKind>(k));
    }
  }
  return scalars;
}

ScalarKind usual_scalar() {
  const std::vector<ScalarKind> built = built_scalars();
  return std::count(built.begin(), built.end(), ScalarKind::real64) > 0 ? ScalarKind::real64
                                                                        : built.front();
}

const char* name_of(ScalarKind scalar) {
  constexpr std::array<const char*, 4> names{"float", "double", "complex_float", "complex_double"};
  return names.at(static_cast<std::size_t>(scalar));
}

}  // namespace reprosparse::checking
