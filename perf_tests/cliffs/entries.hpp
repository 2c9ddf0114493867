// Times the kernels on a matrix's own entries, assembly, and an SpMV's gradient.
#pragma once

#include "cliffs/bench.hpp"
#include "selftest/assembly/problem.hpp"
#include "selftest/entries/problem.hpp"
#include "selftest/gradient/problem.hpp"

namespace reprosparse::perf {

/// A repeated assembly in which each of the matrix's entries has three contributions.
template <class Exec>
double time_assembly(const Bench<Exec>& bench, const checking::Reference& reference,
                     const HostMatrix& host, Summation summation) {
  checking::AssemblyProblem problem{{checking::length(host.rows), host.cols, {}},
                                    {false, summation}};
  std::vector<int> rows;
  HostCsr flat;
  for (const double weight : {0.3, -1e5, 1e5}) {
    for (Index i = 0; i < problem.a.rows; ++i) {
      for (const checking::Entry& entry : host.rows[i]) {
        rows.push_back(static_cast<int>(i));
        flat.columns.push_back(static_cast<int>(entry.column));
        flat.values.push_back(weight * entry.value.re);
        problem.a.entries.push_back({i, entry.column, flat.values.back()});
      }
    }
  }
  const Coo coo{problem.a.rows, host.cols, bench.upload(rows), bench.upload(flat.columns),
                bench.upload(flat.values)};
  AssemblyPlan plan(bench.exec, coo, problem.options);
  const auto c = plan.numeric(bench.exec, coo);
  const double time = bench.milliseconds([&] { plan.numeric(bench.exec, coo, c); });
  bench.require_bits(c, reference.fingerprint(problem.reference(reference)));
  return time;
}

/// The gradient of a product with one vector, in the matrix's values.
template <class Exec>
double time_gradient(const Bench<Exec>& bench, const checking::Reference& reference,
                     const HostMatrix& host) {
  const auto a = bench.upload(host);
  const auto x = bench.upload(std::vector<double>(a.cols, 0.3));
  const auto g = bench.upload(std::vector<double>(a.rows, 0.7));
  const auto out = bench.upload(std::vector<double>(a.values.size()));
  const double time = bench.milliseconds([&] {
    detail::spmv_gradient(detail::space_of(bench.exec), detail::raw_matrix<Exec>(a), Mode::normal,
                          detail::raw_dense<Exec>(x), detail::raw_dense<Exec>(g),
                          detail::raw_dense<Exec>(out));
  });
  const checking::Vectors host_x(1, checking::Vector(a.cols, 0.3));
  const checking::Vectors host_g(1, checking::Vector(a.rows, 0.7));
  const checking::Vectors expected(
      1, reference_gradient(reference, host, Mode::normal, host_x, host_g));
  bench.require_bits(out, reference.fingerprint(expected));
  return time;
}

/// In the order of the table's columns. The rows are reversed first, so that there is work to sort.
template <class Exec>
std::vector<double> time_entry_kernels(const Bench<Exec>& bench,
                                       const checking::Reference& reference, HostMatrix host) {
  for (checking::Row& row : host.rows) {
    std::reverse(row.begin(), row.end());
  }
  const auto original = bench.upload(host);
  const auto a = bench.upload(host);
  const auto restore = [&] {
    Kokkos::deep_copy(a.columns, original.columns);
    Kokkos::deep_copy(a.values, original.values);
  };
  const auto d = bench.upload(std::vector<double>(std::min(a.rows, a.cols)));
  const auto left = bench.upload(std::vector<double>(a.rows, 0.3));
  const auto right = bench.upload(std::vector<double>(a.cols, 0.3));
  const std::uint64_t scaled = reference.fingerprint(reference_scaled(
      reference, checking::Vector(a.rows, 0.3), host, checking::Vector(a.cols, 1)));

  std::vector<double> times{bench.milliseconds([&] { diagonal(bench.exec, a, d); })};
  bench.require_bits(d, reference.fingerprint({reference_diagonal(reference, host)}));
  times.push_back(bench.milliseconds([&] { scale_rows(bench.exec, left, a); }, restore));
  bench.require_bits(a, scaled);
  times.push_back(bench.milliseconds([&] { scale_columns(bench.exec, a, right); }, restore));
  bench.require_bits(a, scaled);
  times.push_back(bench.milliseconds([&] { sort_rows(bench.exec, a); }, restore));
  bench.require_bits(a.values,
                     fingerprint(bench.exec, bench.upload(reference_sorted(host)).values));
  times.push_back(time_assembly(bench, reference, host, Summation::ordered));
  times.push_back(time_assembly(bench, reference, host, Summation::exact));
  times.push_back(time_gradient(bench, reference, host));
  return times;
}

}  // namespace reprosparse::perf
