// The entry-wise kernels and gemv.
#include <array>

#include "impl/ops/vectors/update_from_two.hpp"
#include "selftest/checks.hpp"
#include "selftest/reference.hpp"
#include "selftest/vectors/problem.hpp"

namespace reprosparse::checking {
namespace {

using detail::EntryTerm;

/// Every pair of a coefficient that is 0, 1 or another, as one column each.
Factors all_factors(ScalarKind scalar) {
  const Value other = Inputs(scalar, 30).value();
  return {{0, 0, 0, 1, 1, 1, other, other, other}, {0, 1, other, 0, 1, other, 0, 1, other}, true};
}

void verify_updates(const Target& target) {
  for (const EntryTerm term :
       {EntryTerm::x, EntryTerm::d_times_x, EntryTerm::x_over_d, EntryTerm::one_over_x}) {
    Inputs special(target.scalar, 31, Values::special);
    verify(target, UpdateProblem{term,
                                 all_factors(target.scalar),
                                 special.vectors(70, 9),
                                 special.vectors(70, 1),
                                 special.vectors(70, 9),
                                 {false, false, true, Layout::strided}});
    Inputs spread(target.scalar, 32, Values::spread);
    verify(target, UpdateProblem{term,
                                 {},
                                 spread.vectors(600, 2),
                                 spread.vectors(600, 2),
                                 spread.vectors(600, 2),
                                 {false, false, false, Layout::right}});
    Inputs plain(target.scalar, 33);
    verify(target, UpdateProblem{term,
                                 {{plain.value()}, {plain.value()}},
                                 plain.vectors(7000, 1),
                                 plain.vectors(7000, 1),
                                 plain.vectors(7000, 1)});
  }
}

void verify_update_from_two(const Target& target) {
  const Reference r(target.scalar);
  const Factors factors = all_factors(target.scalar);
  Inputs inputs(target.scalar, 35, Values::special);
  for (Index f = 0; f < length(factors.alpha); ++f) {
    const Value alpha = factors.alpha[f];
    const Value beta = factors.beta[f];
    const Value gamma = factors.beta[(f + f / 3) % 3];
    const Vectors x = inputs.vectors(70, 2);
    const Vectors y = inputs.vectors(70, 2);
    Vectors z = inputs.vectors(70, 2);
    const Storage storage{false, false, true, f % 2 == 0 ? Layout::left : Layout::strided};
    const DeviceVectors on_x(target, x, storage);
    const DeviceVectors on_y(target, y, storage);
    const DeviceVectors on_z(target, z, storage);
    for (Index j = 0; j < length(z); ++j) {
      for (Index i = 0; i < length(z[j]); ++i) {
        z[j][i] = r.update(1, r.update(alpha, x[j][i], beta, y[j][i]), gamma, z[j][i]);
      }
    }
    const std::array numbers{to_number(target.scalar, alpha), to_number(target.scalar, beta),
                             to_number(target.scalar, gamma)};
    {
      const FloatEnvironment application(target.modes);
      impl::update_from_two(target.space, numbers[0], on_x.raw(), numbers[1], on_y.raw(),
                            numbers[2], on_z.raw());
    }
    require_same("the update from two vectors", on_z.download(), z);
  }
}

void verify_gemv(const Target& target, Mode mode, Index rows, Index cols, Layout layout,
                 Values values) {
  Inputs inputs(target.scalar, 34, values);
  const bool flips = impl::transposes(mode);
  const Factors factors = values == Values::special ? all_factors(target.scalar)
                                                    : Factors{{inputs.value()}, {inputs.value()}};
  const Index count = length(factors.alpha);
  verify(target, GemvProblem{mode,
                             factors,
                             inputs.vectors(rows, cols),
                             inputs.vectors(flips ? rows : cols, count),
                             inputs.vectors(flips ? cols : rows, count),
                             {false, false, true, layout}});
}

void verify_gemv_shapes(const Target& target) {
  for (const Layout layout : {Layout::padded_left, Layout::right}) {
    for (const auto& [rows, cols] : {std::pair{1100, 7}, {3, 530}, {20, 520}}) {
      verify_gemv(target, Mode::normal, rows, cols, layout, Values::plain);
      verify_gemv(target, Mode::conjugate_transpose, rows, cols, layout, Values::plain);
    }
    verify_gemv(target, Mode::conjugate, 5, 13, layout, Values::special);
    verify_gemv(target, Mode::transpose, 5, 3, layout, Values::special);
  }
  verify_gemv(target, Mode::transpose, 1024, 64, Layout::left, Values::spread);
}

/// Rows with three levels of chunks.
void verify_wide_gemv(const Target& target) {
  for (const Layout layout : {Layout::left, Layout::right}) {
    verify_gemv(target, Mode::normal, 2, 65'537, layout, Values::plain);
  }
}

}  // namespace

void add_vectors_checks(Checks& checks) {
  checks.push_back({"vectors/entry_wise", verify_updates});
  checks.push_back({"vectors/from_two", verify_update_from_two});
  checks.push_back({"gemv/shapes", verify_gemv_shapes});
  checks.push_back({"gemv/wide", verify_wide_gemv, false});
}

}  // namespace reprosparse::checking
