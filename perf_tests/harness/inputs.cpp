#include "harness/inputs.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstring>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include "generators/generators.hpp"
#include "generators/parallel.hpp"
#include "harness/formats.hpp"
#include "reprosparse/io.hpp"

namespace reprosparse::perf {
namespace {

using generators::Matrix;

bool is_complex(Scalar scalar) {
  return scalar == Scalar::complex32 || scalar == Scalar::complex64;
}

/// `count` scalars, whose real and imaginary parts are `part(0)`, `part(1)` and so on.
template <class Part>
Bytes make_values(Scalar scalar, std::int64_t count, const Part& part) {
  Bytes bytes(count * size_of(scalar));
  const bool single = scalar == Scalar::real32 || scalar == Scalar::complex32;
  generators::for_each(is_complex(scalar) ? 2 * count : count, generators::element_grain,
                       [&](std::int64_t k) {
                         if (single) {
                           reinterpret_cast<float*>(bytes.data())[k] = static_cast<float>(part(k));
                         } else {
                           reinterpret_cast<double*>(bytes.data())[k] = part(k);
                         }
                       });
  return bytes;
}

HostMatrix converted(std::shared_ptr<Matrix> real, Scalar scalar) {
  HostMatrix a{std::move(real), scalar};
  if (scalar != Scalar::real64) {
    const auto& values = a.real->values;
    const std::int64_t nnz = a.real->nnz();
    a.other_values = std::make_shared<Bytes>(
        make_values(scalar, nnz, [&](std::int64_t k) { return values[k < nnz ? k : k - nnz]; }));
  }
  return a;
}

template <class T>
HostMatrix read_file(const std::string& path) {
  const io::SparseMatrix<T> file = io::read_sparse<T>(path);
  if (file.values.empty()) {
    throw std::runtime_error(path + " has no entries");
  }
  HostMatrix a{std::make_shared<Matrix>()};
  a.real->rows = file.rows;
  a.real->cols = file.cols;
  a.real->offsets.assign(file.offsets.begin(), file.offsets.end());
  a.real->columns.assign(file.columns.begin(), file.columns.end());
  if constexpr (std::is_same_v<T, double>) {
    a.real->values.assign(file.values.begin(), file.values.end());
  } else {
    a.scalar = Scalar::complex64;
    a.other_values = std::make_shared<Bytes>(file.values.size() * sizeof(T));
    std::memcpy(a.other_values->data(), file.values.data(), a.other_values->size());
  }
  return a;
}

HostMatrix tiled(const Workload& workload) {
  const std::shared_ptr<Matrix> block = read_file<double>(workload.a).real;
  // A copy keeps 99% of the indices. An entry needs two of them, and a product three.
  const double each = workload.source == Source::tiled_to_entries
                          ? 0.98 * static_cast<double>(block->nnz())
                          : 0.97 * static_cast<double>(count_products(*block, *block));
  const double copies = std::ceil(static_cast<double>(workload.size) / std::max(each, 1.0));
  return {std::make_shared<Matrix>(tile(*block, static_cast<std::int64_t>(copies)))};
}

Bytes make_x(const Workload& workload, std::int64_t size) {
  const auto x = generators::default_vector(is_complex(workload.scalar) ? 2 * size : size);
  // A Laplacian cancels all but the last 8 digits of this vector.
  constexpr double ripple = 1e-8;
  return make_values(workload.scalar, size, [&](std::int64_t k) {
    return workload.nearly_constant_x ? 1 + ripple * x[k] : x[k];
  });
}

}  // namespace

Sparse HostMatrix::view() const {
  if (!real) {
    return {};
  }
  return {static_cast<int>(real->rows * block),
          static_cast<int>(real->cols * block),
          static_cast<int>(real->nnz() * block * block - padding),
          real->offsets.data(),
          real->columns.data(),
          other_values ? static_cast<void*>(other_values->data()) : real->values.data(),
          scalar,
          format,
          block,
          padding};
}

Inputs load_inputs(const Workload& workload, std::shared_ptr<Matrix> generated) {
  const auto generate = [](const std::string& name) {
    return std::make_shared<Matrix>(generators::generate(name));
  };
  Inputs in;
  switch (workload.source) {
    case Source::vectors:
      in.x = make_x(workload, 2 * workload.size);
      return in;
    case Source::generator:
      in.a = converted(generated ? std::move(generated) : generate(workload.a), workload.scalar);
      in.b = workload.b.empty() ? in.a : converted(generate(workload.b), workload.scalar);
      break;
    case Source::file:
      in.a = is_complex(workload.scalar) ? read_file<std::complex<double>>(workload.a)
                                         : read_file<double>(workload.a);
      in.b = in.a.real->rows == in.a.real->cols ? in.a : transposed(in.a);
      break;
    case Source::tiled_to_entries:
    case Source::tiled_to_products:
      in.a = in.b = tiled(workload);
      break;
  }
  in.x = make_x(workload, std::max(in.a.real->rows, in.a.real->cols) + most_vectors);
  return in;
}

}  // namespace reprosparse::perf
