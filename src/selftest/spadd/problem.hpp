#pragma once

#include "reprosparse/detail/ops/spadd.hpp"
#include "selftest/result_problem.hpp"

namespace reprosparse::checking {

struct SpaddProblem {
  static constexpr const char* name = "SpAdd";
  HostMatrix a;
  HostMatrix b;
  Value alpha = 1;
  Value beta = 1;
  SpaddOptions options = {};
  Storage storage = {};

  detail::SpaddOperands operands(Uploads& upload) const {
    return {upload(a), upload(b), upload(alpha), upload(beta)};
  }

  HostMatrix reference(const Reference& r) const {
    HostMatrix c = r.apply(options.mode_a, a);
    const HostMatrix second = r.apply(options.mode_b, b);
    for (Index i = 0; i < length(c.rows); ++i) {
      Row terms;
      for (const Entry& entry : c.rows[i]) {
        terms.push_back({entry.column, r.scale(alpha, entry.value)});
      }
      for (const Entry& entry : second.rows[i]) {
        terms.push_back({entry.column, r.scale(beta, entry.value)});
      }
      c.rows[i] = r.merge(std::move(terms), false);
    }
    return c;
  }
};

}  // namespace reprosparse::checking
