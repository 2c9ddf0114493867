#include "selftest/checks.hpp"

#include "selftest/blocks/problem.hpp"

namespace reprosparse::checking {

void add_blocks_checks(Checks& checks) {
  checks.push_back({"blocks/conversions", [](const Target& target) {
                      Inputs inputs(target.scalar, 31, Values::special);
                      verify_conversions(target, inputs.random_matrix(42, 30, 14),
                                         {false, true, true, Layout::left, 3, 2, false, 3, 2});
                    }});
  checks.push_back({"blocks/operations", [](const Target& target) {
                      Inputs inputs(target.scalar, 32);
                      verify_block_operations(target, inputs, {3, 3, 6, 7, Columns::sorted}, {});
                      verify_block_operations(target, inputs, {3, 2, 3, 4, Columns::shuffled},
                                              {Mode::normal, Mode::conjugate, {}});
                      verify_block_operations(target, inputs, {4, 2, 1, 5, Columns::sorted},
                                              {Mode::conjugate_transpose, Mode::normal, {}});
                      verify_block_operations(target, inputs, {4, 3, 2, 5, Columns::repeated},
                                              {Mode::conjugate_transpose, Mode::transpose, {}});
                    }});
}

}  // namespace reprosparse::checking
