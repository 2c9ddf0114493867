#include "selftest/vectors/problem.hpp"

#include <array>
#include <string>

#include "selftest/reference.hpp"

namespace reprosparse::checking {
namespace {

using detail::EntryTerm;

template <class T>
const T& for_column(const std::vector<T>& items, Index j) {
  return items[j % length(items)];
}

struct DeviceFactors {
  DeviceFactors(const Target& target, const Factors& factors, const Storage& storage)
      : alphas(target, {factors.alpha}, storage),
        betas(target, {factors.beta}, storage),
        alpha{to_number(target.scalar, factors.are_on_device ? 7 : factors.alpha[0]),
              factors.are_on_device, alphas.raw()},
        beta{to_number(target.scalar, factors.are_on_device ? 7 : factors.beta[0]),
             factors.are_on_device, betas.raw()} {}

  DeviceVectors alphas;
  DeviceVectors betas;
  detail::Coefficient alpha;
  detail::Coefficient beta;
};

Value term_of(const Reference& r, EntryTerm term, Value x, Value d) {
  if (term == EntryTerm::x || term == EntryTerm::d_times_x) {
    return term == EntryTerm::x ? x : r.multiply(d, x);
  }
  return term == EntryTerm::x_over_d ? r.divide(x, d) : r.divide(1, x);
}

}  // namespace

Vectors reference_result(ScalarKind scalar, const UpdateProblem& problem) {
  const Reference r(scalar);
  Vectors z = problem.y;
  for (Index j = 0; j < length(z); ++j) {
    for (Index i = 0; i < length(z[j]); ++i) {
      const Value term = term_of(r, problem.term, problem.x[j][i], for_column(problem.d, j)[i]);
      z[j][i] = r.update(for_column(problem.factors.alpha, j), term,
                         for_column(problem.factors.beta, j), z[j][i]);
    }
  }
  return z;
}

Vectors reference_result(ScalarKind scalar, const GemvProblem& problem) {
  const Reference r(scalar);
  const bool transposes = impl::transposes(problem.mode);
  Vectors y = problem.y;
  for (Index j = 0; j < length(y); ++j) {
    for (Index i = 0; i < length(y[j]); ++i) {
      Vector terms;
      for (Index k = 0; k < length(problem.x[j]); ++k) {
        const Value entry = transposes ? problem.a[i][k] : problem.a[k][i];
        terms.push_back(r.multiply(impl::conjugates(problem.mode) ? r.conjugate(entry) : entry,
                                   problem.x[j][k]));
      }
      const Value sum = r.sum(terms, transposes ? Summation::exact : Summation::ordered);
      y[j][i] = r.update(for_column(problem.factors.alpha, j), sum,
                         for_column(problem.factors.beta, j), y[j][i]);
    }
  }
  return y;
}

void verify(const Target& target, const UpdateProblem& problem) {
  constexpr std::array names{"axpby", "entry-wise product", "entry-wise quotient", "reciprocal"};
  const Vectors expected = reference_result(target.scalar, problem);
  const DeviceFactors factors(target, problem.factors, problem.storage);
  const DeviceVectors d(target, problem.d, problem.storage);
  for (const char output : {'z', 'y', 'x'}) {
    const DeviceVectors x(target, problem.x, problem.storage);
    const DeviceVectors y(target, problem.y, problem.storage);
    const DeviceVectors z(target, problem.x);
    const DeviceVectors& input = output == 'x' ? x : y;
    const DeviceVectors& out = output == 'z' ? z : input;
    {
      const FloatEnvironment application(target.modes);
      detail::update(target.space, {problem.term, factors.alpha, x.raw(), d.raw(), factors.beta,
                                    y.raw(), out.raw()});
    }
    require_same(std::string(names.at(static_cast<std::size_t>(problem.term))) + " into " + output,
                 out.download(), expected);
  }
}

void verify(const Target& target, const GemvProblem& problem) {
  const Vectors expected = reference_result(target.scalar, problem);
  const DeviceFactors factors(target, problem.factors, problem.storage);
  const DeviceVectors a(target, problem.a, problem.storage);
  const DeviceVectors x(target, problem.x, problem.storage);
  const detail::Scratch scratch = detail::allocate_scratch(target.space);
  for (const bool has_workspace : {false, true}) {
    const DeviceVectors y(target, problem.y, problem.storage);
    {
      const FloatEnvironment application(target.modes);
      detail::gemv(target.space, {factors.alpha, a.raw(), x.raw(), factors.beta, y.raw()},
                   problem.mode, has_workspace ? &scratch : nullptr);
    }
    require_same(std::string(impl::transposes(problem.mode) ? "transposed gemv" : "gemv") +
                     (has_workspace ? " with a workspace" : ""),
                 y.download(), expected);
  }
}

}  // namespace reprosparse::checking
