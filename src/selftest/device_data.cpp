#include "selftest/device_data.hpp"

#include <algorithm>
#include <cstring>
#include <string>

namespace reprosparse::checking {
namespace {

constexpr double filler = -0x1.234p77;
/// Far out of range, so that using it as a column faults.
constexpr Index filler_index = -777'777'777;

using impl::parts_of;
using impl::size_of;

template <class Stored, class T>
void write_as(Space space, void* to, const std::vector<T>& numbers) {
  std::vector<Stored> stored(numbers.size());
  std::transform(numbers.begin(), numbers.end(), stored.begin(),
                 [](T number) { return static_cast<Stored>(number); });
  space.backend->upload(space, to, stored.data(), stored.size() * sizeof(Stored));
}

template <class Stored, class T>
std::vector<T> read_as(Space space, const void* from, Index count) {
  const std::vector<Stored> stored = impl::download<Stored>(space, from, count);
  return {stored.begin(), stored.end()};
}

void write_values(Space space, ScalarKind scalar, void* to, const Vector& values) {
  std::vector<double> reals;
  reals.reserve(values.size() * parts_of(scalar));
  for (const Value& value : values) {
    reals.push_back(value.re);
    if (is_complex(scalar)) {
      reals.push_back(value.im);
    }
  }
  is_single(scalar) ? write_as<float>(space, to, reals) : write_as<double>(space, to, reals);
}

Vector read_values(Space space, ScalarKind scalar, const void* from, Index count) {
  const std::vector<double> reals =
      is_single(scalar) ? read_as<float, double>(space, from, count * parts_of(scalar))
                        : read_as<double, double>(space, from, count * parts_of(scalar));
  Vector values(count);
  for (Index k = 0; k < count; ++k) {
    values[k] = is_complex(scalar) ? Value(reals[2 * k], reals[2 * k + 1]) : Value(reals[k]);
  }
  return values;
}

void set_strides(detail::Dense& x, Layout layout) {
  const Index padding = layout == Layout::left || layout == Layout::right ? 0 : 3;
  if (layout == Layout::right || layout == Layout::padded_right) {
    x.row_stride = x.cols + padding;
    x.col_stride = 1;
  } else {
    x.row_stride = layout == Layout::strided ? 2 : 1;
    x.col_stride = x.rows * x.row_stride + padding;
  }
}

}  // namespace

detail::Number to_number(ScalarKind scalar, Value value) {
  detail::Number number;
  const float singles[] = {static_cast<float>(value.re), static_cast<float>(value.im)};
  const void* source = is_single(scalar) ? static_cast<const void*>(singles) : &value;
  std::memcpy(number.bytes, source, size_of(scalar));
  return number;
}

Value from_number(ScalarKind scalar, const detail::Number& number) {
  float singles[2] = {};
  double doubles[2] = {};
  void* destination = is_single(scalar) ? static_cast<void*>(singles) : doubles;
  std::memcpy(destination, number.bytes, size_of(scalar));
  return is_single(scalar) ? Value(singles[0], singles[1]) : Value(doubles[0], doubles[1]);
}

void write_indices(Space space, const detail::IndexArray& array,
                   const std::vector<Index>& indices) {
  array.wide ? write_as<std::int64_t>(space, array.data, indices)
             : write_as<std::int32_t>(space, array.data, indices);
}

std::vector<Index> read_indices(Space space, const detail::IndexArray& array) {
  if (array.is_unsigned && !array.wide) {
    return read_as<std::uint32_t, Index>(space, array.data, array.size);
  }
  return array.wide ? read_as<std::int64_t, Index>(space, array.data, array.size)
                    : read_as<std::int32_t, Index>(space, array.data, array.size);
}

void DeviceMatrix::allocate(Index offsets, Index nnz, const Storage& storage) {
  raw_.offsets = {nullptr, offsets, storage.wide_offsets, storage.unsigned_indices};
  raw_.columns = {nullptr, nnz, storage.wide_columns, storage.unsigned_indices};
  raw_.block_rows = storage.block_rows;
  raw_.block_cols = storage.block_cols;
  raw_.num_values = nnz * impl::block_entries(raw_);
  raw_ = impl::upload(space_, raw_, storage.misaligned);
}

DeviceMatrix::DeviceMatrix(const Target& target, const HostMatrix& a, const Storage& storage)
    : space_(target.space),
      raw_{{length(a.rows), a.cols, {}, {}, nullptr, 0, target.scalar}, {}},
      lead_(storage.lead),
      spare_(storage.spare) {
  std::vector<Index> offsets{lead_};
  std::vector<Index> columns(lead_, filler_index);
  for (Index i = 0; i < length(a.rows); i += storage.block_rows) {
    for (Index k = 0; k < length(a.rows[i]); k += storage.block_cols) {
      columns.push_back(a.rows[i][k].column / storage.block_cols);
    }
    offsets.push_back(length(columns));
  }
  columns.insert(columns.end(), spare_, filler_index);
  allocate(length(offsets), length(columns), storage);
  write_indices(space_, raw_.offsets, offsets);
  write_indices(space_, raw_.columns, columns);
  set_values(a);
}

DeviceMatrix::DeviceMatrix(const Target& target, const HostCoo& a, const Storage& storage)
    : space_(target.space), raw_{{a.rows, a.cols, {}, {}, nullptr, 0, target.scalar}, {}} {
  std::vector<Index> rows;
  std::vector<Index> columns;
  for (const Triplet& entry : a.entries) {
    rows.push_back(entry.row);
    columns.push_back(entry.column);
  }
  allocate(length(rows), length(columns), storage);
  write_indices(space_, raw_.offsets, rows);
  write_indices(space_, raw_.columns, columns);
  set_values(a);
}

DeviceMatrix::DeviceMatrix(const Target& target, Index rows, Index cols, Index nnz,
                           const Storage& storage)
    : space_(target.space),
      raw_{{rows, cols, {}, {}, nullptr, 0, target.scalar}, {}},
      spare_(storage.spare) {
  allocate(rows / storage.block_rows + 1, nnz + spare_, storage);
  write_indices(space_, raw_.offsets, std::vector<Index>(raw_.offsets.size, filler_index));
  write_indices(space_, raw_.columns, std::vector<Index>(nnz + spare_, filler_index));
  spoil_values();
}

void DeviceMatrix::set_values(const HostMatrix& a) const {
  Vector values(lead_ * impl::block_entries(raw_), {filler, filler});
  values.reserve(raw_.num_values);
  for (Index first = 0; first < length(a.rows); first += raw_.block_rows) {
    for (Index block = 0; block < length(a.rows[first]); block += raw_.block_cols) {
      for (Index i = first; i < first + raw_.block_rows; ++i) {
        for (Index k = block; k < block + raw_.block_cols; ++k) {
          values.push_back(a.rows[i][k].value);
        }
      }
    }
  }
  values.resize(raw_.num_values, {filler, filler});
  write_values(space_, raw_.scalar, raw_.values, values);
}

void DeviceMatrix::set_values(const HostCoo& a) const {
  Vector values(a.entries.size());
  std::transform(a.entries.begin(), a.entries.end(), values.begin(),
                 [](const Triplet& entry) { return entry.value; });
  write_values(space_, raw_.scalar, raw_.values, values);
}

void DeviceMatrix::spoil_values() const {
  write_values(space_, raw_.scalar, raw_.values, Vector(raw_.num_values, {filler, filler}));
}

HostMatrix DeviceMatrix::download() const {
  const std::vector<Index> offsets = read_indices(space_, raw_.offsets);
  const std::vector<Index> columns = read_indices(space_, raw_.columns);
  const Vector values = read_values(space_, raw_.scalar, raw_.values, raw_.num_values);
  const Index end = length(columns) - spare_;
  if (offsets.front() != lead_ || offsets.back() != end ||
      !std::is_sorted(offsets.begin(), offsets.end())) {
    throw Mismatch("the result's offsets do not rise from " + std::to_string(lead_) + " to " +
                   std::to_string(end));
  }
  for (Index k = end; k < length(columns); ++k) {
    if (static_cast<std::int32_t>(columns[k]) != filler_index ||
        values[k * impl::block_entries(raw_)].re != filler) {
      throw Mismatch("the spare entry " + std::to_string(k) + " was written");
    }
  }
  HostMatrix a{raw_.cols, std::vector<Row>(raw_.rows)};
  for (Index i = 0; i < raw_.rows; ++i) {
    const Index block_row = i / raw_.block_rows;
    for (Index k = offsets[block_row]; k < offsets[block_row + 1]; ++k) {
      const Index first = (k * raw_.block_rows + i % raw_.block_rows) * raw_.block_cols;
      for (Index c = 0; c < raw_.block_cols; ++c) {
        a.rows[i].push_back({columns[k] * raw_.block_cols + c, values[first + c]});
      }
    }
  }
  return a;
}

std::vector<unsigned char> DeviceMatrix::bytes() const {
  std::vector<unsigned char> all;
  const auto append = [&](const void* array, std::size_t size) {
    const auto part = impl::download<unsigned char>(space_, array, static_cast<Index>(size));
    all.insert(all.end(), part.begin(), part.end());
  };
  append(raw_.offsets.data, impl::bytes_of(raw_.offsets));
  append(raw_.columns.data, impl::bytes_of(raw_.columns));
  append(raw_.values, raw_.num_values * size_of(raw_.scalar));
  return all;
}

DeviceVectors::DeviceVectors(const Target& target, const Vectors& x, const Storage& storage)
    : space_(target.space),
      raw_{{nullptr, x.empty() ? 0 : length(x.front()), length(x), 1, 0, target.scalar}, {}} {
  set_strides(raw_, storage.layout);
  Vector values(impl::span_of(raw_), filler);
  for (Index v = 0; v < raw_.cols; ++v) {
    for (Index i = 0; i < raw_.rows; ++i) {
      values[i * raw_.row_stride + v * raw_.col_stride] = x[v][i];
    }
  }
  raw_ = impl::upload(space_, raw_, storage.misaligned);
  write_values(space_, raw_.scalar, raw_.data, values);
}

Vectors DeviceVectors::download() const {
  Vector values = read_values(space_, raw_.scalar, raw_.data, impl::span_of(raw_));
  Vectors x(raw_.cols, Vector(raw_.rows));
  for (Index v = 0; v < raw_.cols; ++v) {
    for (Index i = 0; i < raw_.rows; ++i) {
      Value& slot = values[i * raw_.row_stride + v * raw_.col_stride];
      x[v][i] = slot;
      slot = filler;
    }
  }
  require_same("the padding of a multivector", {values},
               Vectors{Vector(impl::span_of(raw_), filler)});
  return x;
}

}  // namespace reprosparse::checking
