// The bytes of a file or pipe, inflated if they are gzipped.
#pragma once

#include <zlib.h>

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace reprosparse::io {

struct Block {
  std::vector<char> bytes;
  /// How much of the file itself has been read.
  std::uint64_t position = 0;
  bool is_last = false;
  /// Why the bytes stop early; empty if they do not.
  std::string failure;
};

class ByteSource {
 public:
  /// Throws an `Error` if the file cannot be opened.
  explicit ByteSource(const std::string& path);
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  ~ByteSource();

  /// The next bytes, an even number of them unless they are the last.
  Block next_block();

  /// The file's size; 0 for a pipe.
  std::uint64_t size() const { return size_; }
  /// The most bytes that all blocks could hold; unset for a pipe.
  std::optional<double> most_bytes() const;

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  Block read_block(std::size_t capacity);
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
  /// A block that another thread is inflating. Until it is taken, that thread owns the file.
  std::future<Block> ahead_;
};

}  // namespace reprosparse::io
