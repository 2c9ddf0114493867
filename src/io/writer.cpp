#include <algorithm>
#include <charconv>
#include <string>
#include <utility>
#include <vector>

#include "impl/numerics/float_environment.hpp"
#include "io/output_file.hpp"
#include "io/scalars.hpp"
#include "reprosparse/io.hpp"

namespace reprosparse::io {
namespace {

/// Prints each number in the fewest digits that read back to its bits.
class Printer {
 public:
  Printer(const std::string& path, const std::string& format, bool complex) : file_(path) {
    file_.write("%%MatrixMarket matrix " + format + (complex ? " complex" : " real") +
                " general\n");
  }

  template <class... Numbers>
  void line(Numbers... numbers) {
    (word(numbers), ...);
    buffer_[used_ - 1] = '\n';
    if (used_ >= block_bytes) {
      flush();
    }
  }

  void commit() {
    flush();
    file_.commit();
  }

 private:
  static constexpr std::size_t block_bytes = std::size_t{1} << 16;
  /// Two indices of 19 digits and two values of 24 characters, with room to spare.
  static constexpr std::size_t longest_line = 128;

  template <class Number>
  void word(Number number) {
    if constexpr (is_complex<Number>) {
      word(number.real());
      word(number.imag());
    } else {
      char* const start = buffer_.data();
      char* const end = std::to_chars(start + used_, start + buffer_.size() - 1, number).ptr;
      *end = ' ';
      used_ = static_cast<std::size_t>(end - start) + 1;
    }
  }

  void flush() {
    file_.write({buffer_.data(), used_});
    used_ = 0;
  }

  const impl::FloatEnvironment environment_{};
  OutputFile file_;
  std::vector<char> buffer_ = std::vector<char>(block_bytes + longest_line);
  std::size_t used_ = 0;
};

void require(bool holds, const std::string& path, const char* fault) {
  if (!holds) {
    throw Error(path + ": cannot write a matrix " + fault);
  }
}

/// Returns the entries that the offsets cover.
template <class Scalar, class Index>
std::pair<std::size_t, std::size_t> validate(const std::string& path,
                                             const SparseMatrix<Scalar, Index>& a) {
  require(a.rows >= 0 && a.cols >= 0, path, "of negative size");
  require(a.offsets.size() == static_cast<std::size_t>(a.rows) + 1 ||
              (a.rows == 0 && a.offsets.empty()),
          path, "without one more offset than rows");
  if (a.offsets.empty()) {
    return {};
  }
  const Index begin = a.offsets.front();
  const Index end = a.offsets.back();
  require(begin >= 0 && std::is_sorted(a.offsets.begin(), a.offsets.end()), path,
          "whose offsets do not rise from 0 or above");
  require(static_cast<std::size_t>(end) <= a.columns.size(), path,
          "whose offsets point past its columns; are they one-based?");
  require(static_cast<std::size_t>(end) <= a.values.size(), path,
          "without one value for each entry");
  require(std::all_of(a.columns.begin() + begin, a.columns.begin() + end,
                      [&](Index j) { return j >= 0 && j < a.cols; }),
          path, "with a column out of range");
  return {begin, end};
}

}  // namespace

template <class Scalar, class Index>
void write(const std::string& path, const SparseMatrix<Scalar, Index>& matrix) {
  auto [k, end] = validate(path, matrix);
  Printer printer(path, "coordinate", is_complex<Scalar>);
  printer.line(matrix.rows, matrix.cols, end - k);
  for (std::size_t row = 1; row < matrix.offsets.size(); ++row) {
    for (; k < static_cast<std::size_t>(matrix.offsets[row]); ++k) {
      printer.line(row, std::int64_t{matrix.columns[k]} + 1, canonical(matrix.values[k]));
    }
  }
  printer.commit();
}

template <class Scalar>
void write(const std::string& path, const DenseMatrix<Scalar>& matrix) {
  std::size_t count = 0;
  require(matrix.rows >= 0 && matrix.cols >= 0 &&
              !__builtin_mul_overflow(matrix.rows, matrix.cols, &count) &&
              count == matrix.values.size(),
          path, "without rows x cols values");
  Printer printer(path, "array", is_complex<Scalar>);
  printer.line(matrix.rows, matrix.cols);
  for (const Scalar value : matrix.values) {
    printer.line(canonical(value));
  }
  printer.commit();
}

#define REPROSPARSE_IO_WRITERS(Scalar)                                                \
  template void write(const std::string&, const SparseMatrix<Scalar, std::int32_t>&); \
  template void write(const std::string&, const SparseMatrix<Scalar, std::int64_t>&); \
  template void write(const std::string&, const DenseMatrix<Scalar>&);
REPROSPARSE_IO_SCALARS(REPROSPARSE_IO_WRITERS)

}  // namespace reprosparse::io
