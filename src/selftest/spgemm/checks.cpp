// Products whose rows fall on both sides of every bin limit.
#include <algorithm>
#include <numeric>
#include <utility>

#include "impl/ops/spgemm/gpu/tuning.hpp"
#include "selftest/checks.hpp"
#include "selftest/spgemm/problem.hpp"

namespace reprosparse::checking {
namespace {

void add_product(Checks& checks, const std::string& name, const ProductShape& shape,
                 bool every_type, const Storage& storage = {}) {
  checks.push_back({"spgemm/" + name,
                    [shape, storage](const Target& target) {
                      Inputs inputs(target.scalar, 11);
                      SpgemmProblem problem = product_with_rows(inputs, shape);
                      problem.storage = storage;
                      verify(target, with_many_rows(std::move(problem)));
                    },
                    every_type});
}

/// All rows in their bins, then the first few on their own.
void verify_many_and_few(const Target& target, SpgemmProblem problem) {
  verify(target, with_many_rows(problem));
  problem.a.rows.resize(std::min<std::size_t>(problem.a.rows.size(), 6));
  verify(target, problem);
}

void verify_few_rows(const Target& target) {
  Inputs inputs(target.scalar, 10);
  verify(target, product_with_rows(inputs, {around_powers_of_two(1, 512), 14, 3, 20'000}));
}

void verify_stencils(const Target& target) {
  Inputs inputs(target.scalar, 12);
  const HostMatrix line = inputs.stencil(1000, {-1, 0, 1});
  verify_many_and_few(target, SpgemmProblem{line, line});
  const HostMatrix brick = inputs.stencil(500, {-49, -7, -1, 0, 1, 7, 49});
  verify_many_and_few(target, SpgemmProblem{brick, brick});
  // Rows of B this long go into a CPU's widest vectors.
  std::vector<Index> band(45);
  std::iota(band.begin(), band.end(), -22);
  verify(target, SpgemmProblem{brick, inputs.stencil(500, band)});
}

/// For a GPU's replay: any number of a chunk's products meet, and one sum lasts several rounds.
void verify_turns(const Target& target) {
  Inputs inputs(target.scalar, 26);
  constexpr Index inner = 1200;
  const HostMatrix b = inputs.matrix(std::vector<Index>(inner, 3), 100'000);
  HostMatrix a = inputs.matrix(std::vector<Index>(40, 40), inner);
  std::vector<Index> repeats = around_powers_of_two(128, 256);
  for (Index turns = 1; turns <= impl::gpu::tuning::most_turns + 2; ++turns) {
    repeats.insert(repeats.end(), 3, turns);
  }
  repeats.push_back(impl::gpu::tuning::listed_row_entries);  // Keeps a listing from serving.
  for (std::size_t row = 0; row < repeats.size(); ++row) {
    a.rows[row].insert(a.rows[row].end(), repeats[row] - 1, a.rows[row].back());
  }
  verify(target, SpgemmProblem{inputs.revalued(a), b});
}

void verify_dense(const Target& target) {
  Inputs inputs(target.scalar, 13);
  const HostMatrix a = inputs.revalued(filled(5, 300, 0));
  verify(target, SpgemmProblem{a, inputs.revalued(filled(300, 33, 0))});
  verify(target, SpgemmProblem{a, inputs.revalued(filled(300, 1, 0))});
}

void verify_disorder(const Target& target, Columns order, Values values) {
  Inputs inputs(target.scalar, 14, values);
  for (const Index longest : {3, 40, 700}) {
    const HostMatrix a = inputs.random_matrix(600 / longest + 3, 30, 10);
    verify_many_and_few(target,
                        SpgemmProblem{a, inputs.random_matrix(30, 5 * longest, longest, order)});
  }
}

void verify_duplicates_in_every_bin(const Target& target) {
  Inputs inputs(target.scalar, 25);
  for (const Index b_length : {5, 27}) {
    SpgemmProblem problem =
        product_with_rows(inputs, {{20, 50, 100, 200, 400}, b_length, 2, 20'000});
    for (Row& row : problem.b.rows) {
      if (!row.empty()) {
        row.push_back({row.back().column, inputs.value()});
      }
    }
    verify(target, with_many_rows(std::move(problem)));
  }
}

void verify_heavy_duplicates(const Target& target) {
  Inputs inputs(target.scalar, 15);
  const HostMatrix a = inputs.matrix({4, 0, 1}, 4, Columns::shuffled);
  verify(target, SpgemmProblem{a, inputs.matrix({5000, 2, 3000, 40}, 300'000, Columns::repeated)});
}

/// Rows that a host cuts into tiles and a GPU sorts, among ordinary ones. Some entries of C have a
/// few products, and those in B's crowded columns have hundreds.
void verify_very_long_rows(const Target& target, Columns order, Values values) {
  Inputs inputs(target.scalar, 22, values);
  constexpr Index inner = 9000;
  HostMatrix b = inputs.matrix(inputs.lengths(inner, 0, 5), 400'000, order);
  for (Index row = 0; row < inner; row += 5) {
    b.rows[row].push_back({b.cols + row % 7 * inputs.below(7), inputs.value()});
  }
  b.cols += 50;
  b.rows[0].clear();
  HostMatrix a = inputs.matrix({3, inner, 0, 40, inner - 1000, 1}, inner, order);
  a.rows.emplace_back(inner, Entry{0, inputs.value()});
  verify(target, SpgemmProblem{a, b});
  a.rows.erase(a.rows.begin(), a.rows.end() - 2);
  verify(target, SpgemmProblem{a, b});
}

/// Multiples of a Fibonacci number all have nearly the same first hash.
void verify_colliding_columns(const Target& target) {
  Inputs inputs(target.scalar, 23);
  SpgemmProblem problem = product_with_rows(inputs, {{30, 100, 400, 1500}, 25, 2, 1500});
  problem.b.cols *= 10'946;
  for (Row& row : problem.b.rows) {
    for (Entry& entry : row) {
      entry.column *= 10'946;
    }
  }
  verify_many_and_few(target, problem);
}

/// The reference has a row for each column of a transposed factor, so it gets them packed.
void verify_hypersparse(const Target& target) {
  Inputs inputs(target.scalar, 24);
  const HostMatrix a = inputs.random_matrix(9, 30, 8);
  SpgemmProblem problem{a, inputs.random_matrix(7, 30, 6)};
  problem.options.mode_b = Mode::conjugate_transpose;
  problem.storage.wide_columns = true;
  const HostMatrix expected = reference_result(target.scalar, problem);
  for (HostMatrix* factor : {&problem.a, &problem.b}) {
    factor->cols <<= 40;
    for (Row& row : factor->rows) {
      for (Entry& entry : row) {
        entry.column <<= 40;
      }
    }
  }
  verify(target, problem, expected);
}

void verify_huge_columns(const Target& target) {
  Inputs inputs(target.scalar, 16);
  const HostMatrix a = inputs.random_matrix(15, 40, 8);
  for (const Index cols : {Index{0x7fffffff}, Index{1} << 40}) {
    HostMatrix b = inputs.random_matrix(40, cols, 30);
    b.rows.front().push_back({cols - 1, inputs.value()});
    SpgemmProblem problem{a, std::move(b)};
    problem.storage.wide_columns = cols > 0x7fffffff;
    verify(target, problem);
  }
  SpgemmProblem problem{a, inputs.random_matrix(40, Index{1} << 32, 30)};
  problem.storage.unsigned_indices = true;
  verify(target, problem);
}

void verify_modes(const Target& target) {
  Inputs inputs(target.scalar, 17);
  const HostMatrix a = inputs.random_matrix(20, 20, 9);
  SpgemmProblem problem{a, inputs.random_matrix(20, 20, 9)};
  for (const auto& [mode_a, mode_b] : {std::pair{Mode::transpose, Mode::conjugate},
                                       std::pair{Mode::conjugate, Mode::conjugate_transpose},
                                       std::pair{Mode::conjugate_transpose, Mode::transpose}}) {
    problem.options = {mode_a, mode_b, {}};
    verify(target, problem);
  }
}

void verify_empty(const Target& target) {
  verify(target, SpgemmProblem{filled(3, 0, 0), filled(0, 2, 0)});
  verify(target, SpgemmProblem{{2, {{{0, 1}}, {}}}, {2, {{}, {{1, 1}}}}});
}

}  // namespace

// Each row of C gets its own rows of B: `terms` times over, its columns are shuffled and cut up.
SpgemmProblem product_with_rows(Inputs& inputs, const ProductShape& shape) {
  HostMatrix a;
  HostMatrix b{shape.cols, {}};
  for (const Index size : shape.c_lengths) {
    Row columns = inputs.row(size, 0, shape.cols);
    Row& row = a.rows.emplace_back();
    for (Index term = 0; term < shape.terms; ++term) {
      inputs.shuffle(columns);
      for (Index first = 0; first < length(columns); first += shape.b_length) {
        row.push_back({length(b.rows), inputs.value()});
        Row& piece = b.rows.emplace_back(
            columns.begin() + first,
            columns.begin() + std::min(first + shape.b_length, length(columns)));
        std::sort(piece.begin(), piece.end(),
                  [](const Entry& left, const Entry& right) { return left.column < right.column; });
      }
    }
    inputs.shuffle(row);
  }
  a.cols = length(b.rows);
  return SpgemmProblem{std::move(a), inputs.revalued(std::move(b))};
}

SpgemmProblem with_many_rows(SpgemmProblem problem) {
  problem.a.rows.resize(problem.a.rows.size() + impl::gpu::tuning::few_rows);
  return problem;
}

void add_spgemm_checks(Checks& checks) {
  const std::vector<Index> short_rows = around_powers_of_two(1, 512);
  const std::vector<Index> long_rows = around_powers_of_two(1024, 4096);
  constexpr Index narrow = 20'000;
  constexpr Index wide = 1'000'000;
  for (const Index b_length : {3, 7, 14, 27, 200}) {
    const std::string rows_of_b = "_b" + std::to_string(b_length);
    // With one term an entry, the number of products meets the limits too.
    add_product(checks, "short_rows/one_term" + rows_of_b, {short_rows, b_length, 1, wide}, false);
    add_product(checks, "short_rows/four_terms" + rows_of_b, {short_rows, b_length, 4, narrow},
                b_length != 3 && b_length != 200);
  }
  add_product(checks, "short_rows/many_terms", {around_powers_of_two(8, 64), 20, 80, wide}, false);
  add_product(checks, "short_rows/misaligned", {short_rows, 9, 3, narrow}, false,
              {true, true, true});
  add_product(checks, "long_rows/one_term", {long_rows, 300, 1, narrow}, false);
  add_product(checks, "long_rows/three_terms", {long_rows, 50, 3, wide}, true);
  add_product(checks, "long_rows/short_rows_of_b", {{1000, 2000, 5000}, 4, 3, narrow}, false);
  add_product(checks, "long_rows/past_scratch", {{20'000, 0, 9000}, 4000, 3, wide}, false,
              {true, true});
  add_product(checks, "long_rows/past_16_bits", {{65'537}, 30'000, 1, 70'000}, false);
  checks.insert(
      checks.end(),
      {{"spgemm/few_rows", verify_few_rows},
       {"spgemm/stencils", verify_stencils, false},
       {"spgemm/turns", verify_turns},
       {"spgemm/dense", verify_dense},
       {"spgemm/unsorted", [](auto& t) { verify_disorder(t, Columns::shuffled, Values::plain); },
        false},
       {"spgemm/duplicates", [](auto& t) { verify_disorder(t, Columns::repeated, Values::plain); }},
       {"spgemm/duplicates_in_every_bin", verify_duplicates_in_every_bin},
       {"spgemm/heavy_duplicates", verify_heavy_duplicates, false},
       {"spgemm/special_values",
        [](auto& t) { verify_disorder(t, Columns::sorted, Values::special); }},
       {"spgemm/very_long_rows",
        [](auto& t) { verify_very_long_rows(t, Columns::sorted, Values::plain); }},
       {"spgemm/very_long_rows_in_disorder",
        [](auto& t) { verify_very_long_rows(t, Columns::repeated, Values::special); }, false},
       {"spgemm/colliding_columns", verify_colliding_columns, false},
       {"spgemm/hypersparse", verify_hypersparse, false},
       {"spgemm/huge_columns", verify_huge_columns, false},
       {"spgemm/modes", verify_modes},
       {"spgemm/empty", verify_empty}});
}

}  // namespace reprosparse::checking
