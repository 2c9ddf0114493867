#include "impl/solvers/multigrid/setup_checks.hpp"

#include "impl/solvers/vectors.hpp"

namespace reprosparse::impl {

int unknowns_per_node(const detail::MultigridSetup& setup, Index rows) {
  Index count = setup.options.unknowns_per_node.value_or(1);
  if (count < 1 || rows % count != 0) {
    fail("the number of unknowns per node is ", count, "; it must divide A's ", rows, " rows");
  }
  if (!setup.coordinates || rows == 0) {
    return static_cast<int>(count);
  }
  const Dense& xyz = *setup.coordinates;
  if (!setup.options.unknowns_per_node && xyz.rows > 0) {
    count = rows / xyz.rows;
  }
  if (xyz.rows * count != rows || xyz.cols < 1 || xyz.cols > 3) {
    fail("sizes do not match: A has ", rows, " rows and the coordinates are ",
         shape_text(xyz.rows, xyz.cols), "; they need a row for each node, and up to 3 columns");
  }
  if (count != 1 && count != xyz.cols && (count != 6 || xyz.cols != 3)) {
    fail("coordinates of dimension ", xyz.cols, " give no rigid-body modes for ", count,
         " unknowns a node");
  }
  return static_cast<int>(count);
}

void check_modes(Space space, const Dense& modes, const RankMatrix& a) {
  constexpr Index most_modes = 64;
  check_scalar("the near-null space", modes.scalar, a.scalar);
  if (modes.rows != a.pattern.rows || modes.cols < 1 || modes.cols > most_modes) {
    fail("sizes do not match: A has ", a.pattern.rows, " rows and the near-null space is ",
         shape_text(modes.rows, modes.cols), "; it needs from 1 to ", most_modes, " columns");
  }
  for (Index j = 0; j < modes.cols; ++j) {
    const Dense mode = columns_of(modes, j, 1);
    const Number largest = detail::reduce(space, detail::Reduction::norm_inf, mode, mode);
    if (!is_finite(is_single(a.scalar) ? widen(bit_cast<float>(largest))
                                       : bit_cast<double>(largest))) {
      fail("the near-null space holds a NaN or an infinity in column ", j);
    }
  }
}

}  // namespace reprosparse::impl
