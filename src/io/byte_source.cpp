#include "io/byte_source.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <string_view>
#include <system_error>
#include <utility>

#include "io/descriptors.hpp"
#include "reprosparse/error.hpp"

namespace reprosparse::io {
namespace {

/// Read at a time: few system calls, and the text is still in the cache when it is parsed.
constexpr std::size_t block_bytes = std::size_t{1} << 16;
/// Inflated by another thread at a time: milliseconds of work, which hide the thread's start.
constexpr std::size_t ahead_bytes = std::size_t{1} << 20;
/// Deflate cannot shrink data by more than this factor.
constexpr double best_deflate_ratio = 1032;
/// Added to the window bits, this makes zlib expect a gzip header.
constexpr int gzip_wrapper = 16;

struct Signature {
  std::string_view magic;
  const char* format;
};

constexpr std::array<Signature, 4> unsupported{
    {{"BZh", "bzip2"}, {"\3757zXZ", "xz"}, {"\x28\xb5\x2f\xfd", "zstd"}, {"PK\3\4", "zip"}}};

/// Standard input starts where the shell has left it, whatever it is.
std::FILE* open_for_reading(const std::string& path) {
  const std::optional<int> named = descriptor_named(path);
  struct stat status {};
  if (named && fstat(*named, &status) == 0 && S_ISSOCK(status.st_mode)) {
    return fdopen(fcntl(*named, F_DUPFD_CLOEXEC, 0), "rb");
  }
  std::FILE* const file = std::fopen(path.c_str(), "rbe");
  if (file != nullptr && named == STDIN_FILENO && S_ISREG(status.st_mode)) {
    fseeko(file, lseek(STDIN_FILENO, 0, SEEK_CUR), SEEK_SET);
  }
  return file;
}

}  // namespace

ByteSource::ByteSource(const std::string& path)
    : file_(open_for_reading(path)), input_(block_bytes) {
  struct stat status {};
  if (!file_ || fstat(fileno(file_.get()), &status) != 0) {
    throw Error(path + ": cannot open: " + std::generic_category().message(errno));
  }
  if (S_ISDIR(status.st_mode)) {
    throw Error(path + ": cannot open: it is a directory");
  }
  size_ = S_ISREG(status.st_mode) ? static_cast<std::uint64_t>(status.st_size) : 0;

  fill_input();
  const auto starts_with = [&](std::string_view magic) {
    return stream_.avail_in >= magic.size() &&
           std::memcmp(input_.data(), magic.data(), magic.size()) == 0;
  };
  for (const Signature& signature : unsupported) {
    if (starts_with(signature.magic)) {
      throw Error(path + ":1: this is a " + signature.format +
                  " file; unpack it first, as only gzip is read");
    }
  }
  gzip_ = starts_with("\x1f\x8b");
  if (gzip_ && inflateInit2(&stream_, MAX_WBITS + gzip_wrapper) != Z_OK) {
    throw Error(path + ": cannot start zlib");
  }
}

ByteSource::~ByteSource() {
  if (ahead_.valid()) {
    ahead_.wait();
  }
  if (gzip_) {
    inflateEnd(&stream_);
  }
}

std::optional<double> ByteSource::most_bytes() const {
  if (size_ == 0) {
    return std::nullopt;
  }
  return static_cast<double>(size_) * (gzip_ ? best_deflate_ratio : 1);
}

Block ByteSource::next_block() {
  Block block = ahead_.valid() ? ahead_.get() : read_block(block_bytes);
  // Inflating takes longer than parsing. A pipe is not read ahead, since it may stall for good.
  if (gzip_ && size_ > 0 && !block.is_last) {
    ahead_ = std::async([this] { return read_block(ahead_bytes); });
  }
  return block;
}

Block ByteSource::read_block(std::size_t capacity) {
  std::vector<char> bytes(capacity);
  bytes.resize(gzip_ ? read_gzip(bytes.data(), capacity) : read_plain(bytes.data(), capacity));
  const bool is_last = bytes.size() < capacity || !failure_.empty();
  return {std::move(bytes), position_, is_last, failure_};
}

std::size_t ByteSource::read_file(void* to, std::size_t capacity) {
  const std::size_t count = std::fread(to, 1, capacity, file_.get());
  if (failure_.empty() && std::ferror(file_.get()) != 0) {
    failure_ = "cannot read: " + std::generic_category().message(errno);
  }
  position_ += count;
  return count;
}

bool ByteSource::fill_input() {
  stream_.next_in = input_.data();
  stream_.avail_in = static_cast<uInt>(read_file(input_.data(), input_.size()));
  return stream_.avail_in > 0;
}

std::size_t ByteSource::read_plain(char* to, std::size_t capacity) {
  const std::size_t held = std::min<std::size_t>(capacity, stream_.avail_in);
  std::memcpy(to, stream_.next_in, held);
  stream_.next_in += held;
  stream_.avail_in -= static_cast<uInt>(held);
  return held + read_file(to + held, capacity - held);
}

// zlib's gzread would pass over trailing garbage, and over some cuts, without a word.
std::size_t ByteSource::read_gzip(char* to, std::size_t capacity) {
  stream_.next_out = reinterpret_cast<Bytef*>(to);
  stream_.avail_out = static_cast<uInt>(capacity);
  while (stream_.avail_out > 0 && failure_.empty()) {
    const bool has_input = stream_.avail_in > 0 || fill_input();
    if (between_members_ && !has_input) {
      break;
    }
    if (between_members_ && *stream_.next_in == 0) {  // Padding, as gzip itself allows.
      ++stream_.next_in;
      --stream_.avail_in;
      continue;
    }
    const int status = inflate(&stream_, Z_NO_FLUSH);
    between_members_ = status == Z_STREAM_END;
    if (between_members_) {
      inflateReset(&stream_);
    } else if (status != Z_OK && failure_.empty()) {
      failure_ = status == Z_BUF_ERROR
                     ? std::string("the gzip data is cut off")
                     : std::string("the gzip data is damaged: ") +
                           (stream_.msg != nullptr ? stream_.msg : zError(status));
    }
  }
  return capacity - stream_.avail_out;
}

}  // namespace reprosparse::io
