#pragma once

#include "impl/ops/spmv/kernel.hpp"

namespace reprosparse::impl::host {

/// Computes y for these rows of blocks.
void multiply_block_rows(const SpmvCall& call, Range block_rows);

}  // namespace reprosparse::impl::host
