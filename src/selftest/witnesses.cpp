// Sums of two products whose result, known without any arithmetic, changes if the products are
// fused, subnormals are flushed or the rounding mode is another.
#include <cmath>
#include <limits>

#include "reprosparse_compiler.h"
#include "selftest/checks.hpp"
#include "selftest/reductions/problem.hpp"
#include "selftest/spgemm/problem.hpp"
#include "selftest/spmv/problem.hpp"

namespace reprosparse::checking {
namespace {

constexpr const char* compiler = REPROSPARSE_COMPILER;
/// GCC, Clang and those built on Clang do. Some others merely pose as GCC.
#if defined(__GNUC__) && !defined(__NVCOMPILER) && !defined(__INTEL_COMPILER) && !defined(_CRAYC)
constexpr bool obeys_contraction_flag = true;
#else
constexpr bool obeys_contraction_flag = false;
#endif

/// a * x + b * y is `sum`.
struct Witness {
  double a;
  double x;
  double b;
  double y;
  double sum;
};

/// Enough for an SpMV to use several threads of a host.
constexpr Index witness_rows = 800;

/// Every row has the two terms, and seven zeros between them so that they share a running sum.
void verify_witness(const Target& target, const Witness& w) {
  Row row(9, {2, 0});
  row.front() = {0, w.a};
  row.back() = {1, w.b};
  const Vector x{w.x, w.y, 0};
  const Vectors sums{Vector(witness_rows, w.sum)};

  SpmvProblem spmv;
  spmv.x = {x};
  spmv.y = {Vector(witness_rows, w.y)};
  // A host masks a row's last products, which keeps them from fusing. So zeros may follow.
  for (const std::size_t length : {std::size_t{25}, row.size()}) {
    Row padded = row;
    padded.resize(length, {2, 0});
    spmv.a = {3, std::vector<Row>(witness_rows, padded)};
    verify(target, spmv, sums);
  }
  spmv.options.summation = Summation::exact;
  verify(target, spmv, sums);

  SpmvProblem update = spmv;
  update.options = {};
  update.a = filled(witness_rows, 1, 1);
  update.x = Vectors{Vector{w.x}};
  update.alpha = w.a;
  update.beta = w.b;
  verify(target, update, sums);

  const HostMatrix a{2, {{row.front(), row.back()}}};
  const HostMatrix b{1, {{{0, w.x}}, {{0, w.y}}}};
  HostMatrix c = filled(1, 1, w.sum);
  verify(target, SpgemmProblem{a, b}, c);
  const SpgemmProblem binned = with_many_rows(SpgemmProblem{a, b});
  c.rows.resize(binned.a.rows.size());
  verify(target, binned, c);

  require_same("dot", Vectors{{device_dot(target, {w.a, w.b}, {w.x, w.y})}},
               Vectors{{Value(w.sum)}});
}

int digits(const Target& target) {
  return is_single(target.scalar) ? std::numeric_limits<float>::digits
                                  : std::numeric_limits<double>::digits;
}

void nothing_is_fused(const Target& target) {
  // a * a is square + small^2, and the last term is lost when the product is rounded.
  const double small = std::ldexp(1.0, -(digits(target) / 2 + 1));
  const double a = 1 + small;
  const double square = 1 + 2 * small;
  verify_witness(target, {-square, 1, a, a, 0});
  verify_witness(target, {a, a, -square, 1, 0});
  if (is_complex(target.scalar)) {
    SpmvProblem problem;
    problem.a = filled(witness_rows, 1, {a, a});
    problem.x = Vectors{Vector{Value(a, a)}};
    problem.y = {Vector(witness_rows)};
    verify(target, problem, Vectors{Vector(witness_rows, {0, 2 * square})});
    verify(target, SpgemmProblem{filled(1, 1, {a, a}), filled(1, 64, {a, a})},
           filled(1, 64, {0, 2 * square}));
  }
}

/// Names the compiler, whose flags or optimiser are then the likely cause.
void fusion_is_ruled_out(const Target& target) {
  const std::string doubt =
      std::string("a fused multiply-add cannot be ruled out with ") + compiler;
  if (!obeys_contraction_flag) {
    throw Mismatch(doubt + ", which is not known to obey -ffp-contract=off");
  }
  try {
    nothing_is_fused(target);
  } catch (const Mismatch& error) {
    throw Mismatch(doubt + ": " + error.what());
  }
}

void subnormals_are_kept(const Target& target) {
  const double normal = is_single(target.scalar) ? std::numeric_limits<float>::min()
                                                 : std::numeric_limits<double>::min();
  verify_witness(target, {normal, 0.5, normal, 0.25, 0.75 * normal});
  verify_witness(target, {normal / 4, 8, 8, normal / 4, 4 * normal});
}

void rounding_is_to_nearest(const Target& target) {
  const double half_step = std::ldexp(1.0, -digits(target));
  verify_witness(target, {1, 1, half_step, 1, 1});
  verify_witness(target, {1, 1, half_step, 3, 1 + 4 * half_step});
}

void rounding_ignores_the_callers_mode(const Target& target) {
  for (const int mode : {FE_UPWARD, FE_TOWARDZERO}) {
    Target rounding = target;
    {
      const FloatEnvironment restored;
      const int before = std::fegetround();
      std::fesetround(mode);
      rounding.modes = FloatModes::current();
      std::fesetround(before);
    }
    rounding_is_to_nearest(rounding);
  }
}

}  // namespace

void add_witnesses(Checks& checks) {
  checks.push_back({"witness/nothing_is_fused", fusion_is_ruled_out});
  checks.push_back({"witness/subnormals_are_kept", subnormals_are_kept});
  checks.push_back({"witness/rounding_is_to_nearest", rounding_is_to_nearest});
  checks.push_back(
      {"witness/rounding_ignores_the_callers_mode", rounding_ignores_the_callers_mode, false});
}

}  // namespace reprosparse::checking
