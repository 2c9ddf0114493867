// Matrix Market files, plain or gzipped, to and from host arrays. Link ReproSparse::IO, which does
// not need Kokkos. Results depend neither on the locale nor on the floating-point environment.
//
// `Scalar` is float, double or a std::complex of either; `Index` is std::int32_t or std::int64_t.
// Failures throw an `Error` that reads "file:line: cause".
#pragma once

#include <complex>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "reprosparse/error.hpp"

namespace reprosparse::io {

/// A CSR matrix. When read from a file, its rows are sorted and free of duplicates.
template <class Scalar, class Index = std::int32_t>
struct SparseMatrix {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::vector<Index> offsets;
  std::vector<Index> columns;
  std::vector<Scalar> values;
};

/// A vector or multivector, stored column after column.
template <class Scalar>
struct DenseMatrix {
  std::int64_t rows = 0;
  std::int64_t cols = 1;
  std::vector<Scalar> values;
};

/// What a file says about itself.
struct FileInfo {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  /// An upper bound on the entries of the sparse matrix, with symmetry expanded.
  std::int64_t max_entries = 0;
  bool is_complex = false;
  /// Whether it lists all values, as an `array`, rather than entries with their coordinates.
  bool is_array = false;
  /// The line that gives the sizes, counted from 1.
  std::int64_t size_line = 0;
};

struct ReadOptions {
  /// Called now and then with the bytes of the file read so far, and its size (0 for a pipe).
  std::function<void(std::uint64_t done, std::uint64_t size)> progress;
  /// A file that would take more bytes than this to read is refused at its header.
  /// 0 stands for the memory that this process may use.
  std::uint64_t memory_limit = 0;
};

/// An open file whose header has been read, so that the caller can choose types. It reads once.
/// A real file can be read as complex, but not the other way round.
class Reader {
 public:
  explicit Reader(const std::string& path, const ReadOptions& options = {});
  Reader(Reader&&) noexcept;
  Reader& operator=(Reader&&) noexcept;
  ~Reader();

  const FileInfo& info() const;

  /// Duplicates are added in input order, from +0. Zeros stay, except those of an `array` file.
  template <class Scalar, class Index = std::int32_t>
  SparseMatrix<Scalar, Index> read_sparse();

  /// What a `coordinate` file leaves out is +0.
  template <class Scalar>
  DenseMatrix<Scalar> read_dense();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

template <class Scalar, class Index = std::int32_t>
SparseMatrix<Scalar, Index> read_sparse(const std::string& path) {
  return Reader(path).read_sparse<Scalar, Index>();
}

template <class Scalar>
DenseMatrix<Scalar> read_dense(const std::string& path) {
  return Reader(path).read_dense<Scalar>();
}

/// Writes a `coordinate` file that reads back to the same bits, gzipped if the path ends in ".gz".
/// The file appears whole or not at all.
template <class Scalar, class Index>
void write(const std::string& path, const SparseMatrix<Scalar, Index>& matrix);

/// The same for an `array` file.
template <class Scalar>
void write(const std::string& path, const DenseMatrix<Scalar>& matrix);

}  // namespace reprosparse::io
