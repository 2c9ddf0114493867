// Dots, sums and norms of every kind of value.
#include <cmath>

#include "selftest/checks.hpp"
#include "selftest/reductions/problem.hpp"
#include "selftest/reference.hpp"

namespace reprosparse::checking {
namespace {

void verify_dots(const Target& target) {
  for (const Values values : {Values::plain, Values::spread, Values::special}) {
    Inputs inputs(target.scalar, 7, values);
    for (const Index size : {0, 1, 5, 300, 40'001}) {
      const Vector x = inputs.vector(size);
      const Layout layout = size % 2 == 0 ? Layout::strided : Layout::left;
      verify_reductions(target, {x}, {inputs.vector(size)}, {false, false, size < 10, layout});
    }
  }
}

/// Columns with a y each and with one for all, of which only some need scaling.
void verify_columns(const Target& target) {
  Inputs inputs(target.scalar, 9);
  for (const auto& [columns, layout] :
       {std::pair{3, Layout::padded_right}, {18, Layout::padded_left}}) {
    Vectors x = inputs.vectors(2100 / columns * 3, columns);
    x[1] = Inputs(target.scalar, 10, Values::spread).vector(length(x[0]));
    verify_reductions(target, x, inputs.vectors(length(x[0]), columns == 3 ? 3 : 1),
                      {false, false, true, layout});
  }
}

/// From subnormal entries to ones whose norm overflows, and on both sides of where scaling starts.
void verify_norms(const Target& target) {
  Inputs inputs(target.scalar, 8);
  const std::vector<int> exponents =
      is_single(target.scalar)
          ? std::vector{-145, -125, -70, -44, -43, -42, 61, 62, 100, 127}
          : std::vector{-1070, -1021, -530, -454, -453, -452, 509, 510, 900, 1023};
  for (const int exponent : exponents) {
    Vector x = inputs.vector(100);
    for (Value& value : x) {
      value = Reference(target.scalar)
                  .stored({std::ldexp(value.re, exponent), std::ldexp(value.im, exponent)});
    }
    verify_reductions(target, {x}, {x},
                      {false, false, false, exponent % 2 == 0 ? Layout::strided : Layout::left});
  }
}

}  // namespace

void add_reductions_checks(Checks& checks) {
  checks.push_back({"dot/all_values", verify_dots});
  checks.push_back({"dot/columns", verify_columns});
  checks.push_back({"norm2/whole_range", verify_norms});
}

}  // namespace reprosparse::checking
