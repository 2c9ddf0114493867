// What the cuSPARSE solvers share.
#pragma once

#include <cuda_runtime_api.h>
#include <cusparse.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "contender.hpp"

namespace reprosparse::perf::cusparse {

inline void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) {
    // Left pending, the error would be taken for the next library's.
    cudaGetLastError();
    throw std::runtime_error(std::string("cuSPARSE: ") + cusparseGetErrorString(status));
  }
}

/// The process's one handle. It has a stream of its own, as Kokkos does.
cusparseHandle_t handle();

inline cudaDataType data_type(Scalar scalar) {
  constexpr cudaDataType types[] = {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};
  return types[static_cast<int>(scalar)];
}

using Matrix = std::shared_ptr<cusparseSpMatDescr>;

inline Matrix describe(const Sparse& a) {
  cusparseSpMatDescr_t matrix = nullptr;
  constexpr cusparseIndexType_t index = CUSPARSE_INDEX_32I;
  constexpr cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO;
  const cudaDataType type = data_type(a.scalar);
  switch (a.format) {
    case Format::csr:
      check(cusparseCreateCsr(&matrix, a.rows, a.cols, a.nnz, a.offsets, a.columns, a.values, index,
                              index, base, type));
      break;
    case Format::bsr:
      check(cusparseCreateBsr(&matrix, a.rows / a.block, a.cols / a.block,
                              a.nnz / a.block / a.block, a.block, a.block, a.offsets, a.columns,
                              a.values, index, index, base, type, CUSPARSE_ORDER_ROW));
      break;
    case Format::sliced_ell:
      check(cusparseCreateSlicedEll(&matrix, a.rows, a.cols, a.nnz, a.nnz + a.padding, slice_rows,
                                    a.offsets, a.columns, a.values, index, index, base, type));
      break;
  }
  return {matrix, cusparseDestroySpMat};
}

constexpr cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;

std::vector<Variant> spgemm_variants();
Variant spadd_variant();
std::vector<Variant> sweep_variants();

}  // namespace reprosparse::perf::cusparse
