// What the MKL solvers share.
#pragma once

#include <mkl_spblas.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "contender.hpp"

namespace reprosparse::perf::mkl {

inline void check(sparse_status_t status) {
  if (status != SPARSE_STATUS_SUCCESS) {
    throw std::runtime_error("MKL: status " + std::to_string(status));
  }
}

using Matrix = std::shared_ptr<sparse_matrix>;

constexpr matrix_descr general = {SPARSE_MATRIX_TYPE_GENERAL, SPARSE_FILL_MODE_FULL,
                                  SPARSE_DIAG_NON_UNIT};
constexpr sparse_operation_t plain = SPARSE_OPERATION_NON_TRANSPOSE;

inline Matrix describe(const Sparse& a) {
  sparse_matrix_t matrix = nullptr;
  auto* const values = static_cast<double*>(a.values);
  check(a.format == Format::bsr
            ? mkl_sparse_d_create_bsr(&matrix, SPARSE_INDEX_BASE_ZERO, SPARSE_LAYOUT_ROW_MAJOR,
                                      a.rows / a.block, a.cols / a.block, a.block, a.offsets,
                                      a.offsets + 1, a.columns, values)
            : mkl_sparse_d_create_csr(&matrix, SPARSE_INDEX_BASE_ZERO, a.rows, a.cols, a.offsets,
                                      a.offsets + 1, a.columns, values));
  return {matrix, mkl_sparse_destroy};
}

/// What `mkl_sparse_optimize` is told.
constexpr int expected_calls = 100000;

std::vector<Variant> sweep_variants();

}  // namespace reprosparse::perf::mkl
