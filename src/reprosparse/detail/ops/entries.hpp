// The compiled side of reprosparse/entries.hpp.
#pragma once

#include "reprosparse/detail/core.hpp"

namespace reprosparse::detail {

void diagonal(Space space, const Matrix& a, const Dense& d);
void scale_rows(Space space, const Dense& d, const Matrix& a);
void scale_columns(Space space, const Matrix& a, const Dense& d);
void sort_rows(Space space, const Matrix& a);

}  // namespace reprosparse::detail
