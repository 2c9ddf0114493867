#include "io/numbers.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <string>

#include "impl/numerics/arithmetic.hpp"

namespace reprosparse::io {
namespace {

constexpr std::size_t npos = std::string_view::npos;

std::string_view without_plus(std::string_view word) {
  return word.size() > 1 && word[0] == '+' && word[1] != '-' ? word.substr(1) : word;
}

std::string_view take_required_word(Lines& lines, const char* what) {
  const std::string_view word = lines.take_word();
  if (word.empty()) {
    lines.fail(std::string("the line ends before the ") + what);
  }
  return word;
}

/// Fortran writes 1.0D+00 or 1.0Q+00, and drops the letter before three digits: 0.1+100.
std::string in_c_spelling(std::string_view word) {
  std::string text(word);
  const std::size_t stop = text.find_first_not_of("0123456789.", 1);
  if (stop == npos) {
    return text;
  }
  if (std::string_view("DdQq").find(text[stop]) != npos) {
    text[stop] = 'e';
  } else if ((text[stop] == '+' || text[stop] == '-') && stop + 4 == text.size() &&
             text.find('.') < stop) {
    text.insert(stop, 1, 'e');
  }
  return text;
}

/// Tells, of a well-formed number that is out of range, whether it is too small or too large.
bool is_tiny(std::string_view number) {
  constexpr std::int64_t beyond_any_line = std::int64_t{1} << 40;
  const std::string_view digits = number.substr(0, number.find_first_of("eE"));
  const std::string_view exponent = number.substr(digits.size());
  std::int64_t power = 0;
  for (const char c : exponent) {
    power = is_digit(c) ? std::min(10 * power + (c - '0'), beyond_any_line) : power;
  }
  const auto point = static_cast<std::int64_t>(std::min(digits.find('.'), digits.size()));
  const auto lead = static_cast<std::int64_t>(digits.find_first_of("123456789"));
  return point - lead + (exponent.find('-') == npos ? power : -power) < 0;
}

/// Rounds a decimal word to the nearest float or double. Returns as `parse_complex` does.
template <class Real>
const char* parse_real(std::string_view word, Real& value) {
  const std::string text = in_c_spelling(without_plus(word));
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (stop != end || text.empty()) {
    return *stop == ',' ? "has a comma; write a decimal point, and no separators"
                        : "is not a number";
  }
  if (error == std::errc::result_out_of_range) {
    if (!is_tiny(text)) {
      return sizeof(Real) == sizeof(float) ? "is too large for single precision"
                                           : "is too large for double precision";
    }
    value = text[0] == '-' ? impl::negate(Real{}) : Real{};
  }
  value = impl::canonical(value);
  return nullptr;
}

/// A whole number that was printed as floating point, such as 1e+05 or 7.0, in plain digits. Any
/// other word comes back as it is.
std::string in_plain_digits(Lines& lines, const char* what, std::string_view word) {
  // Streams and MATLAB round to as many digits by default; R would not choose such a spelling.
  constexpr std::size_t digits_of_a_rounded_number = 5;
  constexpr int most_zeros = 20;
  std::string text = in_c_spelling(without_plus(word));
  std::string digits = text.substr(0, text.find_first_of("eE"));
  const bool has_exponent = digits.size() < text.size();
  int power = 0;
  if (has_exponent) {
    const std::string_view exponent =
        without_plus(std::string_view(text).substr(digits.size() + 1));
    const auto [stop, error] =
        std::from_chars(exponent.data(), exponent.data() + exponent.size(), power);
    if (error != std::errc{} || *stop != '\0' || power < -most_zeros) {
      return text;
    }
    power = std::min(power, 1 << 30);
  }
  if (const std::size_t point = digits.find('.'); point != npos) {
    digits.erase(point, 1);
    power -= static_cast<int>(digits.size() - point);
  }
  if (digits.empty() || digits.find_first_not_of("0123456789") != npos) {
    return text;
  }
  if (power > 0 && digits.size() >= digits_of_a_rounded_number) {
    lines.fail(std::string("the ") + what + " " + quoted(word) +
               " may have been rounded; write all its digits");
  }
  if (power == -3 && !has_exponent) {
    return text;  // 1.000 may be a thousand.
  }
  for (; power < 0 && digits.size() > 1 && digits.back() == '0'; ++power) {
    digits.pop_back();
  }
  return power < 0 ? text : digits.append(std::min(power, most_zeros), '0');
}

std::string trimmed(const std::string& text) {
  const std::size_t first = text.find_first_not_of(" \t");
  return first == npos ? "" : text.substr(first, text.find_last_not_of(" \t") + 1 - first);
}

/// The texts of the real and the imaginary part.
std::array<std::string, 2> parts_of(std::string_view word) {
  std::string text(word);
  if (text.size() > 2 && text.front() == '(' && text.back() == ')') {
    text = text.substr(1, text.size() - 2);
    if (const std::size_t comma = text.find(','); comma != npos) {
      return {trimmed(text.substr(0, comma)), trimmed(text.substr(comma + 1))};
    }
    text = trimmed(text);
  }
  if (text.empty() || (text.back() != 'i' && text.back() != 'j')) {
    return {text, "0"};
  }
  // The parts meet at the last sign that does not belong to an exponent.
  std::size_t sign = text.size() - 1;
  while (sign > 0 && ((text[sign] != '+' && text[sign] != '-') ||
                      std::string_view("eEdD").find(text[sign - 1]) != npos)) {
    --sign;
  }
  const std::string imaginary = text.substr(sign, text.size() - 1 - sign);
  const bool bare_unit = imaginary.empty() || imaginary == "+" || imaginary == "-";
  return {sign > 0 ? text.substr(0, sign) : "0", bare_unit ? imaginary + "1" : imaginary};
}

}  // namespace

std::int64_t take_integer(Lines& lines, const char* what, std::int64_t least, std::int64_t most) {
  const std::string_view word = take_required_word(lines, what);
  const std::string digits = in_plain_digits(lines, what, word);
  const char* const end = digits.data() + digits.size();
  std::int64_t value = 0;
  const auto [stop, error] = std::from_chars(digits.data(), end, value);
  if (stop == end && error == std::errc{} && least <= value && value <= most) {
    return value;
  }
  const std::string subject = std::string("the ") + what + " " + quoted(word);
  if (stop != end) {
    lines.fail(subject + " is not a whole number" +
               (*stop == ',' || *stop == ';' ? "; separate numbers by blanks only" : ""));
  }
  if (value == 0 && error == std::errc{}) {
    lines.fail(subject + " is zero, but indices start at 1");
  }
  lines.fail(subject + (word[0] == '-'
                            ? " is negative"
                            : " is out of range: it must be at most " + std::to_string(most)));
}

template <class Real>
Real take_real(Lines& lines, const char* what) {
  Real value{};
  const char* start = lines.skip_blanks();
  start += start[0] == '+' && is_digit(start[1]) ? 1 : 0;
  const auto [stop, error] = std::from_chars(start, lines.limit(), value);
  if (error == std::errc{} && ends_word(*stop)) {
    lines.move_to(stop);
    return impl::canonical(value);
  }
  const std::string_view word = take_required_word(lines, what);
  if (const char* fault = parse_real(word, value)) {
    lines.fail(std::string("the ") + what + " " + quoted(word) + " " + fault);
  }
  return value;
}

bool is_complex_word(std::string_view word) {
  return !word.empty() && std::string_view("ij)").find(word.back()) != npos;
}

template <class Real>
const char* parse_complex(std::string_view word, std::complex<Real>& value) {
  const std::array<std::string, 2> words = parts_of(word);
  std::array<Real, 2> parts{};
  const char* const fault = parse_real(words[0], parts[0]);
  const char* const second_fault = parse_real(words[1], parts[1]);
  value = {parts[0], parts[1]};
  return fault != nullptr ? fault : second_fault;
}

template <class Real>
std::complex<Real> take_complex(Lines& lines) {
  const char* const start = lines.skip_blanks();
  std::string_view word = lines.take_word();
  if (*start == '(') {
    const char* const end =
        std::find_if(start, lines.limit(), [](char c) { return c == ')' || is_line_break(c); });
    word = {start, static_cast<std::size_t>(end - start) + (*end == ')' ? 1 : 0)};
  } else if (!is_complex_word(word) || word.back() == ')') {  // nan(1) is real.
    lines.move_to(start);
    const Real real = take_real<Real>(lines, "value");
    return {real, take_real<Real>(lines, "imaginary part")};
  }
  std::complex<Real> value;
  if (const char* fault = parse_complex(word, value)) {
    lines.fail("the value " + quoted(word) + " " + fault);
  }
  lines.move_to(start + word.size());
  return value;
}

template const char* parse_complex(std::string_view, std::complex<float>&);
template const char* parse_complex(std::string_view, std::complex<double>&);
template std::complex<float> take_complex(Lines&);
template std::complex<double> take_complex(Lines&);
template float take_real(Lines&, const char*);
template double take_real(Lines&, const char*);

}  // namespace reprosparse::io
