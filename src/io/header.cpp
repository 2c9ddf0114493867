#include "io/header.hpp"

#include <initializer_list>
#include <string>
#include <utility>

#include "io/numbers.hpp"

namespace reprosparse::io {
namespace {

/// Leaves room to double a count, or add to it, without overflow.
constexpr std::int64_t largest_count = (std::int64_t{1} << 62) - 1;

std::string lower_case(std::string_view word) {
  std::string text(word);
  for (char& c : text) {
    c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return text;
}

template <class T>
T take_keyword(Lines& lines, const std::string& what,
               std::initializer_list<std::pair<std::string_view, T>> choices) {
  const std::string_view word = lines.take_word();
  std::string expected;
  for (const auto& [name, meaning] : choices) {
    if (name == lower_case(word)) {
      return meaning;
    }
    expected.append(expected.empty() ? "; expected one of " : ", ").append(name);
  }
  lines.fail((word.empty() ? "the banner ends before the " + what
                           : "unknown " + what + " " + quoted(word)) +
             expected);
}

void read_banner(Lines& lines, Header& header) {
  if (!lines.next_line()) {
    lines.fail("the file is empty");
  }
  const std::string_view word = lines.take_word();
  if (const std::string name = lower_case(word);
      name != "%%matrixmarket" && name != "%matrixmarket") {
    constexpr std::string_view tar_magic = "ustar";
    constexpr std::ptrdiff_t tar_magic_offset = 257;
    constexpr std::ptrdiff_t tar_block = 512;
    if (lines.limit() - word.data() > tar_block &&
        std::string_view(word.data() + tar_magic_offset, tar_magic.size()) == tar_magic) {
      lines.fail("this is a tar archive; unpack it and name the .mtx file inside");
    }
    lines.fail("expected the banner '%%MatrixMarket', found " + quoted(word));
  }
  header.is_vector = take_keyword<bool>(lines, "object", {{"matrix", false}, {"vector", true}});
  header.info.is_array =
      take_keyword<bool>(lines, "format", {{"coordinate", false}, {"array", true}});
  header.field = take_keyword<Field>(lines, "field",
                                     {{"real", Field::real},
                                      {"double", Field::real},
                                      {"integer", Field::real},
                                      {"unsigned-integer", Field::real},
                                      {"complex", Field::complex},
                                      {"pattern", Field::pattern}});
  header.symmetry = take_keyword<Symmetry>(lines, "symmetry",
                                           {{"general", Symmetry::general},
                                            {"symmetric", Symmetry::symmetric},
                                            {"skew-symmetric", Symmetry::skew},
                                            {"hermitian", Symmetry::hermitian}});
  lines.expect_end("the banner");
  if (header.is_vector && header.symmetry != Symmetry::general) {
    lines.fail("a vector's symmetry must be 'general'");
  }
  if (header.info.is_array && header.field == Field::pattern) {
    lines.fail("an 'array' file cannot have the field 'pattern'");
  }
  header.info.is_complex = header.field == Field::complex;
}

void read_sizes(Lines& lines, Header& header) {
  if (!lines.next_data_line()) {
    lines.fail("the file ends before the size line");
  }
  FileInfo& info = header.info;
  info.size_line = lines.number();
  const bool general = header.symmetry == Symmetry::general;
  info.rows = take_integer(lines, header.is_vector ? "length" : "row count", 0, largest_count);
  info.cols = header.is_vector ? 1 : take_integer(lines, "column count", 0, largest_count);
  const std::string shape = std::to_string(info.rows) + " x " + std::to_string(info.cols);
  if (!general && info.rows != info.cols) {
    lines.fail("a matrix with a symmetry must be square, but this one is " + shape);
  }
  if (!header.info.is_array) {
    header.stored = take_integer(lines, "entry count", 0, largest_count);
    info.max_entries = general ? header.stored : 2 * header.stored;
  } else if (info.cols > 0 && info.rows > largest_count / info.cols) {
    lines.fail("an array of " + shape + " has more entries than any file holds");
  } else {
    info.max_entries = info.rows * info.cols;
    const std::int64_t diagonal = header.symmetry == Symmetry::skew ? 0 : info.rows;
    header.stored = general ? info.max_entries : (info.max_entries - info.rows) / 2 + diagonal;
  }
  lines.expect_end(header.info.is_array ? "the sizes of an 'array' file" : "the sizes");
  if (header.stored > 0 && (info.rows == 0 || info.cols == 0)) {
    lines.fail("a matrix of " + shape + " cannot have entries");
  }
}

int words_per_entry(const Header& header) {
  const int indices = header.is_vector ? 1 : 2;
  const int parts = header.field == Field::complex ? 2 : 1;
  return (header.info.is_array ? 0 : indices) + (header.field == Field::pattern ? 0 : parts);
}

}  // namespace

Header read_header(Lines& lines) {
  Header header;
  read_banner(lines, header);
  read_sizes(lines, header);
  // A word takes at least a digit and a blank.
  const double least_bytes = 2.0 * words_per_entry(header) * static_cast<double>(header.stored);
  if (least_bytes > lines.source().most_bytes().value_or(least_bytes)) {
    lines.fail("the header claims " + std::to_string(header.stored) +
               " entries, more than a file of " + std::to_string(lines.source().size()) +
               " bytes can hold");
  }
  return header;
}

}  // namespace reprosparse::io
