#include "cli/arrays.hpp"

#include <algorithm>

#include "generators/generators.hpp"
#include "impl/backend.hpp"
#include "io/memory.hpp"
#include "reprosparse/io.hpp"

namespace reprosparse::cli {
namespace {

std::size_t index_bytes(bool wide) { return wide ? sizeof(std::int64_t) : sizeof(std::int32_t); }

void copy(Space space, void* to, const void* from, std::size_t bytes) {
  if (bytes > 0) {
    space.backend->copy(space, to, from, bytes);
  }
}

/// Gives `owner` an array on the back end, with a copy of `host` in it unless that is null.
template <class Owner>
void* add_array(Space space, Owner& owner, const char* label, std::int64_t count,
                std::size_t element_bytes, const void* host) {
  const std::size_t bytes = static_cast<std::size_t>(count) * element_bytes;
  const impl::Buffer buffer = space.backend->allocate(space, label, bytes, impl::Lifetime::plan);
  owner.owners.push_back(buffer.memory);
  if (host != nullptr) {
    copy(space, buffer.memory.get(), host, bytes);
  }
  return buffer.memory.get();
}

Sparse place(Space space, const detail::Matrix& host) {
  Sparse a{host, {}};
  a.offsets.data = add_array(space, a, "ReproSparse::program::offsets", a.offsets.size,
                             index_bytes(a.offsets.wide), host.offsets.data);
  a.columns.data = add_array(space, a, "ReproSparse::program::columns", a.columns.size,
                             index_bytes(a.columns.wide), host.columns.data);
  a.values = add_array(space, a, "ReproSparse::program::values", a.num_values, bytes_of(a.scalar),
                       host.values);
  return a;
}

template <class T>
std::vector<T> download(Space space, const void* data, std::int64_t count) {
  std::vector<T> host(static_cast<std::size_t>(count));
  copy(space, host.data(), data, host.size() * sizeof(T));
  return host;
}

template <class Scalar, class Index>
void save_as(Space space, const Sparse& a, const std::string& path) {
  io::write(path, io::SparseMatrix<Scalar, Index>{
                      a.rows, a.cols, download<Index>(space, a.offsets.data, a.offsets.size),
                      download<Index>(space, a.columns.data, a.columns.size),
                      download<Scalar>(space, a.values, a.num_values)});
}

double matrix_bytes(const detail::Matrix& a) {
  return static_cast<double>(a.offsets.size + a.columns.size) *
             static_cast<double>(index_bytes(a.offsets.wide)) +
         static_cast<double>(a.num_values) * static_cast<double>(bytes_of(a.scalar));
}

bool is_host(Space space) { return space.backend->info(space).lanes == 0; }

}  // namespace

void require_memory(const std::string& what, double bytes) {
  if (bytes > static_cast<double>(io::usable_memory())) {
    throw Error(what + " " + io::describe_shortage(bytes, io::usable_memory()));
  }
}

Dense zeros(ScalarKind scalar, std::int64_t rows, std::int64_t cols) {
  Dense x{{nullptr, rows, cols, 1, rows, scalar}, {}};
  x.data = x.keep(std::vector<std::byte>(static_cast<std::size_t>(rows * cols) * bytes_of(scalar)));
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
  if (is_host(space)) {
    require_memory("the result, with " + std::to_string(entries) + " entries,",
                   matrix_bytes(shape));
  }
  return place(space, shape);
}

Sparse upload(Space space, const Sparse& host) { return place(space, host); }

Dense upload(Space space, const Dense& host) {
  Dense x{static_cast<const detail::Dense&>(host), {}};
  x.data = add_array(space, x, "ReproSparse::program::vector", x.rows * x.cols, bytes_of(x.scalar),
                     host.data);
  return x;
}

void save(Space space, const Sparse& matrix, const std::string& path) {
  require_memory("writing " + path, matrix_bytes(matrix) * (is_host(space) ? 2 : 1));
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
