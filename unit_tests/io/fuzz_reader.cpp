// A libFuzzer target. Any input is either refused with its line, or gives a well-formed matrix that
// is the same when written and read back, and when a block boundary falls inside its text.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <string>

#include "reprosparse/io.hpp"

namespace {

namespace io = reprosparse::io;

constexpr std::size_t reader_block_bytes = std::size_t{1} << 16;
constexpr std::uint64_t memory_limit = std::uint64_t{1} << 20;

void require(bool holds, const char* what) {
  if (!holds) {
    std::fprintf(stderr, "violated: %s\n", what);
    std::abort();
  }
}

/// The path of a file in memory that now holds `text`.
std::string file_of(const std::string& text) {
  static const int descriptor = memfd_create("fuzz", 0);
  require(ftruncate(descriptor, 0) == 0 &&
              pwrite(descriptor, text.data(), text.size(), 0) == static_cast<ssize_t>(text.size()),
          "the input can be stored");
  return "/proc/self/fd/" + std::to_string(descriptor);
}

template <class Matrix>
std::optional<Matrix> try_read(const std::string& path, Matrix (io::Reader::*read)()) {
  try {
    io::Reader reader(path, {nullptr, memory_limit});
    return (reader.*read)();
  } catch (const reprosparse::Error& error) {
    const std::string message = error.what();
    const char line = message.at(path.size() + 1);
    require(message.rfind(path + ":", 0) == 0 && line >= '1' && line <= '9', "errors name a line");
    require(message.find('\n') == std::string::npos, "errors take one line");
    return std::nullopt;
  }
}

template <class Matrix>
bool same_values(const Matrix& a, const Matrix& b) {
  return a.rows == b.rows && a.cols == b.cols && a.values.size() == b.values.size() &&
         (a.values.empty() || std::memcmp(a.values.data(), b.values.data(),
                                          a.values.size() * sizeof(a.values[0])) == 0);
}

template <class Matrix>
bool same_matrix(const Matrix& a, const Matrix& b) {
  return same_values(a, b) && a.offsets == b.offsets && a.columns == b.columns;
}

template <class Scalar, class Index>
void check_sparse(const std::string& text) {
  const auto a = try_read(file_of(text), &io::Reader::read_sparse<Scalar, Index>);
  if (!a) {
    return;
  }
  const std::string copy = file_of("");
  io::write(copy, *a);  // Throws if the offsets or columns are out of range.
  require(same_matrix(*a, io::read_sparse<Scalar, Index>(copy)), "a sorted matrix reads back");
  if (text[0] == '%') {
    const std::string padding(reader_block_bytes - text.size() / 2 % reader_block_bytes, ' ');
    require(same_matrix(*a, io::read_sparse<Scalar, Index>(file_of(padding + text))),
            "block boundaries do not matter");
  }
}

template <class Scalar>
void check_dense(const std::string& text) {
  if (const auto x = try_read(file_of(text), &io::Reader::read_dense<Scalar>)) {
    const std::string copy = file_of("");
    io::write(copy, *x);
    require(same_values(*x, io::read_dense<Scalar>(copy)), "an array reads back");
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(data, data + size);
  check_sparse<float, std::int32_t>(text);
  check_sparse<std::complex<double>, std::int64_t>(text);
  check_dense<std::complex<double>>(text);
  return 0;
}
