// The bytes of a file or pipe, inflated if they are gzipped.
#pragma once

#include <zlib.h>

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace reprosparse::io {

class ByteSource {
 public:
  /// Throws an `Error` if the file cannot be opened.
  explicit ByteSource(const std::string& path);
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  ~ByteSource();

  /// Fills `to`. It gives fewer bytes only at the end, or where `failure` has one to tell.
  std::size_t read(char* to, std::size_t capacity);

  /// Why the bytes stopped early; empty if they did not.
  const std::string& failure() const { return failure_; }
  /// The file's size; 0 for a pipe.
  std::uint64_t size() const { return size_; }
  std::uint64_t position() const { return position_; }
  /// The most bytes that `read` could give in all; unset for a pipe.
  std::optional<double> most_bytes() const;

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::size_t read_file(void* to, std::size_t capacity);
  bool fill_input();
  std::size_t read_plain(char* to, std::size_t capacity);
  std::size_t read_gzip(char* to, std::size_t capacity);

  std::unique_ptr<std::FILE, Close> file_;
  std::uint64_t size_ = 0;
  std::uint64_t position_ = 0;
  std::string failure_;
  /// `stream_.next_in` points at the unused part of `input_`, for a plain file too.
  std::vector<unsigned char> input_;
  z_stream stream_{};
  bool gzip_ = false;
  bool between_members_ = false;
};

}  // namespace reprosparse::io
