// The backward pass of an SpMV, for frameworks that differentiate it.
#pragma once

#include "reprosparse/detail/core.hpp"

namespace reprosparse::detail {

/// Given the gradient g of a loss in y = op(A) * x, writes its gradient in A's values, which are
/// not read. In mode N, the entry at (i, j) gets the ordered sum of g(i, v) * conj(x(j, v)) over
/// the vectors v. `out` has the vectors' type, and an element for each of A's values. Those that
/// the offsets do not cover are left alone.
void spmv_gradient(Space space, const Matrix& a, Mode mode, const Dense& x, const Dense& g,
                   const Dense& out);

}  // namespace reprosparse::detail
