#include "harness/operands.hpp"

#include "generators/generators.hpp"
#include "harness/formats.hpp"

namespace reprosparse::perf {
namespace {

struct ArrayBytes {
  std::size_t offsets;
  std::size_t columns;
  std::size_t values;
};

ArrayBytes array_bytes(const Sparse& a) {
  const std::size_t height = a.format == Format::sliced_ell ? slice_rows : a.block;
  const std::size_t stored = static_cast<std::size_t>(a.nnz) + a.padding;
  return {((a.rows + height - 1) / height + 1) * sizeof(int),
          stored / a.block / a.block * sizeof(int), stored * size_of(a.scalar)};
}

}  // namespace

std::size_t bytes_of(const Sparse& a) {
  const ArrayBytes bytes = array_bytes(a);
  return bytes.offsets + bytes.columns + bytes.values;
}

std::size_t bytes_of(const Triplets& a) { return a.count * (2 * sizeof(int) + sizeof(double)); }

std::size_t bytes_of(const Dense& x) { return size_of(x.scalar) * x.rows * x.cols; }

Operands::Operands(const Workload& workload, std::shared_ptr<generators::Matrix> generated)
    : workload_(&workload) {
  const Inputs host = load_inputs(workload, std::move(generated));
  if (host.a.real) {
    a_ = place(host.a);
    b_ = host.b.real == host.a.real ? a_ : place(host.b);
  }
  x_ = arrays_.place(impl::default_spaces().back(), host.x.data(), host.x.size());
}

const PlacedMatrix& Operands::lower() {
  if (!lower_) {
    lower_ = place(lower_triangle(a_.host.view()));
  }
  return *lower_;
}

const PlacedMatrix& Operands::narrow() {
  if (!narrow_) {
    narrow_ = place(narrowed(a_.host));
  }
  return *narrow_;
}

const PlacedMatrix& Operands::dominant(bool lower) {
  if (dominant_.count(lower) == 0) {
    const HostMatrix whole = with_dominant_diagonal(a_.host);
    dominant_.emplace(lower, place(lower ? lower_triangle(whole.view()) : whole));
  }
  return dominant_.at(lower);
}

const PlacedMatrix& Operands::smoother() {
  if (!smoother_) {
    const auto x = generators::default_vector(a_.device.rows + diagonal_shift);
    smoother_ = place(perf::smoother(a_.host.view(), x.data() + diagonal_shift));
  }
  return *smoother_;
}

Sparse Operands::stored_as(Format format, bool transpose) {
  if (format == Format::csr && !transpose) {
    return a_.device;
  }
  const std::pair key(format, transpose);
  if (formats_.count(key) == 0) {
    HostMatrix host = a_.host;
    if (transpose) {
      if (!host_transpose_) {
        host_transpose_ = transposed(host);
      }
      host = *host_transpose_;
    }
    if (format != Format::csr) {
      host = format == Format::bsr ? in_blocks(host.view(), workload_->unknowns)
                                   : in_slices(host.view());
    }
    formats_.emplace(key, place(host).device);
  }
  return formats_.at(key);
}

PlacedMatrix Operands::place(const HostMatrix& host) {
  const impl::Space space = impl::default_spaces().back();
  Sparse a = host.view();
  const ArrayBytes bytes = array_bytes(a);
  a.offsets = static_cast<int*>(arrays_.place(space, a.offsets, bytes.offsets));
  a.columns = static_cast<int*>(arrays_.place(space, a.columns, bytes.columns));
  a.values = arrays_.place(space, a.values, bytes.values);
  return {host, a};
}

}  // namespace reprosparse::perf
