// The checks of the self-test. Together they must launch every GPU kernel: a test of the lane
// simulator fails until a new kernel has an input here.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "selftest/problems.hpp"

namespace reprosparse::checking {

struct Check {
  std::string name;
  /// Throws if the back end breaks the contract.
  std::function<void(const Target&)> run;
  /// Costly checks whose paths do not depend on the value type run for one.
  bool every_type = true;

  bool covers(ScalarKind scalar) const { return every_type || scalar == usual_scalar(); }
};

using Checks = std::vector<Check>;

void add_witnesses(Checks& checks);
void add_pinned_checks(Checks& checks);
void add_spmv_checks(Checks& checks);
void add_result_checks(Checks& checks);
Checks all_checks();

/// The rows that `product_with_rows` gives its product.
struct ProductShape {
  std::vector<Index> c_lengths;
  /// The length of most rows of B.
  Index b_length = 1;
  /// The products that meet in each entry of C.
  Index terms = 1;
  Index cols = 0;
};

ResultProblem product_with_rows(Inputs& inputs, const ProductShape& shape);

/// Appends empty rows to A. A GPU sorts the rows of a product into bins only if there are many.
ResultProblem with_many_rows(ResultProblem problem);

/// The lengths just below, at and above each power of two from `lowest` to `highest`.
std::vector<Index> around_powers_of_two(Index lowest, Index highest);

}  // namespace reprosparse::checking
