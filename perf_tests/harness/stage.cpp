#include "harness/stage.hpp"

#include <cmath>
#include <stdexcept>

#include "generators/generators.hpp"
#include "harness/device.hpp"
#include "harness/expected.hpp"
#include "harness/output.hpp"
#include "ours.hpp"

namespace reprosparse::perf {
namespace {

/// The first operation that has the same result.
Operation representative(Operation operation) {
  if (operation == Operation::spmv_oneshot) {
    return Operation::spmv;
  }
  return operation == Operation::spgemm_reuse ? Operation::spgemm : operation;
}

void check_dot(const double* x, const double* y, std::int64_t size, double found) {
  double sum = 0;
  double magnitude = 0;
  for (std::int64_t i = 0; i < size; ++i) {
    sum += x[i] * y[i];
    magnitude += std::abs(x[i] * y[i]);
  }
  if (!(std::abs(found - sum) <= 1e-13 * magnitude)) {
    throw std::runtime_error("wrong result");
  }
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
    problem_ = pose(a_, b_, x_.get());
    if (task.operation == Operation::dot) {
      products_ = workload.size;
      return;
    }
    if (task.makes_matrix()) {
      products_ = count_products(*host_.a.real, *host_.b.real);
    } else {
      products_ = std::int64_t{a_.nnz} * task.vectors;
      for (Dense* dense : {&problem_.x, &problem_.y}) {
        task_arrays_.push_back(allocate("ReproSparse::perf::vectors", bytes_of(*dense)));
        dense->data = task_arrays_.back().get();
      }
      fill_multivector(problem_.x, x_.get());
    }
    tolerance_.emplace(problem_);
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
  x_ = upload(host_.x.data(), host_.x.size());
}

Sparse Stage::upload_matrix(const Sparse& host) {
  const auto copy = [&](const void* array, std::size_t bytes) {
    return matrix_arrays_.emplace_back(upload(array, bytes)).get();
  };
  Sparse a = host;
  a.offsets = static_cast<int*>(copy(host.offsets, (host.rows + std::size_t{1}) * sizeof(int)));
  a.columns = static_cast<int*>(copy(host.columns, host.nnz * sizeof(int)));
  a.values = copy(host.values, host.nnz * size_of(host.scalar));
  return a;
}

Problem Stage::pose(const Sparse& a, const Sparse& b, void* x) const {
  Problem problem{task_->operation, a, {}, {}, {}};
  if (task_->operation == Operation::dot) {
    const auto size = static_cast<int>(workload_->size);
    problem.x = {size, 1, false, x};
    problem.y = {size, 1, false, static_cast<double*>(x) + size};
  } else if (task_->makes_matrix()) {
    problem.b = b;
  } else {
    problem.x = {a.cols, task_->vectors, task_->row_major, x, a.scalar};
    problem.y = {a.rows, task_->vectors, task_->row_major, nullptr, a.scalar};
    if (task_->operation == Operation::spmv_t) {
      std::swap(problem.x.rows, problem.y.rows);
    }
  }
  return problem;
}

void Stage::poison_output(Solver& solver) const {
  if (task_->operation == Operation::spgemm_reuse) {
    const Sparse c = solver.product();
    poison(c.values, c.nnz * size_of(c.scalar));
  } else if (!makes_matrix() && task_->operation != Operation::dot) {
    poison(problem_.y.data, bytes_of(problem_.y));
  }
}

std::uint64_t Stage::fingerprint(Solver& solver) const {
  if (task_->operation == Operation::dot) {
    return fingerprint_of(solver.dot());
  }
  return makes_matrix() ? fingerprint_of(solver.product()) : fingerprint_of(problem_.y);
}

void Stage::check_to_rounding(Solver& solver) const {
  if (!tolerance_) {
    const auto* x = reinterpret_cast<const double*>(host_.x.data());
    check_dot(x, x + workload_->size, workload_->size, solver.dot());
  } else if (makes_matrix()) {
    tolerance_->check(solver.product());
  } else {
    tolerance_->check(problem_.y);
  }
}

void Stage::check_bits(std::uint64_t found) {
  const std::pair key(representative(task_->operation), task_->vectors);
  if (expected_.count(key) == 0) {
    expected_[key] = expected_fingerprint(pose(host_.a.view(), host_.b.view(), host_.x.data()));
  }
  if (found != expected_[key]) {
    throw std::runtime_error("wrong bits: fingerprint " + hexadecimal(found) + ", expected " +
                             hexadecimal(expected_[key]));
  }
}

}  // namespace reprosparse::perf
