// The gradient of an SpMV in its matrix's values.
#include "selftest/checks.hpp"
#include "selftest/gradient/problem.hpp"

namespace reprosparse::checking {
namespace {

void verify_gradients(const Target& target) {
  const std::pair<Mode, Index> cases[] = {{Mode::normal, 1},    {Mode::conjugate, 7},
                                          {Mode::transpose, 8}, {Mode::conjugate_transpose, 37},
                                          {Mode::normal, 300},  {Mode::transpose, 3}};
  for (const auto& [mode, vectors] : cases) {
    Inputs inputs(target.scalar, 51 + vectors, vectors < 8 ? Values::special : Values::plain);
    const HostMatrix a = inputs.random_matrix(23, 17, 12);
    const Vectors by_row = inputs.vectors(length(a.rows), vectors);
    const Vectors by_column = inputs.vectors(a.cols, vectors);
    const bool transposed = impl::transposes(mode);
    const Layout layout = vectors % 2 == 0 ? Layout::right : Layout::strided;
    verify_gradient(target, a, mode, transposed ? by_row : by_column,
                    transposed ? by_column : by_row,
                    {false, transposed, true, layout, vectors % 3, 2});
  }
}

}  // namespace

void add_gradient_checks(Checks& checks) {
  checks.push_back({"gradient/modes_and_widths", verify_gradients});
}

}  // namespace reprosparse::checking
