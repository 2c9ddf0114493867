// The compiled side of reprosparse/vectors.hpp.
#pragma once

#include "reprosparse/detail/ops/reductions.hpp"

namespace reprosparse::detail {

/// A number, or else `values` on the device: one for all columns, or one for each. Those may be
/// real where the vectors are complex.
struct Coefficient {
  Number number = {};
  bool is_on_device = false;
  Dense values = {};
};

/// What an entry-wise kernel makes of x(i, j) and d(i, j). A d with one column serves all of x's.
enum class EntryTerm { x, d_times_x, x_over_d, one_over_x };

/// z = alpha * term + beta * y
struct UpdateOperands {
  EntryTerm term = EntryTerm::x;
  Coefficient alpha;
  Dense x;
  Dense d;
  Coefficient beta;
  Dense y;
  Dense z;
};

void update(Space space, UpdateOperands in);

/// y = alpha * op(A) * x + beta * y
struct GemvOperands {
  Coefficient alpha;
  Dense a;
  Dense x;
  Coefficient beta;
  Dense y;
};

void gemv(Space space, const GemvOperands& in, Mode mode, const Scratch* scratch);

}  // namespace reprosparse::detail
