// Numbers in text, whatever the locale. The caller holds a `FloatEnvironment`.
#pragma once

#include <complex>
#include <cstdint>
#include <string_view>

#include "io/lines.hpp"

namespace reprosparse::io {

/// Takes a whole number from `least` to `most`, or fails with a message about `what`.
std::int64_t take_integer(Lines& lines, const char* what, std::int64_t least, std::int64_t most);

/// Takes a one-based index up to `size`, and returns it zero-based.
inline std::int64_t take_index(Lines& lines, const char* what, std::int64_t size) {
  constexpr int safe_digits = 18;
  const char* const start = lines.skip_blanks();
  const char* at = start;
  std::uint64_t index = 0;
  for (; is_digit(*at); ++at) {
    index = 10 * index + static_cast<std::uint64_t>(*at - '0');
  }
  if (ends_word(*at) && at - start <= safe_digits && index - 1 < static_cast<std::uint64_t>(size)) {
    lines.move_to(at);
    return static_cast<std::int64_t>(index) - 1;
  }
  return take_integer(lines, what, 1, size) - 1;
}

/// Takes a decimal word, in C's or Fortran's spelling, and rounds it to the nearest float or
/// double, or fails with a message about `what`.
template <class Real>
Real take_real(Lines& lines, const char* what);

/// Takes two such words, or one complex word.
template <class Real>
std::complex<Real> take_complex(Lines& lines);

/// Whether a word is written as a complex number: 1.5-2i, 2j or (1.5,-2).
bool is_complex_word(std::string_view word);

/// Rounds a real or complex word. Returns null, or else the rest of a sentence that says what is
/// wrong with it.
template <class Real>
const char* parse_complex(std::string_view word, std::complex<Real>& value);

}  // namespace reprosparse::io
