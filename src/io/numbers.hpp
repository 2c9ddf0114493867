// Numbers in text, whatever the locale. The caller holds a `FloatEnvironment`.
#pragma once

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

/// Rounds a decimal word, in C's or Fortran's spelling, to the nearest float or double.
/// Returns null, or else the rest of a sentence that says what is wrong with the word.
template <class Real>
const char* parse_real(std::string_view word, Real& value);

/// Takes such a word, or fails with a message about `what`.
template <class Real>
Real take_real(Lines& lines, const char* what);

}  // namespace reprosparse::io
