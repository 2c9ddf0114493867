#include "io/numbers.hpp"

#include <algorithm>
#include <charconv>
#include <string>

#include "impl/arithmetic.hpp"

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

}  // namespace

std::int64_t take_integer(Lines& lines, const char* what, std::int64_t least, std::int64_t most) {
  const std::string_view word = take_required_word(lines, what);
  const std::string_view digits = without_plus(word);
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

template const char* parse_real(std::string_view, float&);
template const char* parse_real(std::string_view, double&);
template float take_real(Lines&, const char*);
template double take_real(Lines&, const char*);

}  // namespace reprosparse::io
