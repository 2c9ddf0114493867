// Random problems for the property tests. A seed fixes all that is drawn.
#pragma once

#include <array>
#include <optional>

#include "selftest/blocks/problem.hpp"
#include "selftest/vectors/problem.hpp"
#include "support/backend_test.hpp"

namespace reprosparse::test {

class Draw {
 public:
  Draw(ScalarKind scalar, int seed) : inputs(scalar, 1000 + seed, static_cast<Values>(seed % 3)) {}

  /// Below 2^bits, with small numbers as likely as large ones.
  Index size(int bits) { return inputs.below(Index{2} << inputs.below(bits)); }
  bool coin() { return inputs.below(2) == 0; }
  Mode mode() { return all_modes[inputs.below(4)]; }
  Summation summation() { return all_summations[inputs.below(2)]; }
  Index slack() { return coin() ? 0 : size(11); }
  Storage storage() {
    return {coin(), coin(), coin(), all_layouts[inputs.below(5)], slack(), slack(), coin()};
  }
  Value factor() { return coin() ? Value(static_cast<double>(inputs.below(2))) : inputs.value(); }

  /// Rows of equal, uniform, heavy-tailed or mostly zero length, about `entries` in all.
  HostMatrix matrix(Index rows, Index cols, Index entries) {
    const Index mean = entries / (rows + 1) + 1;
    const Index distribution = inputs.below(4);
    std::vector<Index> lengths(rows);
    for (Index& row : lengths) {
      const std::array<Index, 4> choices{mean, inputs.below(2 * mean),
                                         mean * 20 / (1 + inputs.below(100)),
                                         inputs.below(30) == 0 ? 30 * mean : 0};
      row = choices.at(distribution);
    }
    return inputs.matrix(lengths, cols, order_.value_or(static_cast<Columns>(inputs.below(3))));
  }

  SpmvProblem spmv(int bits) {
    const SpmvOptions options{mode(), summation(), false, 1 + static_cast<int>(size(4))};
    const Index rows = size(bits - 4);
    const Index cols = size(bits);
    HostMatrix a = matrix(rows, cols, inputs.below(Index{1} << bits));
    SpmvProblem problem = spmv_problem(inputs, std::move(a), options, coin() ? 1 : 1 + size(3));
    problem.alpha = factor();
    problem.beta = factor();
    problem.storage = storage();
    return problem;
  }

  /// A product of up to about 2^bits entries in blocks, stored so or as CSR, in either precision
  /// and with any fused step.
  SpmvProblem block_spmv(int bits) {
    const SpmvOptions options{mode(), inputs.below(4) == 0 ? Summation::exact : Summation::ordered,
                              false, 1 + static_cast<int>(size(4))};
    const auto block_rows = static_cast<int>(1 + inputs.below(8));
    const auto block_cols = coin() ? block_rows : static_cast<int>(1 + inputs.below(8));
    const Index blocks = inputs.below(Index{1} << bits) / block_rows / block_cols;
    const Index rows = blocks / (1 + size(6)) + inputs.below(2);
    const Index cols = size(bits - 4);
    HostMatrix a = with_blocks(inputs, matrix(rows, cols, blocks), block_rows, block_cols);
    SpmvProblem problem = spmv_problem(inputs, std::move(a), options, coin() ? 1 : 1 + size(4));
    problem.alpha = factor();
    problem.beta = factor();
    problem.storage = storage();
    if (coin()) {
      problem.storage.block_rows = block_rows;
      problem.storage.block_cols = block_cols;
    }
    problem.is_mixed = coin();
    add_fused_step(inputs, problem, static_cast<Fused>(inputs.below(4)));
    return problem;
  }

