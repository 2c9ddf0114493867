#include <algorithm>
#include <charconv>
#include <string>
#include <vector>

#include "impl/host/float_environment.hpp"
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

template <class Index>
void validate(const std::string& path, std::int64_t rows, std::int64_t cols,
              const std::vector<Index>& offsets, const std::vector<Index>& columns) {
  require(rows >= 0 && cols >= 0, path, "of negative size");
  require(offsets.size() == static_cast<std::size_t>(rows) + 1 || (rows == 0 && offsets.empty()),
          path, "without one more offset than rows");
  require(offsets.empty()
              ? columns.empty()
              : offsets.front() == 0 && std::is_sorted(offsets.begin(), offsets.end()) &&
                    static_cast<std::size_t>(offsets.back()) == columns.size(),
          path, "whose offsets do not rise from 0 to the number of entries");
  require(std::all_of(columns.begin(), columns.end(), [&](Index j) { return j >= 0 && j < cols; }),
          path, "with a column out of range");
}

}  // namespace

template <class Scalar, class Index>
void write(const std::string& path, const SparseMatrix<Scalar, Index>& matrix) {
  validate(path, matrix.rows, matrix.cols, matrix.offsets, matrix.columns);
  require(matrix.values.size() == matrix.columns.size(), path, "without one value for each entry");
  Printer printer(path, "coordinate", is_complex<Scalar>);
  printer.line(matrix.rows, matrix.cols, matrix.values.size());
  std::size_t k = 0;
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
