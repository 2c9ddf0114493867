// A cursor over the lines of a text file, in any line ending, UTF-8 or UTF-16.
//
// The buffer always holds the current line whole, with a line break after it, so a parser can run
// through a word without checking for the buffer's end.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/byte_source.hpp"
#include "reprosparse/io.hpp"

namespace reprosparse::io {

inline bool is_line_break(char c) { return c == '\n' || c == '\r'; }
inline bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\v' || c == '\f'; }
inline bool ends_word(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// A word in quotes, shortened and made printable, for an error message.
std::string quoted(std::string_view word);

class Lines {
 public:
  Lines(const std::string& path, const ReadOptions& options);

  /// Moves to the first word of the next line that has one, passing over the rest of this line.
  /// Returns false at the end of the file.
  bool next_line() {
    do {
      if (!leave_line()) {
        return false;
      }
    } while (is_line_break(*skip_blanks()));
    return true;
  }

  /// The same, but passes over comments too.
  bool next_data_line() {
    while (next_line()) {
      if (*at_ != '%') {
        return true;
      }
    }
    return false;
  }

  /// Moves to the next word or the line's end, and returns that place.
  const char* skip_blanks() {
    const char* at = at_;
    while (is_blank(*at)) {
      ++at;
    }
    return at_ = at;
  }

  /// Moves on within the line.
  void move_to(const char* place) { at_ = place; }
  /// The end of the text in memory, which is past the end of this line.
  const char* limit() const { return limit_; }

  /// Takes the next word; it is empty at the line's end.
  std::string_view take_word();

  /// Fails unless only a comment is left of the line.
  void expect_end(const char* after) {
    const char next = *skip_blanks();
    if (!is_line_break(next) && next != '%') {
      fail("unexpected " + quoted(take_word()) + " after " + after);
    }
  }

  [[noreturn]] void fail(const std::string& cause) const;

  std::int64_t number() const { return line_; }
  const std::string& path() const { return path_; }
  const ByteSource& source() const { return source_; }

 private:
  enum class Encoding { unknown, bytes, utf16_little, utf16_big };

  bool leave_line() {
    const char* at = at_;
    if (at != limit_) {
      while (!is_line_break(*at)) {
        ++at;
      }
      at += at[0] == '\r' && at + 1 != limit_ && at[1] == '\n' ? 2 : 1;
    }
    at_ = at;
    if (at == limit_ && !refill()) {
      return false;
    }
    ++line_;
    return true;
  }

  bool refill();
  void read_more();
  std::size_t decode(char* text, std::size_t bytes);

  std::string path_;
  ByteSource source_;
  decltype(ReadOptions::progress) progress_;
  Encoding encoding_ = Encoding::unknown;
  /// Whole lines up to `limit_`, then the start of another up to `filled_`.
  std::vector<char> buffer_;
  const char* at_;
  const char* limit_;
  std::size_t filled_ = 0;
  bool exhausted_ = false;
  std::string failure_;
  std::int64_t line_ = 0;
};

}  // namespace reprosparse::io