  /// Calls `check` on a problem of some operation that makes a matrix, and returns its verdict.
  template <class Check>
  testing::AssertionResult result(const Check& check) {
    const Index rows = size(8);
    const Index inner = 8 + size(7);
    const Index cols = size(13);
    const SpgemmOptions options{mode(), mode(),
                                coin() ? std::optional<std::size_t>(size(16)) : std::nullopt};
    const HostMatrix a = before(options.mode_a, rows, inner, size(9));
    const HostMatrix square = matrix(inner, inner, size(7));
    const HostMatrix b = matrix(inner, cols, size(10));
    const Storage stored = storage();
    switch (inputs.below(8)) {
      case 0:
        return check(GalerkinProblem{a, square, b, {options.mode_a, Mode::normal, {}}, stored});
      case 1:
        return check(JacobiProblem{square, b, inputs.value(), inputs.vector(inner), {}, stored});
      case 2:
        return check(
            TransposeProblem{b, coin() ? Mode::transpose : Mode::conjugate_transpose, stored});
      case 3:
        return check(assembly(rows + 1, cols + 1, stored));
      default:
        const SpgemmProblem product{a, before(options.mode_b, inner, cols, size(12)), options,
                                    stored};
        return check(options.mode_a == Mode::normal ? with_many_rows(product) : product);
    }
  }

  /// A few rows of A, some of which meet most of B.
  SpgemmProblem long_rows() {
    const Index inner = 1 + size(16);
    const HostMatrix b = matrix(inner, 1 + size(24), 20'000 + size(17));
    std::vector<Index> lengths = inputs.lengths(1 + size(3), 0, 3);
    for (Index rows = 1 + inputs.below(3); rows > 0; --rows) {
      lengths[inputs.below(length(lengths))] = inner / (1 + inputs.below(2));
    }
    SpgemmProblem problem{inputs.matrix(lengths, inner, static_cast<Columns>(inputs.below(3))), b};
    problem.storage = storage();
    return problem;
  }

  /// Half of them have sorted rows in modes N and C, which a GPU merges with no preparation.
  SpaddProblem spadd() {
    const Index rows = size(12);
    const Index cols = size(12);
    SpaddProblem problem{{}, {}, factor(), factor(), {mode(), mode()}, storage()};
    if (coin()) {
      problem.options = {Mode::normal, coin() ? Mode::normal : Mode::conjugate};
      order_ = Columns::sorted;
    }
    problem.a = before(problem.options.mode_a, rows, cols, size(14));
    problem.b = before(problem.options.mode_b, rows, cols, size(14));
    return problem;
  }

  UpdateProblem update() {
    const Index rows = size(12);
    const Index count = 1 + size(2);
    return {static_cast<detail::EntryTerm>(inputs.below(4)),
            factors(count),
            inputs.vectors(rows, count),
            inputs.vectors(rows, coin() ? 1 : count),
            inputs.vectors(rows, count),
            storage()};
  }

  GemvProblem gemv() {
    const Mode op = mode();
    const Index rows = size(12);
    const Index cols = 1 + inputs.below(1 + size(14) / (rows + 1));
    const Index count = 1 + size(1);
    return {op,
            factors(count),
            inputs.vectors(rows, cols),
            inputs.vectors(impl::transposes(op) ? rows : cols, count),
            inputs.vectors(impl::transposes(op) ? cols : rows, count),
            storage()};
  }

  Inputs inputs;

 private:
  Factors factors(Index columns) {
    Factors drawn{{}, {}, coin()};
    for (Index count = drawn.are_on_device && coin() ? columns : 1; count > 0; --count) {
      drawn.alpha.push_back(factor());
      drawn.beta.push_back(factor());
    }
    return drawn;
  }

  /// A matrix that has the given shape once `mode` is applied.
  HostMatrix before(Mode mode, Index rows, Index cols, Index entries) {
    const bool transposes = mode == Mode::transpose || mode == Mode::conjugate_transpose;
    return transposes ? matrix(cols, rows, entries) : matrix(rows, cols, entries);
  }

  AssemblyProblem assembly(Index rows, Index cols, const Storage& stored) {
    AssemblyProblem problem{inputs.coo(rows, cols, size(13)), {false, summation()}, stored};
    if (!stored.unsigned_indices && coin()) {
      problem.options.skip_negative_indices = true;
      for (Triplet& entry : problem.a.entries) {
        (coin() ? entry.row : entry.column) -= inputs.below(3);
      }
    }
    return problem;
  }

  std::optional<Columns> order_;
};

inline int trials(Load load, int usual) {
  if (huge_tests_wanted()) {
    return 10 * usual;
  }
  return load == Load::simulated ? usual / 15 : usual;
}

}  // namespace reprosparse::test
