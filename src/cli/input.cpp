#include "cli/input.hpp"

#include <unistd.h>

#include <algorithm>
#include <complex>
#include <cstring>
#include <iostream>
#include <limits>

#include "cli/text.hpp"
#include "generators/generators.hpp"
#include "io/numbers.hpp"

namespace reprosparse::cli {
namespace {

template <class Matrix, class Values>
Sparse adopt(Matrix& from, Values values, ScalarKind scalar) {
  const bool wide = sizeof(from.columns[0]) == sizeof(std::int64_t);
  const auto entries = static_cast<std::int64_t>(values.size());
  Sparse a;
  a.rows = from.rows;
  a.cols = from.cols;
  a.offsets = {a.keep(std::move(from.offsets)), a.rows + 1, wide};
  a.columns = {a.keep(std::move(from.columns)), entries, wide};
  a.values = a.keep(std::move(values));
  a.num_values = entries;
  a.scalar = scalar;
  return a;
}

Sparse generate(const std::string& name, ScalarKind scalar, std::optional<Dense>& coordinates) {
  generators::Matrix a = generators::generate(name);
  if (const auto nodes = static_cast<std::int64_t>(a.coordinates.size() / 3); nodes > 0) {
    coordinates = Dense{{nullptr, nodes, 3, 3, 1}, {}};
    coordinates->data = coordinates->keep(std::move(a.coordinates));
  }
  if (scalar == ScalarKind::real64) {
    return adopt(a, std::move(a.values), scalar);
  }
  return with_scalar(scalar, [&](auto zero) {
    return adopt(a, std::vector<decltype(zero)>(a.values.begin(), a.values.end()), scalar);
  });
}

bool needs_wide_indices(const io::FileInfo& info) {
  return std::max({info.rows, info.cols, info.max_entries}) >
         std::numeric_limits<std::int32_t>::max();
}

template <class Index>
Sparse read(io::Reader& reader, ScalarKind scalar) {
  return with_scalar(scalar, [&](auto zero) {
    auto a = reader.read_sparse<decltype(zero), Index>();
    return adopt(a, std::move(a.values), scalar);
  });
}

template <class Real>
detail::Number parse_parts(const std::string& option, const std::string& text) {
  std::complex<Real> value;
  if (const char* fault = io::parse_complex(text, value)) {
    throw Error(option + " " + io::quoted(text) + " " + fault + " (a complex number reads 1.5-2i)");
  }
  detail::Number number;
  std::memcpy(number.bytes, &value, sizeof(value));
  return number;
}

}  // namespace

Input::Input(const std::string& name)
    : name_(name), progress_(std::cerr, "reading " + name.substr(name.rfind('/') + 1)) {
  if (generators::is_generator(name) && access(name.c_str(), F_OK) != 0) {
    return;
  }
  io::ReadOptions options;
  if (isatty(STDERR_FILENO) != 0) {
    options.progress = [this](std::uint64_t done, std::uint64_t size) {
      progress_.show(done, size);
    };
  }
  reader_.emplace(name == "-" ? "/dev/stdin" : name, options);
}

void Input::require_room(ScalarKind scalar, bool with_vectors) const {
  if (!reader_) {
    return;
  }
  const io::FileInfo& info = reader_->info();
  const double index = needs_wide_indices(info) ? sizeof(std::int64_t) : sizeof(std::int32_t);
  const auto value = static_cast<double>(size_of(scalar));
  const auto rows = static_cast<double>(info.rows);
  // SpGEMM keeps a few indices a row: the result's offsets, and counts of its work.
  const double besides =
      with_vectors ? (rows + static_cast<double>(info.cols)) * value : rows * 3 * index;
  // Each array is held on the host and on the back end.
  require_memory(
      name_ + ":" + std::to_string(info.size_line) + ": a product with a matrix of " +
          shape_text(info.rows, info.cols),
      2 * (rows * index + static_cast<double>(info.max_entries) * (index + value) + besides));
}

Sparse Input::load_sparse(ScalarKind scalar) {
  if (!reader_) {
    return generate(name_, scalar, coordinates_);
  }
  const bool wide = needs_wide_indices(reader_->info());
  progress_.restart();
  Sparse a = wide ? read<std::int64_t>(*reader_, scalar) : read<std::int32_t>(*reader_, scalar);
  progress_.erase();
  return a;
}

Dense Input::load_dense(ScalarKind scalar) {
  if (!reader_) {
    throw Error(name_ + " names a sparse matrix, but a file of dense values is needed here");
  }
  progress_.restart();
  const io::FileInfo& info = reader_->info();
  Dense x{{nullptr, info.rows, info.cols, 1, info.rows, scalar}, {}};
  x.data = with_scalar(
      scalar, [&](auto zero) { return x.keep(reader_->read_dense<decltype(zero)>().values); });
  progress_.erase();
  return x;
}

detail::Number parse_number(const std::string& option, const std::string& text, ScalarKind scalar) {
  return is_single(scalar) ? parse_parts<float>(option, text) : parse_parts<double>(option, text);
}

}  // namespace reprosparse::cli
