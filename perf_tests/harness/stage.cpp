#include "harness/stage.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "generators/generators.hpp"
#include "harness/device.hpp"
#include "harness/output.hpp"
#include "ours.hpp"

namespace reprosparse::perf {
namespace {

impl::Space device() { return impl::default_spaces().back(); }

std::vector<double> downloaded(const Dense& z) {
  return impl::download<double>(device(), z.data, z.rows);
}

}  // namespace

std::size_t bytes_of(const Sparse& a) {
  return (a.rows + std::size_t{1}) * sizeof(int) + a.nnz * (sizeof(int) + size_of(a.scalar));
}

std::size_t bytes_of(const Dense& x) { return size_of(x.scalar) * x.rows * x.cols; }

void Stage::set(const Workload& workload, const Task& task) {
  if (&workload != workload_) {
    try {
      load(workload);
    } catch (const std::exception& error) {
      load_error_ = error.what();
    }
  }
  if (!load_error_.empty()) {
    throw std::runtime_error(load_error_);
  }
  if (&task == task_) {
    return;
  }

  tolerance_.reset();
  task_arrays_.clear();
  task_ = &task;
  try {
    const OperationInfo& operation = info(task.operation);
    problem_ = {task.operation, a_, {}, {}, {}};
    if (operation.form == Form::product) {
      problem_.b = b_;
      products_ = count_products(*host_.a.real, *host_.b.real);
    } else if (operation.form == Form::addition) {
      if (!host_lower_.real) {
        host_lower_ = lower_triangle(host_.a.view());
        lower_ = upload_matrix(host_lower_.view());
      }
      problem_.b = lower_;
      products_ = std::int64_t{a_.nnz} + lower_.nnz;
    } else {
      add_vectors();
    }
    if (!operation.is_dense()) {
      tolerance_.emplace(problem_);
    }
  } catch (const std::exception&) {
    task_ = nullptr;
    throw;
  }
}

void Stage::load(const Workload& workload) {
  const bool same_matrix =
      workload_ != nullptr && workload.source == Source::generator && workload.a == workload_->a;
  const auto generated = same_matrix ? host_.a.real : nullptr;
  *this = Stage();
  workload_ = &workload;
  host_ = load_inputs(workload, generated);
  if (host_.a.real) {
    a_ = upload_matrix(host_.a.view());
    b_ = host_.b.real == host_.a.real ? a_ : upload_matrix(host_.b.view());
  }
  x_ = arrays_.place(device(), host_.x.data(), host_.x.size());
}

Sparse Stage::upload_matrix(const Sparse& host) {
  Sparse a = host;
  a.offsets = static_cast<int*>(
      arrays_.place(device(), host.offsets, (host.rows + std::size_t{1}) * sizeof(int)));
  a.columns = static_cast<int*>(arrays_.place(device(), host.columns, host.nnz * sizeof(int)));
  a.values = arrays_.place(device(), host.values, host.nnz * size_of(host.scalar));
  return a;
}

Dense Stage::with_array(Dense x) {
  x.data = task_arrays_.emplace_back(allocate("ReproSparse::perf::vectors", bytes_of(x))).get();
  return x;
}

void Stage::add_vectors() {
  const Operation operation = task_->operation;
  const int columns = task_->vectors;
  if (info(operation).is_dense()) {
    const auto rows = static_cast<int>(workload_->size / columns);
    problem_.x = {rows, columns, false, x_};
    problem_.y = {operation == Operation::gemv ? columns : rows, 1, false,
                  static_cast<double*>(x_) + workload_->size};
    problem_.z = with_array({info(operation).form == Form::by_columns ? columns : rows});
    products_ = std::int64_t{rows} * columns;
    return;
  }
  const bool transposes = operation == Operation::spmv_t;
  problem_.x =
      with_array({transposes ? a_.rows : a_.cols, columns, task_->row_major, nullptr, a_.scalar});
  problem_.y =
      with_array({transposes ? a_.cols : a_.rows, columns, task_->row_major, nullptr, a_.scalar});
  fill_multivector(problem_.x, x_);
  products_ = std::int64_t{a_.nnz} * columns;
}

Problem Stage::on_host(impl::OwnedDense& arrays) const {
  Problem host = problem_;
  const OperationInfo& operation = info(host.operation);
  host.operation = operation.like;
  host.a = host_.a.view();
  host.b = (operation.form == Form::addition ? host_lower_ : host_.b).view();
  if (operation.form == Form::in_place) {
    host.z.data = host.y.data;
  }
  for (Dense* dense : {&host.x, &host.y, &host.z}) {
    const std::size_t bytes = bytes_of(*dense);
    void* const copy = arrays.keep(Bytes(bytes));
    device().backend->download(device(), copy, dense->data, bytes);
    dense->data = copy;
  }
  // The host must compute its own result.
  if (operation.form != Form::in_place) {
    const Dense& output = operation.is_dense() ? host.z : host.y;
    std::fill_n(static_cast<char*>(output.data), bytes_of(output), 0x7e);
  }
  return host;
}

void Stage::poison_output(Solver& solver) const {
  if (reuses_matrix(task_->operation)) {
    const Sparse c = solver.product();
    poison(c.values, c.nnz * size_of(c.scalar));
  } else if (!makes_matrix()) {
    const Dense& output = info(task_->operation).is_dense() ? problem_.z : problem_.y;
    poison(output.data, bytes_of(output));
    reset_output();
  }
}

void Stage::reset_output() const {
  if (info(task_->operation).form == Form::in_place) {
    copy_on_device(problem_.z.data, problem_.y.data, bytes_of(problem_.z));
  }
}

std::uint64_t Stage::fingerprint(Solver& solver) const {
  solver.publish();
  if (makes_matrix()) {
    return fingerprint_of(solver.product());
  }
  return fingerprint_of(info(task_->operation).is_dense() ? problem_.z : problem_.y);
}

void Stage::check_to_rounding(Solver& solver) {
  if (tolerance_) {
    return makes_matrix() ? tolerance_->check(solver.product()) : tolerance_->check(problem_.y);
  }
  solver.publish();
  impl::OwnedDense arrays;
  const Problem host = on_host(arrays);
  expected_[{host.operation, task_->vectors}] = fingerprint_on_host(host);
  const auto* const expected = static_cast<const double*>(host.z.data);
  const std::vector<double> found = downloaded(problem_.z);
  // The entries are below 1, so this leaves room for the rounding of another order of a sum's
  // terms.
  const double terms = static_cast<double>(products_) / host.z.rows;
  for (int i = 0; i < host.z.rows; ++i) {
    if (!(std::abs(found[i] - expected[i]) <= 1e-13 * std::max(terms, std::abs(expected[i])))) {
      throw std::runtime_error("wrong result, first in row " + std::to_string(i));
    }
  }
}

void Stage::check_bits(std::uint64_t found) {
  const std::pair key(info(task_->operation).like, task_->vectors);
  if (expected_.count(key) == 0) {
    impl::OwnedDense arrays;
    expected_[key] = fingerprint_on_host(on_host(arrays));
  }
  if (found != expected_[key]) {
    throw std::runtime_error("wrong bits: fingerprint " + hexadecimal(found) + ", expected " +
                             hexadecimal(expected_[key]));
  }
}

}  // namespace reprosparse::perf
