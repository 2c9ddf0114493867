#pragma once

#include "reprosparse/detail/ops/assembly.hpp"
#include "selftest/result_problem.hpp"

namespace reprosparse::checking {

struct TransposeProblem {
  static constexpr const char* name = "transpose";
  HostMatrix a;
  Mode options = Mode::transpose;
  Storage storage = {};

  detail::TransposeOperands operands(Uploads& upload) const { return {upload(a)}; }
  HostMatrix reference(const Reference& r) const { return r.apply(options, a); }
};

struct AssemblyProblem {
  static constexpr const char* name = "assembly";
  HostCoo a;
  AssemblyOptions options = {};
  Storage storage = {};

  detail::Triplets operands(Uploads& upload) const { return upload(a); }
  HostMatrix reference(const Reference& r) const {
    HostMatrix result{a.cols, std::vector<Row>(a.rows)};
    for (const Triplet& entry : a.entries) {
      if (entry.row >= 0 && entry.column >= 0) {
        result.rows[entry.row].push_back({entry.column, entry.value});
      }
    }
    for (Row& row : result.rows) {
      row = r.merge(std::move(row), true, options.summation);
    }
    return result;
  }
};

}  // namespace reprosparse::checking
