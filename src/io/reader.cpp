#include <algorithm>
#include <limits>
#include <new>
#include <string>
#include <utility>

#include "impl/numerics/float_environment.hpp"
#include "io/assemble.hpp"
#include "io/header.hpp"
#include "io/lines.hpp"
#include "io/memory.hpp"
#include "io/numbers.hpp"
#include "io/scalars.hpp"
#include "io/triangles.hpp"
#include "reprosparse/io.hpp"

namespace reprosparse::io {
namespace {

template <class Scalar>
Scalar take_value(Lines& lines, Field field) {
  using Real = decltype(std::real(Scalar{}));
  if (field == Field::pattern) {
    lines.expect_end("the indices of a 'pattern' entry");
    return Scalar{1};
  }
  if constexpr (is_complex<Scalar>) {
    if (field == Field::complex) {
      const Scalar value = take_complex<Real>(lines);
      lines.expect_end("a complex value");
      return value;
    }
  }
  const Real value = take_real<Real>(lines, "value");
  lines.expect_end("a real value");
  return value;
}

/// Calls `visit(row, column, value)` for each stored entry, and then sees that the file ends.
template <class Scalar, class Visit>
void for_each_entry(Lines& lines, const Header& header, Visit visit) {
  const std::int64_t rows = header.info.rows;
  const auto top_of = [&](std::int64_t column) {
    return header.symmetry == Symmetry::general
               ? 0
               : column + (header.symmetry == Symmetry::skew ? 1 : 0);
  };
  std::int64_t column = 0;
  std::int64_t row = top_of(column) - 1;
  for (std::int64_t k = 0; k < header.stored; ++k) {
    if (!lines.next_data_line()) {
      lines.fail("the file ends after " + std::to_string(k) + " of its " +
                 std::to_string(header.stored) + " entries");
    }
    if (!header.info.is_array) {
      row = take_index(lines, "row index", rows);
      column = header.is_vector ? 0 : take_index(lines, "column index", header.info.cols);
    } else if (++row == rows) {
      row = top_of(++column);
    }
    visit(row, column, take_value<Scalar>(lines, header.field));
  }
  if (lines.next_data_line()) {
    lines.fail("unexpected " + quoted(lines.take_word()) + ": the header announces only " +
               std::to_string(header.stored) + " entries");
  }
}

template <class Index>
void require_fits(const Lines& lines, std::int64_t count, const char* what) {
  if (count > std::numeric_limits<Index>::max()) {
    lines.fail(std::to_string(count) + " " + what + " need 64-bit indices");
  }
}

/// The entries in input order and the matrix made of them are in memory together.
template <class Scalar, class Index>
double sparse_bytes(const Header& header) {
  return static_cast<double>(header.stored) * (2 * sizeof(Index) + sizeof(Scalar)) +
         static_cast<double>(header.info.max_entries) * (sizeof(Index) + sizeof(Scalar)) +
         static_cast<double>(header.info.rows + 1) * sizeof(Index);
}

template <class Scalar, class Index>
SparseMatrix<Scalar, Index> parse_sparse(Lines& lines, const Header& header) {
  Entries<Scalar, Index> entries;
  const auto stored = static_cast<std::size_t>(header.stored);
  reserve_large(entries.rows, stored);
  reserve_large(entries.columns, stored);
  reserve_large(entries.values, stored);
  std::int64_t below = 0;
  std::int64_t above = 0;
  for_each_entry<Scalar>(lines, header, [&](std::int64_t row, std::int64_t column, Scalar value) {
    if (!header.info.is_array || value != Scalar{}) {
      entries.rows.push_back(static_cast<Index>(row));
      entries.columns.push_back(static_cast<Index>(column));
      entries.values.push_back(value);
      below += row > column ? 1 : 0;
      above += row < column ? 1 : 0;
    }
  });
  const auto listed = static_cast<std::int64_t>(entries.rows.size());
  const bool mirrors = header.symmetry != Symmetry::general;
  if (mirrors && below > 0 && above > 0) {
    Header as_listed = header;
    as_listed.symmetry = Symmetry::general;
    auto a = place_by_row(as_listed, entries);
    sort_and_merge(a);
    if (lists_both_triangles(lines, header, a)) {
      return a;
    }
  }
  require_fits<Index>(lines, listed + (mirrors ? below + above : 0), "entries");
  auto a = group_by_row(header, std::move(entries));
  sort_and_merge(a);
  return a;
}

template <class Scalar>
DenseMatrix<Scalar> parse_dense(Lines& lines, const Header& header) {
  DenseMatrix<Scalar> x{header.info.rows, header.info.cols, {}};
  x.values.resize(static_cast<std::size_t>(x.rows * x.cols));
  Scalar* const values = x.values.data();
  if (header.info.is_array) {
    for_each_entry<Scalar>(lines, header, [&](std::int64_t row, std::int64_t column, Scalar value) {
      values[row + column * x.rows] = value;
      if (header.symmetry != Symmetry::general && row != column) {
        values[column + row * x.rows] = mirrored(header, value);
      }
    });
    return x;
  }
  const auto a = parse_sparse<Scalar, std::int64_t>(lines, header);
  const std::int64_t* const offsets = a.offsets.data();
  std::size_t k = 0;
  for (std::int64_t row = 0; row < a.rows; ++row) {
    for (; static_cast<std::int64_t>(k) < offsets[row + 1]; ++k) {
      values[row + a.columns[k] * x.rows] = a.values[k];
    }
  }
  return x;
}

}  // namespace

struct Reader::State {
  State(const std::string& path, const ReadOptions& options)
      : lines(path, options),
        header(read_header(lines)),
        memory_limit(options.memory_limit > 0 ? options.memory_limit : usable_memory()) {}

