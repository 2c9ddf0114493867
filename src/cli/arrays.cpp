#include "cli/arrays.hpp"

#include <algorithm>

#include "generators/generators.hpp"
#include "io/memory.hpp"
#include "reprosparse/io.hpp"

namespace reprosparse::cli {
namespace {

using impl::download;

template <class Scalar, class Index>
void save_as(Space space, const Sparse& a, const std::string& path) {
  io::write(path, io::SparseMatrix<Scalar, Index>{
                      a.rows, a.cols, download<Index>(space, a.offsets.data, a.offsets.size),
                      download<Index>(space, a.columns.data, a.columns.size),
                      download<Scalar>(space, a.values, a.num_values)});
}

double matrix_bytes(const detail::Matrix& a) {
  const double index = a.offsets.wide ? sizeof(std::int64_t) : sizeof(std::int32_t);
  return static_cast<double>(a.offsets.size + a.columns.size) * index +
         static_cast<double>(a.num_values) * static_cast<double>(size_of(a.scalar));
}

}  // namespace

void require_memory(const std::string& what, double bytes) {
  if (bytes > static_cast<double>(io::usable_memory())) {
    throw Error(what + " " + io::describe_shortage(bytes, io::usable_memory()));
  }
}

Dense zeros(ScalarKind scalar, std::int64_t rows, std::int64_t cols) {
  Dense x{{nullptr, rows, cols, 1, rows, scalar}, {}};
  x.data = x.keep(std::vector<std::byte>(static_cast<std::size_t>(rows * cols) * size_of(scalar)));
  return x;
}

Dense default_x(ScalarKind scalar, std::int64_t rows) {
  Dense x{{nullptr, rows, 1, 1, rows, scalar}, {}};
  auto parts = generators::default_vector(is_complex(scalar) ? 2 * rows : rows);
  x.data = is_single(scalar) ? x.keep(std::vector<float>(parts.begin(), parts.end()))
                             : x.keep(std::move(parts));
  return x;
}

Sparse allocate(Space space, ScalarKind scalar, std::int64_t rows, std::int64_t cols,
                std::int64_t entries) {
  const bool wide = std::max({rows, cols, entries}) > impl::largest_int32;
  const detail::Matrix shape{
      rows, cols, {nullptr, rows + 1, wide}, {nullptr, entries, wide}, nullptr, entries, scalar};
  if (space.backend->is_host()) {
    require_memory("the result, with " + std::to_string(entries) + " entries,",
                   matrix_bytes(shape));
  }
  return upload(space, shape);
}

void save(Space space, const Sparse& matrix, const std::string& path) {
  require_memory("writing " + path, matrix_bytes(matrix) * (space.backend->is_host() ? 2 : 1));
  with_scalar(matrix.scalar, [&](auto zero) {
    if (matrix.offsets.wide) {
      save_as<decltype(zero), std::int64_t>(space, matrix, path);
    } else {
      save_as<decltype(zero), std::int32_t>(space, matrix, path);
    }
  });
}

void save(Space space, const Dense& matrix, const std::string& path) {
  with_scalar(matrix.scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    io::write(path, io::DenseMatrix<Scalar>{
                        matrix.rows, matrix.cols,
                        download<Scalar>(space, matrix.data, matrix.rows * matrix.cols)});
  });
}

}  // namespace reprosparse::cli
