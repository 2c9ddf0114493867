// A file that appears whole or not at all: it is written aside and renamed into place.
#pragma once

#include <zlib.h>

#include <string>
#include <string_view>

namespace reprosparse::io {

class OutputFile {
 public:
  /// Gzips if the path ends in ".gz". A device, a pipe or a descriptor is written directly.
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  /// Without a `commit`, this leaves nothing behind.
  ~OutputFile() { release(); }

  void write(std::string_view text);
  void commit();

 private:
  void open_aside();
  void release() noexcept;
  void check(bool succeeded);

  std::string path_;
  /// Where `path_` leads through links; empty when writing directly.
  std::string target_;
  std::string temporary_;
  bool temporary_exists_ = false;
  int descriptor_ = -1;
  gzFile stream_ = nullptr;
};

}  // namespace reprosparse::io