  /// Runs `parse`, which takes up to `bytes` of memory, if all is well for it.
  template <class Scalar, class Result>
  Result read(double bytes, Result (*parse)(Lines&, const Header&)) {
    if (used) {
      throw Error(lines.path() + ": a Reader reads its file only once");
    }
    if (header.info.is_complex && !is_complex<Scalar>) {
      lines.fail("the file holds complex values, but real ones were asked for");
    }
    const auto limit = std::min<std::uint64_t>(memory_limit, PTRDIFF_MAX / 2);
    if (bytes > static_cast<double>(limit)) {
      lines.fail("a matrix of " + std::to_string(header.info.rows) + " x " +
                 std::to_string(header.info.cols) + " with " + std::to_string(header.stored) +
                 " stored entries " + describe_shortage(bytes, limit));
    }
    used = true;
    const impl::FloatEnvironment environment;
    try {
      return parse(lines, header);
    } catch (const std::bad_alloc&) {
      throw OutOfMemory("reading " + lines.path(), static_cast<std::size_t>(bytes));
    }
  }

  Lines lines;
  Header header;
  std::uint64_t memory_limit;
  bool used = false;
};

Reader::Reader(const std::string& path, const ReadOptions& options)
    : state_(std::make_unique<State>(path, options)) {}
Reader::Reader(Reader&&) noexcept = default;
Reader& Reader::operator=(Reader&&) noexcept = default;
Reader::~Reader() = default;

const FileInfo& Reader::info() const { return state_->header.info; }

template <class Scalar, class Index>
SparseMatrix<Scalar, Index> Reader::read_sparse() {
  const Header& header = state_->header;
  require_fits<Index>(state_->lines, header.info.rows, "rows");
  require_fits<Index>(state_->lines, header.info.cols, "columns");
  require_fits<Index>(state_->lines, header.info.is_array ? 0 : header.stored, "entries");
  return state_->read<Scalar>(sparse_bytes<Scalar, Index>(header), parse_sparse<Scalar, Index>);
}

template <class Scalar>
DenseMatrix<Scalar> Reader::read_dense() {
  const Header& header = state_->header;
  const double bytes =
      static_cast<double>(info().rows) * static_cast<double>(info().cols) * sizeof(Scalar) +
      (header.info.is_array ? 0 : sparse_bytes<Scalar, std::int64_t>(header));
  return state_->read<Scalar>(bytes, parse_dense<Scalar>);
}

#define REPROSPARSE_IO_READERS(Scalar)                               \
  template SparseMatrix<Scalar, std::int32_t> Reader::read_sparse(); \
  template SparseMatrix<Scalar, std::int64_t> Reader::read_sparse(); \
  template DenseMatrix<Scalar> Reader::read_dense();
REPROSPARSE_IO_SCALARS(REPROSPARSE_IO_READERS)

}  // namespace reprosparse::io
