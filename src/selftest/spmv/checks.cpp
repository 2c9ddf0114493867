// Each kind of matrix, under each kind of call.
#include <initializer_list>
#include <utility>

#include "selftest/blocks/problem.hpp"
#include "selftest/checks.hpp"
#include "selftest/spmv/problem.hpp"
#include "selftest/spmv/shapes.hpp"

namespace reprosparse::checking {
namespace {

struct Call {
  const char* name;
  SpmvOptions options;
  Index vectors;
  Storage storage;
  bool scaled;
  bool is_mixed = false;
  Fused fused = Fused::nothing;
};

constexpr Summation ordered = Summation::ordered;
constexpr Summation exact = Summation::exact;

constexpr Storage in_layout(Layout layout) { return {false, false, false, layout}; }

constexpr Call plain{"plain", {}, 1, {}, false};
constexpr Call misaligned{"misaligned", {Mode::conjugate}, 1, {true, false, true}, true};
constexpr Call exactly{"exact", {Mode::normal, exact}, 1, {true, true}, true};
constexpr Call transposed{"transposed", {Mode::conjugate_transpose}, 1, {false, true}, true};
constexpr Call exactly_transposed{
    "exact_transposed_vectors", {Mode::transpose, exact}, 2, in_layout(Layout::strided), false};
constexpr Call left{"left_vectors", {}, 2, in_layout(Layout::left), false};
constexpr Call right{"right_vectors", {}, 2, in_layout(Layout::padded_right), true};
constexpr Call reserved_left{"reserved_left_vectors",
                             {Mode::normal, ordered, false, 2},
                             3,
                             in_layout(Layout::padded_left),
                             true};
constexpr Call reserved_right{"reserved_right_vectors",
                              {Mode::normal, ordered, false, 4},
                              4,
                              in_layout(Layout::right),
                              false};
constexpr Storage in_larger_arrays{false, false, false, Layout::left, 3001, 2002, true};
constexpr Call block{"block_of_rows", {}, 1, in_larger_arrays, true};
constexpr Call block_vectors{
    "block_of_rows_vectors", {Mode::normal, exact}, 2, in_larger_arrays, false};
constexpr Call block_transposed{
    "block_of_rows_transposed", {Mode::transpose}, 1, in_larger_arrays, false};
constexpr Call exact_vectors{"exact_vectors", {Mode::normal, exact, false, 2}, 2, {}, false};
constexpr Call wide_right{
    "wide_right_vectors", {Mode::conjugate, ordered, false, 9}, 9, in_layout(Layout::right), true};
constexpr Call wider_right{
    "wider_right_vectors", {Mode::normal, ordered, false, 18}, 18, in_layout(Layout::right), false};
constexpr Call with_budget{
    "with_budget", {Mode::normal, ordered, false, 1, 1 << 30}, 2, in_layout(Layout::right), true};
constexpr Call compressing{"compressing", {Mode::normal, ordered, false, 1, 0, true}, 1, {}, false};
constexpr Call residual{"residual", {}, 1, {}, false, false, Fused::residual};
constexpr Call scaled_update{
    "scaled_update", {Mode::normal, ordered, false, 2}, 2, {}, false, false, Fused::scaled_update};
constexpr Call single_update{"single_scaled_update", {}, 1, {}, false, false, Fused::scaled_update};
constexpr Call exact_residual{"exact_residual", {Mode::normal, exact}, 1, {}, false, false,
                              Fused::residual};
constexpr Call exact_residuals{
    "exact_residuals", {Mode::normal, exact, false, 2}, 2, {}, false, false, Fused::residual};
constexpr Call dot{"dot", {}, 1, {}, false, false, Fused::dot};
constexpr Call exact_dot{
    "exact_dot", {Mode::transpose, exact}, 1, in_layout(Layout::strided), false, false, Fused::dot};

constexpr Call mixed(Call call) {
  call.is_mixed = true;
  return call;
}

void verify_call(const Target& target, Inputs& inputs, HostMatrix a, const Call& call) {
  SpmvProblem problem = spmv_problem(inputs, std::move(a), call.options, call.vectors);
  problem.storage = call.storage;
  if (call.scaled) {
    problem.alpha = inputs.value();
    problem.beta = inputs.value();
  }
  problem.is_mixed = call.is_mixed;
  add_fused_step(inputs, problem, call.fused);
  verify(target, problem);
}

using Shape = HostMatrix (*)(Inputs&);

void add_calls(Checks& checks, const std::string& name, Shape shape,
               std::initializer_list<Call> calls, bool every_type) {
  for (const Call& call : calls) {
    const auto run = [shape, call](const Target& target) {
      Inputs inputs(target.scalar, 1);
      verify_call(target, inputs, shape(inputs), call);
    };
    checks.push_back(
        {"spmv/" + name + (call.is_mixed ? "/mixed_" : "/") + call.name, run, every_type});
  }
}

/// Each call in both precisions, on `Rows` x `Cols` blocks in rows of up to `Longest`.
template <int Rows, int Cols, int Longest, Columns Order = Columns::shuffled>
void verify_blocks(const Target& target, std::initializer_list<Call> calls) {
  Inputs inputs(target.scalar, 7);
  for (Call call : calls) {
    std::vector<Index> lengths = inputs.lengths(19, 0, std::min(Longest, 9));
    lengths[11] = Longest;
    call.storage.block_rows = Rows;
    call.storage.block_cols = Cols;
    call.storage.lead %= 7;
    call.storage.spare %= 7;
    const HostMatrix a =
        with_blocks(inputs, inputs.matrix(lengths, Longest + 9, Order), Rows, Cols);
    verify_call(target, inputs, a, call);
    if (!is_single(target.scalar)) {
      verify_call(target, inputs, a, mixed(call));
    }
  }
}

void verify_common_blocks(const Target& target) {
  verify_blocks<3, 3, 20>(target, {plain, transposed, left, wide_right, exactly, dot});
  verify_blocks<2, 2, 3>(target, {misaligned, exactly});
}

void verify_other_blocks(const Target& target) {
  verify_blocks<4, 4, 256>(target, {plain, transposed});
  verify_blocks<5, 5, 205>(target, {block, single_update});
  verify_blocks<6, 6, 43>(target, {residual, right, block_transposed});
  verify_blocks<2, 3, 600>(target, {misaligned, left});
  verify_blocks<7, 1, 30>(target, {plain, transposed});
  verify_blocks<2, 11, 5>(target, {scaled_update, exactly_transposed});
  verify_blocks<3, 2, 12, Columns::repeated>(target, {plain, transposed});
}

void verify_many_vectors(const Target& target, Shape shape, Index vectors) {
  Inputs inputs(target.scalar, 2);
  for (const Layout layout : {Layout::left, Layout::right}) {
    verify_call(target, inputs, shape(inputs),
                {"", {Mode::normal, ordered, false, 16}, vectors, in_layout(layout), true});
  }
}

void verify_values(const Target& target, Shape shape, Values values) {
  Inputs inputs(target.scalar, 3, values);
  for (const Summation summation : {ordered, exact}) {
    verify_call(target, inputs, shape(inputs), {"", {Mode::normal, summation}, 1, {}, false});
  }
}

/// Each row's terms cancel in pairs but for one, so that no shortcut can prove the sum.
void verify_cancellation(const Target& target, Index rows) {
  Inputs inputs(target.scalar, 4, Values::spread);
  std::vector<Index> lengths = inputs.lengths(rows, 0, 60);
  lengths[9] = 1000;
  lengths[10] = 200;
  lengths[11] = 35'000;
  HostMatrix a = inputs.matrix(lengths, 2000, Columns::repeated);
  for (Row& row : a.rows) {
    for (Index k = length(row) - 1; k > 0; --k) {
      const Value value = row[k].value;
      row.push_back({row[k].column, {-value.re, is_complex(target.scalar) ? -value.im : 0}});
    }
    inputs.shuffle(row);
  }
  verify(target, spmv_problem(inputs, std::move(a), {Mode::normal, exact}));
}

void verify_factors(const Target& target) {
  Inputs inputs(target.scalar, 5, Values::special);
  const Value other = Inputs(target.scalar, 6).value();
  for (const HostMatrix& a : {spmv_shapes::small(inputs), filled(40, 0, 0)}) {
    SpmvProblem problem = spmv_problem(inputs, a, {}, a.cols == 0 ? 2 : 1);
    SpmvProblem updated = problem;
    add_fused_step(inputs, updated, Fused::scaled_update);
    for (const Value alpha : {Value(0), Value(1), other}) {
      for (const Value beta : {Value(0), Value(1), other}) {
        problem.alpha = updated.update_alpha = alpha;
        problem.beta = updated.update_beta = beta;
        verify(target, problem);
        verify(target, updated);
      }
    }
  }
}

}  // namespace

void add_spmv_checks(Checks& checks) {
  using namespace spmv_shapes;
  const auto all_calls = {plain, misaligned, exactly,       transposed,     exactly_transposed,
                          left,  right,      reserved_left, reserved_right, exact_vectors};
  add_calls(checks, "short_rows", short_rows, all_calls, true);
  add_calls(checks, "short_rows", short_rows,
            {mixed(plain), single_update, scaled_update, exact_residual, exact_residuals}, true);
  add_calls(checks, "small", small, all_calls, true);
  add_calls(checks, "small", small, {mixed(plain), compressing}, true);
  add_calls(checks, "small", small, {block, block_vectors, block_transposed}, false);
  add_calls(checks, "skewed", skewed, {block, block_vectors}, false);
  add_calls(checks, "long_rows", long_rows, {plain, exactly}, false);
  add_calls(checks, "stencil", stencil, {plain, exactly}, true);
  add_calls(checks, "stencil", stencil, {misaligned, transposed, left, right}, false);
  add_calls(checks, "blocks", blocks, {misaligned}, true);
  add_calls(checks, "blocks", blocks, {exact_vectors}, false);
  add_calls(checks, "nodes", nodes, {plain, transposed, mixed(wide_right), scaled_update, dot},
            false);
  add_calls(checks, "chunked_rows", chunked_rows,
            {residual, wide_right, mixed(plain), mixed(wide_right)}, true);
  add_calls(checks, "chunked_rows", chunked_rows, {wider_right}, false);
  add_calls(checks, "small_graph", small_graph, {plain, misaligned, mixed(residual)}, true);
  add_calls(checks, "small_graph", small_graph, {block, scaled_update, wide_right}, false);
  add_calls(checks, "one_value", one_value, {compressing, mixed(plain), mixed(residual)}, true);
  add_calls(checks, "skewed_one_value", skewed_one_value, {compressing}, false);
  add_calls(checks, "power_law", power_law, {plain}, true);
  add_calls(checks, "power_law_one_value", power_law_one_value, {compressing}, true);
  add_calls(checks, "power_law", power_law, {misaligned, mixed(single_update)}, false);
  for (const auto& [name, shape] :
       {std::pair{"7_a_row", &seven_a_row}, {"20_a_row", &twenty_a_row}}) {
    add_calls(checks, name, shape, {single_update, mixed(plain), transposed, dot}, true);
  }
  add_calls(checks, "stencil", stencil, {mixed(single_update), exact_dot}, false);
  add_calls(checks, "skewed", skewed, {mixed(scaled_update)}, false);
  add_calls(checks, "scattered_square", scattered_square, {transposed}, true);
  add_calls(checks, "scattered_square", scattered_square, {mixed(exactly_transposed)}, false);
  add_calls(checks, "scattered_wide", scattered_wide, {mixed(with_budget)}, false);
  add_calls(checks, "scattered", scattered, {plain, exactly, reserved_left, right}, false);
  add_calls(checks, "skewed", skewed, {exactly, reserved_left}, true);
  add_calls(checks, "skewed", skewed, {misaligned, exactly_transposed, left, reserved_right},
            false);
  checks.insert(
      checks.end(),
      {{"spmv/small/many_vectors", [](auto& t) { verify_many_vectors(t, small, 35); }},
       {"spmv/blocks/many_vectors", [](auto& t) { verify_many_vectors(t, blocks, 17); }, false},
       {"spmv/small/special_values", [](auto& t) { verify_values(t, small, Values::special); }},
       {"spmv/small/spread_values", [](auto& t) { verify_values(t, small, Values::spread); }},
       {"spmv/skewed/special_values", [](auto& t) { verify_values(t, skewed, Values::special); },
        false},
       {"spmv/small/cancellation", [](auto& t) { verify_cancellation(t, 50); }},
       {"spmv/large/cancellation", [](auto& t) { verify_cancellation(t, large / 55); }, false},
       {"spmv/bsr/common_sizes", verify_common_blocks},
       {"spmv/bsr/other_sizes", verify_other_blocks, false},
       {"spmv/alpha_and_beta", verify_factors}});
}

}  // namespace reprosparse::checking
