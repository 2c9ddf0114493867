#include "harness/stage.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "generators/generators.hpp"
#include "harness/device.hpp"
#include "harness/output.hpp"
#include "impl/checks/arguments.hpp"
#include "impl/launch/indices.hpp"
#include "ours.hpp"

namespace reprosparse::perf {
namespace {

impl::Space device() { return impl::default_spaces().back(); }

std::vector<double> downloaded(const Dense& z) {
  return impl::download<double>(device(), z.data, z.rows);
}

const PlacedMatrix& matrix_for(Operands& operands, Operation operation) {
  if (info(operation).is_sweep()) {
    return operands.dominant(info(operation).form == Form::substitution);
  }
  return operation == Operation::spmv_mixed ? operands.narrow() : operands.a();
}

/// The sum of the squares of b - A x, on the host.
double squared_residual(const Sparse& a, const double* b, const double* x) {
  double sum = 0;
  for (int i = 0; i < a.rows; ++i) {
    double residual = b[i];
    for (int k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
      residual -= static_cast<const double*>(a.values)[k] * x[a.columns[k]];
    }
    sum += residual * residual;
  }
  return sum;
}

}  // namespace

Stage::Stage(Operands& operands, const Task& task)
    : operands_(operands),
      task_(task),
      a_(matrix_for(operands, task.operation)),
      problem_{task.operation, a_.device, {}, {}, {}} {
  const OperationInfo& operation = info(task.operation);
  if (operation.is_dense()) {
    add_dense_operands();
    return;
  }
  if (operation.is_sweep()) {
    add_sweep_vectors();
    return;
  }
  if (operation.form == Form::system) {
    add_system_vectors();
    return;
  }
  if (operation.form == Form::product) {
    b_ = operands.b();
    products_ = count_products(*a_.host.real, *b_.host.real);
    if (task.operation == Operation::jacobi) {
      problem_.diagonal = {a_.device.rows, 1, false,
                           static_cast<double*>(operands.x()) + Operands::diagonal_shift};
    }
  } else if (operation.form == Form::rearranged) {
    products_ = a_.device.nnz;
    if (task.operation == Operation::assemble) {
      add_triplets();
    }
  } else if (operation.form == Form::digest) {
    problem_.z = with_array({1});
    return;
  } else if (operation.form == Form::addition) {
    b_ = operands.lower();
    products_ = std::int64_t{a_.device.nnz} + b_.device.nnz;
  } else {
    add_spmv_vectors();
  }
  problem_.b = b_.device;
  tolerance_.emplace(problem_);
}

Problem Stage::problem_for(const Variant& variant) const {
  Problem problem = problem_;
  const Format format = task_.operation == Operation::bsr_spmv ? Format::bsr : variant.format;
  if (format != Format::csr || variant.stores_transpose) {
    problem.a = operands_.stored_as(format, variant.stores_transpose);
  }
  if (variant.stores_transpose) {
    problem.operation = Operation::spmv;
  }
  if (operation_for(variant, task_.operation) != task_.operation) {
    problem.operation = Operation::spgemm;
    problem.a = operands_.smoother().device;
  }
  return problem;
}

Dense Stage::with_array(Dense x) {
  x.data = arrays_.emplace_back(allocate("ReproSparse::perf::vectors", bytes_of(x))).get();
  return x;
}

void Stage::add_triplets() {
  triplets_ = in_triplets(a_.host.view());
  const auto place = [&](auto& array) {
    return static_cast<decltype(array.data())>(
        placed_triplets_.place(device(), array.data(), array.size() * sizeof(array[0])));
  };
  problem_.triplets = {static_cast<int>(triplets_.rows.size()), place(triplets_.rows),
                       place(triplets_.columns), place(triplets_.values)};
}

void Stage::add_dense_operands() {
  const std::int64_t size = operands_.workload().size;
  const int columns = task_.vectors;
  const auto rows = static_cast<int>(size / columns);
  problem_.x = {rows, columns, false, operands_.x()};
  problem_.y = {task_.operation == Operation::gemv ? columns : rows, 1, false,
                static_cast<double*>(operands_.x()) + size};
  problem_.z = with_array({info(task_.operation).form == Form::by_columns ? columns : rows});
  products_ = std::int64_t{rows} * columns;
}

void Stage::add_sweep_vectors() {
  const Form form = info(task_.operation).form;
  const Sparse& a = a_.device;
  auto* const x = static_cast<double*>(operands_.x());
  if (form == Form::factors) {
    problem_.y = {a.nnz, 1, false, a.values};
  } else {
    problem_.rhs = {a.rows, 1, false, x};
    problem_.y = form == Form::relaxation ? Dense{a.rows, 1, false, x + 1} : Dense{};
  }
  problem_.z = with_array({form == Form::factors ? a.nnz : a.rows});
  products_ = std::int64_t{a.nnz} * (form == Form::relaxation ? 2 : 1);
}

void Stage::add_system_vectors() {
  const int rows = a_.device.rows;
  problem_.rhs = {rows, 1, false, operands_.x()};
  problem_.y = with_array({rows});
  problem_.z = with_array({rows});
  impl::fill_indices(device(), {problem_.y.data, true}, rows, 0);
  if (const auto& xyz = a_.host.real->coordinates; operands_.workload().unknowns > 1) {
    problem_.x = with_array({static_cast<int>(xyz.size() / 3), 3, true});
    device().backend->upload(device(), problem_.x.data, xyz.data(), bytes_of(problem_.x));
  }
}

void Stage::add_spmv_vectors() {
  const Operation operation = task_.operation;
  const Sparse& a = a_.device;
  const Scalar scalar = operands_.workload().scalar;
  const auto vectors = [&](int rows) {
    return with_array({rows, task_.vectors, task_.row_major, nullptr, scalar});
  };
  const auto input = [&](int rows, std::size_t shift) {
    const Dense x = vectors(rows);
    fill_multivector(x, static_cast<char*>(operands_.x()) + shift * size_of(scalar));
    return x;
  };
  const bool transposes = operation == Operation::spmv_t;
  problem_.x = input(transposes ? a.rows : a.cols, 0);
  problem_.y = vectors(transposes ? a.cols : a.rows);
  if (operation == Operation::spmv_residual || operation == Operation::spmv_update) {
    problem_.rhs = input(a.rows, 1);
  }
  if (operation == Operation::spmv_update) {
    problem_.diagonal = input(a.rows, 2);
  } else if (operation == Operation::spmv_dot) {
    problem_.z = vectors(1);
  }
  products_ = std::int64_t{a.nnz} * task_.vectors;
}

Problem Stage::on_host(impl::OwnedDense& arrays) const {
  Problem host = problem_;
  const OperationInfo& operation = info(host.operation);
  host.operation = operation.like;
  host.a = a_.host.view();
  host.b = b_.host.view();
  host.triplets = {problem_.triplets.count, triplets_.rows.data(), triplets_.columns.data(),
                   triplets_.values.data()};
  if (operation.starts_from_y()) {
    host.z.data = host.y.data;
  }
  for (Dense* dense : {&host.x, &host.y, &host.z, &host.rhs, &host.diagonal}) {
    const std::size_t bytes = bytes_of(*dense);
    void* const copy = arrays.keep(Bytes(bytes));
    device().backend->download(device(), copy, dense->data, bytes);
    dense->data = copy;
  }
  // The host must compute its own result.
  if (!operation.starts_from_y()) {
    std::fill_n(static_cast<char*>(host.z.data), bytes_of(host.z), 0x7e);
  }
  if (operation.form == Form::times_vectors) {
    std::fill_n(static_cast<char*>(host.y.data), bytes_of(host.y), 0x7e);
  }
  return host;
}

void Stage::poison_output(Solver& solver) const {
  if (reuses_matrix(task_.operation)) {
    const Sparse c = solver.product();
    poison(c.values, c.nnz * size_of(c.scalar));
  } else if (!makes_matrix()) {
    if (info(task_.operation).form == Form::times_vectors) {
      poison(problem_.y.data, bytes_of(problem_.y));
    }
    poison(problem_.z.data, bytes_of(problem_.z));
    reset_output();
  }
}

void Stage::reset_output() const {
  if (info(task_.operation).starts_from_y()) {
    copy_on_device(problem_.z.data, problem_.y.data, bytes_of(problem_.z));
  }
}

std::uint64_t Stage::fingerprint(Solver& solver) const { return fingerprint_of(problem_, solver); }

void Stage::check_to_rounding(Solver& solver) const {
  if (tolerance_) {
    return makes_matrix() ? tolerance_->check(solver.product()) : tolerance_->check(problem_.y);
  }
  solver.publish();
  fence();
  if (info(task_.operation).form == Form::relaxation) {
    // Each direction at least halves the error, since the diagonal is twice the rest of its row.
    return check_residual(0.25);
  }
  if (info(task_.operation).form == Form::system) {
    // A peer may stop by its recurrence, and this residual has rounding errors of its own.
    return check_residual(1.1 * solve_tolerance);
  }
  impl::OwnedDense arrays;
  const Problem host = on_host(arrays);
  operands_.expected[{host.operation, task_.vectors}] = fingerprint_on_host(host);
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

void Stage::check_residual(double fraction) const {
  const std::vector<double> b = downloaded(problem_.rhs);
  const auto residual = [&](const Dense& x) {
    return std::sqrt(squared_residual(a_.host.view(), b.data(), downloaded(x).data()));
  };
  if (const double left = residual(problem_.z) / residual(problem_.y); !(left <= fraction)) {
    impl::fail("wrong result: it leaves ", left, " of the residual");
  }
}

void Stage::check_bits(std::uint64_t found) const {
  const std::pair key(info(task_.operation).like, task_.vectors);
  if (operands_.expected.count(key) == 0) {
    impl::OwnedDense arrays;
    operands_.expected[key] = fingerprint_on_host(on_host(arrays));
  }
  if (found != operands_.expected[key]) {
    throw std::runtime_error("wrong bits: fingerprint " + hexadecimal(found) + ", expected " +
                             hexadecimal(operands_.expected[key]));
  }
}

}  // namespace reprosparse::perf
