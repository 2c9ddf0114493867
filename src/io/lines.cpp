#include "io/lines.hpp"

#include <algorithm>
#include <cstring>

namespace reprosparse::io {
namespace {

/// Bounds the memory spent on a file that is not text.
constexpr std::size_t longest_line_mib = 16;

}  // namespace

std::string quoted(std::string_view word) {
  constexpr std::size_t longest = 40;
  constexpr std::string_view hex = "0123456789abcdef";
  std::string text = "'";
  for (const char c : word.substr(0, longest)) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= ' ' && byte <= '~') {
      text += c;
    } else {
      text += {'\\', 'x', hex[byte / 16], hex[byte % 16]};
    }
  }
  return text + (word.size() > longest ? "...'" : "'");
}

Lines::Lines(const std::string& path, const ReadOptions& options)
    : path_(path),
      source_(path),
      progress_(options.progress),
      buffer_(1),
      at_(buffer_.data()),
      limit_(at_) {}

std::string_view Lines::take_word() {
  const char* start = skip_blanks();
  at_ = std::find_if(start, limit_, ends_word);
  return {start, static_cast<std::size_t>(at_ - start)};
}

void Lines::fail(const std::string& cause) const {
  throw Error(path_ + ":" + std::to_string(std::max<std::int64_t>(line_, 1)) + ": " + cause);
}

bool Lines::refill() {
  filled_ -= static_cast<std::size_t>(limit_ - buffer_.data());
  std::memmove(buffer_.data(), limit_, filled_);

  std::size_t whole = 0;
  while (whole == 0 && !exhausted_) {
    if (filled_ > longest_line_mib << 20) {
      ++line_;
      fail("the line is longer than " + std::to_string(longest_line_mib) + " MiB");
    }
    const std::size_t searched = filled_ > 0 ? filled_ - 1 : 0;
    read_more();
    for (std::size_t end = filled_; end > searched && whole == 0; --end) {
      // A CR at the very end may be half of a CR LF.
      if (buffer_[end - 1] == '\n' || (buffer_[end - 1] == '\r' && end < filled_)) {
        whole = end;
      }
    }
  }
  if (whole == 0 && !failure_.empty()) {
    ++line_;
    fail(failure_);
  }
  if (whole == 0 && filled_ > 0) {
    if (buffer_[filled_ - 1] != '\r') {
      buffer_[filled_++] = '\n';
    }
    whole = filled_;
  }
  at_ = buffer_.data();
  limit_ = at_ + whole;
  return whole > 0;
}

void Lines::read_more() {
  const Block block = source_.next_block();
  exhausted_ = block.is_last;
  failure_ = block.failure;
  // One spare byte takes the line break that the last line may lack.
  buffer_.resize(std::max(buffer_.size(), filled_ + block.bytes.size() + 1));
  char* const text = buffer_.data() + filled_;
  std::copy(block.bytes.begin(), block.bytes.end(), text);
  filled_ += decode(text, block.bytes.size());
  if (progress_) {
    progress_(block.position, source_.size());
  }
}

/// Drops the byte-order mark and narrows UTF-16, in place. Returns the new length.
std::size_t Lines::decode(char* text, std::size_t bytes) {
  std::size_t mark = 0;
  if (encoding_ == Encoding::unknown) {
    const std::string_view start(text, bytes);
    encoding_ = Encoding::bytes;
    if (start.substr(0, 3) == "\xef\xbb\xbf") {
      mark = 3;
    } else if (start.substr(0, 2) == "\xff\xfe" || start.substr(0, 2) == "\xfe\xff") {
      mark = 2;
      encoding_ = text[0] == '\xff' ? Encoding::utf16_little : Encoding::utf16_big;
    }
  }
  if (encoding_ == Encoding::bytes) {
    if (mark > 0) {
      std::memmove(text, text + mark, bytes - mark);
    }
    return bytes - mark;
  }
  // Only comments may hold more than ASCII, so it is enough that no such letter passes for a digit.
  const std::size_t high = encoding_ == Encoding::utf16_little ? 1 : 0;
  std::size_t length = 0;
  for (std::size_t i = mark; i < bytes; i += 2) {
    text[length++] = i + 1 < bytes && text[i + high] == 0 ? text[i + 1 - high] : '?';
  }
  return length;
}

}  // namespace reprosparse::io
